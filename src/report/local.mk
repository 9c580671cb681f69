libengine_la_SOURCES += \
	src/report/csv.c src/report/csv.h \
	src/report/document.c src/report/document.h \
	src/report/html/figure.c src/report/html/figure.h \
	src/report/html/html.c src/report/html/html.h \
	src/report/html/links.c src/report/html/links.h \
	src/report/html/markup.c src/report/html/markup.h \
	src/report/html/ranks.c src/report/html/ranks.h \
	src/report/html/script.c src/report/html/script.h \
	src/report/html/style.c src/report/html/style.h \
	src/report/html/table.c src/report/html/table.h \
	src/report/html/ticks.c src/report/html/ticks.h \
	src/report/json.c src/report/json.h \
	src/report/junit.c src/report/junit.h \
	src/report/layout/all_clear.c src/report/layout/all_clear.h \
	src/report/layout/capacity.c src/report/layout/capacity.h \
	src/report/layout/check.c src/report/layout/check.h \
	src/report/layout/compare.c src/report/layout/compare.h \
	src/report/layout/comparison_advice.c src/report/layout/comparison_advice.h \
	src/report/layout/comparison_words.c src/report/layout/comparison_words.h \
	src/report/layout/curves.c src/report/layout/curves.h \
	src/report/layout/explain.c src/report/layout/explain.h \
	src/report/layout/figures.c src/report/layout/figures.h \
	src/report/layout/fit.c src/report/layout/fit.h \
	src/report/layout/fit_plots.c src/report/layout/fit_plots.h \
	src/report/layout/gate.c src/report/layout/gate.h \
	src/report/layout/history_news.c src/report/layout/history_news.h \
	src/report/layout/layout.h \
	src/report/layout/models.c src/report/layout/models.h \
	src/report/layout/moves.c src/report/layout/moves.h \
	src/report/layout/nines_plot.c src/report/layout/nines_plot.h \
	src/report/layout/noise_plot.c src/report/layout/noise_plot.h \
	src/report/layout/notes.c src/report/layout/notes.h \
	src/report/layout/overview.c src/report/layout/overview.h \
	src/report/layout/plots.c src/report/layout/plots.h \
	src/report/layout/ranking.c src/report/layout/ranking.h \
	src/report/layout/ratio_plot.c src/report/layout/ratio_plot.h \
	src/report/layout/run.c src/report/layout/run.h \
	src/report/layout/scale.c src/report/layout/scale.h \
	src/report/layout/series.c src/report/layout/series.h \
	src/report/layout/suite.c src/report/layout/suite.h \
	src/report/layout/suite_news.c src/report/layout/suite_news.h \
	src/report/layout/suite_opening.c src/report/layout/suite_opening.h \
	src/report/layout/summary.c src/report/layout/summary.h \
	src/report/layout/tail.c src/report/layout/tail.h \
	src/report/layout/tail_overview.c src/report/layout/tail_overview.h \
	src/report/layout/tail_words.c src/report/layout/tail_words.h \
	src/report/layout/trend.c src/report/layout/trend.h \
	src/report/layout/two_numbers.c src/report/layout/two_numbers.h \
	src/report/markdown.c src/report/markdown.h \
	src/report/perflog.c src/report/perflog.h \
	src/report/plot.c src/report/plot.h \
	src/report/report.c src/report/report.h \
	src/report/terminal/chart.c \
	src/report/terminal/screen.c src/report/terminal/screen.h \
	src/report/terminal/table.c \
	src/report/terminal/terminal.c src/report/terminal/terminal.h \
	src/report/wording/capacity.c \
	src/report/wording/check.c \
	src/report/wording/compare.c \
	src/report/wording/explain.c \
	src/report/wording/fit.c \
	src/report/wording/input.c \
	src/report/wording/run.c \
	src/report/wording/scale.c \
	src/report/wording/series.c \
	src/report/wording/tail.c \
	src/report/wording/trend.c \
	src/report/wording/wording.c src/report/wording/wording.h
