unit_tests += tests/input/number tests/input/source tests/input/table tests/input/chunks \
	tests/input/data
EXTRA_DIST += tests/input/reading.h
