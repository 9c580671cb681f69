libengine_la_SOURCES += \
	src/result/fill.c \
	src/result/keys.h \
	src/result/labels.c \
	src/result/members.h \
	src/result/read.c \
	src/result/tree.h \
	src/result/words.h
