libengine_la_SOURCES += \
	src/result/fill.c \
	src/result/read.c \
	src/result/tree.h
