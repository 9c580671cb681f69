libengine_la_SOURCES += \
	src/sample/series.c \
	src/sample/series.h
