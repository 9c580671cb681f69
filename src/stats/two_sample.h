/* The textbook tests between two samples. All are two-sided and assume independent samples, which
 * timings seldom are: they are reported for reference, and no verdict rests on them. */
#ifndef PDIST_STATS_TWO_SAMPLE_H
#define PDIST_STATS_TWO_SAMPLE_H

#include "sample/sorted.h"

/* NaN where a test is not defined. */
struct textbook_tests {
    double welch_p, mann_whitney_p, ks_d, ks_p;
};

/* For at least one sample a side. False if memory ran out. */
bool pdist_textbook_tests(const struct sorted *a, const struct sorted *b,
                          struct textbook_tests *tests);

#endif
