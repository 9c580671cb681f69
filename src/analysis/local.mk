libengine_la_SOURCES += \
	src/analysis/analyses.h \
	src/analysis/contest.c \
	src/analysis/contest.h \
	src/analysis/description.c \
	src/analysis/description.h \
	src/analysis/each_series.c \
	src/analysis/each_series.h \
	src/analysis/fit.c \
	src/analysis/model_keys.c \
	src/analysis/model_keys.h \
	src/analysis/plot_data.c \
	src/analysis/plot_data.h \
	src/analysis/shape.c \
	src/analysis/shape.h \
	src/analysis/steadiness.c \
	src/analysis/steadiness.h \
	src/analysis/summary.c
