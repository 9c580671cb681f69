libengine_la_SOURCES += \
	src/analysis/capacity/arrival.c src/analysis/capacity/arrival.h \
	src/analysis/capacity/capacity.c src/analysis/capacity/capacity.h \
	src/analysis/capacity/loads.h \
	src/analysis/capacity/throughput.c src/analysis/capacity/throughput.h \
	src/analysis/capacity/timeline.c src/analysis/capacity/timeline.h \
	src/analysis/check/baseline.c src/analysis/check/baseline.h \
	src/analysis/check/bound.c \
	src/analysis/check/check.c src/analysis/check/check.h \
	src/analysis/check/checklist.c src/analysis/check/checklist.h \
	src/analysis/check/expected_shape.c src/analysis/check/expected_shape.h \
	src/analysis/check/figure.c src/analysis/check/figure.h \
	src/analysis/check/judge.h \
	src/analysis/check/noise.c src/analysis/check/noise.h \
	src/analysis/check/objective.c \
	src/analysis/check/references.c src/analysis/check/references.h \
	src/analysis/check/shape.c \
	src/analysis/compare/against_history.c src/analysis/compare/against_history.h \
	src/analysis/compare/compare.c src/analysis/compare/compare.h \
	src/analysis/compare/comparison.c src/analysis/compare/comparison.h \
	src/analysis/compare/control.c src/analysis/compare/control.h \
	src/analysis/compare/decision.c \
	src/analysis/compare/edges.c src/analysis/compare/edges.h \
	src/analysis/compare/effect.c src/analysis/compare/effect.h \
	src/analysis/compare/gate_reasons.c src/analysis/compare/gate_reasons.h \
	src/analysis/compare/matching.c src/analysis/compare/matching.h \
	src/analysis/compare/run_noise.c src/analysis/compare/run_noise.h \
	src/analysis/compare/suite.c src/analysis/compare/suite.h \
	src/analysis/explain/explain.c src/analysis/explain/explain.h \
	src/analysis/explain/explanation.c src/analysis/explain/explanation.h \
	src/analysis/explain/factors.c src/analysis/explain/factors.h \
	src/analysis/explain/field_table.c src/analysis/explain/field_table.h \
	src/analysis/explain/heat_map.c src/analysis/explain/heat_map.h \
	src/analysis/explain/load.c src/analysis/explain/load.h \
	src/analysis/explain/sequence.c src/analysis/explain/sequence.h \
	src/analysis/explain/slowness.c src/analysis/explain/slowness.h \
	src/analysis/explain/stalls.c src/analysis/explain/stalls.h \
	src/analysis/fit/far_tail.c src/analysis/fit/far_tail.h \
	src/analysis/fit/fit.c src/analysis/fit/fit.h \
	src/analysis/fit/fit_plots.c src/analysis/fit/fit_plots.h \
	src/analysis/fit/model_keys.c src/analysis/fit/model_keys.h \
	src/analysis/fit/model_notes.c src/analysis/fit/model_notes.h \
	src/analysis/fit/model_selection.c src/analysis/fit/model_selection.h \
	src/analysis/fit/profile.c src/analysis/fit/profile.h \
	src/analysis/fit/shape.c src/analysis/fit/shape.h \
	src/analysis/fit/steadiness.c src/analysis/fit/steadiness.h \
	src/analysis/run/judgement.c src/analysis/run/judgement.h \
	src/analysis/run/measurements.c src/analysis/run/measurements.h \
	src/analysis/run/run.c src/analysis/run/run.h \
	src/analysis/scale/laws.c src/analysis/scale/laws.h \
	src/analysis/scale/scale.c src/analysis/scale/scale.h \
	src/analysis/shared/blind_spots.c src/analysis/shared/blind_spots.h \
	src/analysis/shared/bucket_bounds.c src/analysis/shared/bucket_bounds.h \
	src/analysis/shared/builds.c src/analysis/shared/builds.h \
	src/analysis/shared/curves.c src/analysis/shared/curves.h \
	src/analysis/shared/description.c src/analysis/shared/description.h \
	src/analysis/shared/description_keys.c \
	src/analysis/shared/each_series.c src/analysis/shared/each_series.h \
	src/analysis/shared/histories.c src/analysis/shared/histories.h \
	src/analysis/shared/history.c src/analysis/shared/history.h \
	src/analysis/shared/identity.c src/analysis/shared/identity.h \
	src/analysis/shared/law_plot.c src/analysis/shared/law_plot.h \
	src/analysis/shared/lower_bounds.c src/analysis/shared/lower_bounds.h \
	src/analysis/shared/own_thresholds.c src/analysis/shared/own_thresholds.h \
	src/analysis/shared/phase_report.c src/analysis/shared/phase_report.h \
	src/analysis/shared/plot_data.c src/analysis/shared/plot_data.h \
	src/analysis/shared/reduction.c src/analysis/shared/reduction.h \
	src/analysis/shared/series_order.c src/analysis/shared/series_order.h \
	src/analysis/shared/renaming.c src/analysis/shared/renaming.h \
	src/analysis/summary/odd_runs.c src/analysis/summary/odd_runs.h \
	src/analysis/summary/summary.c src/analysis/summary/summary.h \
	src/analysis/tail/extrapolation.c src/analysis/tail/extrapolation.h \
	src/analysis/tail/omission.c src/analysis/tail/omission.h \
	src/analysis/tail/percentile_table.c src/analysis/tail/percentile_table.h \
	src/analysis/tail/tail.c src/analysis/tail/tail.h \
	src/analysis/trend/benchmarks.c src/analysis/trend/benchmarks.h \
	src/analysis/trend/gate_reasons.c src/analysis/trend/gate_reasons.h \
	src/analysis/trend/regression.c src/analysis/trend/regression.h \
	src/analysis/trend/trend.c src/analysis/trend/trend.h
