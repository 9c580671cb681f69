libengine_la_SOURCES += \
	src/result/fill.c \
	src/result/labels.c \
	src/result/members.h \
	src/result/read.c \
	src/result/tree.h
