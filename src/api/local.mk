libengine_la_SOURCES += \
	src/api/context.c \
	src/api/context.h \
	src/api/data.c \
	src/api/render.c \
	src/api/result.c
