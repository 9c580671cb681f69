libengine_la_SOURCES += \
	src/report/document.c \
	src/report/document.h \
	src/report/layout/check.c \
	src/report/layout/compare.c \
	src/report/layout/fit.c \
	src/report/layout/layout.h \
	src/report/layout/models.c \
	src/report/layout/notes.c \
	src/report/layout/overview.c \
	src/report/layout/plots.c \
	src/report/layout/run.c \
	src/report/layout/series.c \
	src/report/layout/summary.c \
	src/report/perflog.c \
	src/report/perflog.h \
	src/report/plot.c \
	src/report/plot.h \
	src/report/report.c \
	src/report/report.h \
	src/report/terminal/canvas.c \
	src/report/terminal/canvas.h \
	src/report/terminal/chart.c \
	src/report/terminal/screen.c \
	src/report/terminal/screen.h \
	src/report/terminal/table.c \
	src/report/terminal/terminal.c \
	src/report/terminal/terminal.h
