# Linked with libpdist.a, so that it runs from the build folder as it is.
bin_PROGRAMS += pdist
pdist_LDADD = libpdist.la
pdist_LDFLAGS = -static
pdist_SOURCES = src/cli/main.c $(program_sources)
program_sources = \
	src/cli/answers.c src/cli/answers.h \
	src/cli/commands.c src/cli/commands.h \
	src/cli/help.c src/cli/help.h \
	src/cli/log.c src/cli/log.h \
	src/cli/program.c src/cli/program.h \
	src/cli/message.c src/cli/message.h \
	src/cli/options.c src/cli/options.h \
	src/cli/output.c src/cli/output.h \
	src/cli/progress.c src/cli/progress.h \
	src/cli/run.c \
	src/cli/suggest.c src/cli/suggest.h

if HAVE_MPI
bin_PROGRAMS += pdist-mpi
pdist_mpi_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
pdist_mpi_LDADD = libpdist.la $(MPI_LIBS)
pdist_mpi_LDFLAGS = -static
pdist_mpi_SOURCES = src/cli/mpi.c $(program_sources)
endif
