report_trees = tests/report/trees.c tests/report/trees.h

unit_tests += tests/report/test_json tests/report/test_text tests/report/test_memory \
	tests/report/test_tree
tests_report_test_text_SOURCES = tests/report/test_text.c $(report_trees)
tests_report_test_memory_SOURCES = tests/report/test_memory.c $(report_trees)
tests_report_test_memory_LDFLAGS = \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=strdup

command_tests = tests/report/test_buckets.py tests/report/test_html.py tests/report/test_browser.py \
	tests/report/test_outputs.py tests/report/test_release.py \
	tests/report/test_command.py tests/report/test_gates.py \
	tests/report/test_laws.py tests/report/test_run.py \
	tests/report/test_run_options.py tests/report/test_git.py tests/report/test_sketch.py \
	tests/report/test_manual.py tests/report/test_trend_gate.py \
	tests/report/test_unrecorded.py tests/report/test_metrics.py tests/report/test_bad_news.py
command_tests += tests/report/test_stored_files.py tests/report/test_capacity.py tests/report/test_baseline.py
command_tests += tests/report/test_plain.py tests/report/test_reading.py tests/report/test_findings.py tests/report/test_sketch_notes.py
command_tests += tests/report/test_tail.py tests/report/test_explain.py tests/report/test_history.py
command_tests += tests/report/test_lower_bounds.py tests/report/test_odd_runs.py
command_tests += tests/report/test_draw.py tests/report/test_openings.py
command_tests += tests/report/test_sources.py tests/report/test_split.py tests/report/test_tool_files.py
TESTS += $(command_tests)
EXTRA_DIST += $(command_tests) tests/report/cases.py tests/report/command.py tests/stored
EXTRA_DIST += tests/report/transcripts.py tests/report/browser.js

