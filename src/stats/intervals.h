/* Confidence intervals for the mean and the quantiles. */
#ifndef PDIST_STATS_INTERVALS_H
#define PDIST_STATS_INTERVALS_H

#include "stats/timeline.h"

/* NaN where the samples are too few to bound it. */
struct interval {
    double low, high;
};

struct intervals {
    struct interval mean, quantiles[MAX_QUANTILES];
};

/* Intervals that miss with probability `alpha`. They allow for the variation between runs where
 * there are several, and else for the dependence in `timeline`, which may be NULL. False if memory
 * ran out. */
bool pdist_find_intervals(const struct evidence *evidence, const struct moments *moments,
                          const struct timeline *timeline, const struct percentiles *percentiles,
                          double alpha, struct intervals *intervals);

#endif
