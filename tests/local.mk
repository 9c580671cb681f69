# A test program is one source file, named after it, and links all of this by default.
AM_CPPFLAGS += -I$(srcdir)/tests $(CHECK_CFLAGS)
LDADD = tests/libsupport.la libengine.la $(CHECK_LIBS)
check_LTLIBRARIES = tests/libsupport.la
tests_libsupport_la_SOURCES = tests/support.c tests/support.h

# A test script runs in the build folder, and prints "ok - NAME" or "not ok - NAME" for each case.
AM_TESTS_ENVIRONMENT = export CC='$(CC)' CFLAGS='$(CFLAGS)' MAKE='$(MAKE)' \
	PYTHONDONTWRITEBYTECODE=1;

unit_tests =
check_PROGRAMS += $(unit_tests)
TESTS += $(unit_tests)

include tests/engine/local.mk
include tests/input/local.mk
include tests/report/local.mk
include tests/product/local.mk
