libengine_la_SOURCES += \
	src/sample/sample.c \
	src/sample/sample.h \
	src/sample/series.c \
	src/sample/series.h \
	src/sample/sort.c \
	src/sample/sort.h \
	src/sample/sorted.c \
	src/sample/sorted.h \
	src/sample/ticks.c \
	src/sample/ticks.h
