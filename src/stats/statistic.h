/* The mean or a quantile of the evidence, and how well it is known. This is the only place where a
 * statistic's error is estimated. */
#ifndef PDIST_STATS_STATISTIC_H
#define PDIST_STATS_STATISTIC_H

#include "stats/estimate.h"
#include "stats/timeline.h"

/* For at least one sample. */
double pdist_statistic_of(const struct sorted *sorted, struct statistic statistic,
                          size_t quantile_type);

/* Returns each segment's statistic, in memory for free(), or NULL if there is none. */
double *pdist_segment_statistics(const struct evidence *evidence, struct statistic statistic,
                                 size_t quantile_type);

/* Takes the samples for independent. */
struct estimate pdist_estimate_mean(const struct sorted *sorted, const struct moments *moments);

struct estimates {
    struct estimate mean, quantiles[MAX_QUANTILES];
};

/* With runs, a value is the mean of the runs' own, so that each counts once, and its error comes
 * from their spread. Otherwise the error allows for the dependence in `timeline`, which is of the
 * same percentiles, or NULL. For at least one sample. False if memory ran out. */
bool pdist_estimate_statistics(const struct evidence *evidence, const struct moments *moments,
                               const struct timeline *timeline,
                               const struct percentiles *percentiles, size_t quantile_type,
                               struct estimates *estimates);

/* Whether the evidence has an order, enough samples and some spread. */
bool pdist_can_have_timeline(const struct evidence *evidence, const struct moments *moments);

/* The same for one statistic, where the caller has no timeline. */
bool pdist_estimate_statistic(const struct evidence *evidence, struct statistic statistic,
                              size_t quantile_type, struct estimate *estimate);

/* That estimate is of the statistic as it was during the run. A claim about the code, which would
 * hold at another time too, must also allow for the machine's wander beyond the run's end. This is
 * the same estimate, with that allowance where the run's blocks show such wander. */
bool pdist_estimate_level(const struct evidence *evidence, struct statistic statistic,
                          size_t quantile_type, struct estimate *estimate);

#endif
