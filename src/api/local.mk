libengine_la_SOURCES += \
	src/api/context.c \
	src/api/context.h \
	src/api/result.c
