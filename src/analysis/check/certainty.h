/* Whether the samples are enough to show that a figure is within its bounds. */
#ifndef PDIST_ANALYSIS_CHECK_CERTAINTY_H
#define PDIST_ANALYSIS_CHECK_CERTAINTY_H

#include "analysis/check/checked_series.h"

/* Of some samples, those on the wrong side of a bound; and the share that may be. */
struct excess {
    struct attempt_tally tally;
    double allowed;
};

/* For the check of a percentile, against its lower or its upper bound. */
struct excess pdist_excess_of(const struct check *check, const struct evidence *evidence,
                              bool upper);

/* Adds a doubt to a check that passed, unless a one-sided test at alpha shows that it should.
 * `slow` failed attempts count against its upper bound. False if memory ran out. */
bool pdist_doubt_if_uncertain(struct check *check, const struct checked_series *series,
                              uint64_t slow);

#endif
