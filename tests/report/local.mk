unit_tests += tests/report/test_text
tests_report_test_text_SOURCES = tests/report/test_text.c tests/report/trees.c tests/report/trees.h
