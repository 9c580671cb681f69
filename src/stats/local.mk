libengine_la_SOURCES += \
	src/stats/copula.c \
	src/stats/copula.h \
	src/stats/intervals.c \
	src/stats/intervals.h \
	src/stats/long_run.c \
	src/stats/long_run.h \
	src/stats/modes.c \
	src/stats/modes.h \
	src/stats/moments.c \
	src/stats/moments.h \
	src/stats/movement.c \
	src/stats/movement.h \
	src/stats/outliers.c \
	src/stats/outliers.h \
	src/stats/statistic.c \
	src/stats/statistic.h \
	src/stats/timeline.c \
	src/stats/timeline.h \
	src/stats/two_sample.c \
	src/stats/two_sample.h \
	src/stats/warmup.c \
	src/stats/warmup.h
