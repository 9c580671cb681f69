libengine_la_SOURCES += \
	src/sample/evidence.c \
	src/sample/evidence.h \
	src/sample/moments.c \
	src/sample/moments.h \
	src/sample/series.c \
	src/sample/series.h \
	src/sample/series_arrays.c \
	src/sample/sketch.c \
	src/sample/sketch.h \
	src/sample/sketch_file.c \
	src/sample/sketch_file.h \
	src/sample/sort.c \
	src/sample/sort.h \
	src/sample/sort_copy.c \
	src/sample/sort_keys.h \
	src/sample/sorted.c \
	src/sample/sorted.h \
	src/sample/ticks.c \
	src/sample/ticks.h
