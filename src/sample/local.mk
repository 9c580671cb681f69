libengine_la_SOURCES += \
	src/sample/series.h
