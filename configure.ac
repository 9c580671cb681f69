AC_PREREQ([2.69])
AC_INIT([pdist], [0.1.0])
AC_CONFIG_SRCDIR([include/pdist.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

PKG_CHECK_MODULES([DEPS], [gsl zlib json-c expat])
PKG_CHECK_MODULES([CHECK], [check], [], [AC_MSG_WARN([Check is missing: 'make check' needs it])])

AC_ARG_WITH([isal],
  [AS_HELP_STRING([--without-isal], [inflate with zlib even where the faster ISA-L is installed])],
  [], [with_isal=check])
AS_IF([test "$with_isal" != no],
  [PKG_CHECK_MODULES([ISAL], [libisal], [with_isal=yes],
    [AS_IF([test "$with_isal" = yes], [AC_MSG_ERROR([ISA-L is missing])], [with_isal=no])])])
AS_IF([test "$with_isal" = yes],
  [AC_DEFINE([HAVE_ISAL], [1], [Inflate with ISA-L.])
   AC_SUBST([ISAL_PACKAGE], [libisal])])

AC_CONFIG_FILES([Makefile pdist.pc])
AC_OUTPUT
