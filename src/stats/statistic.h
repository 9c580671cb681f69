/* One number that stands for a sample, and how well it is known. */
#ifndef PDIST_STATS_STATISTIC_H
#define PDIST_STATS_STATISTIC_H

#include "base/statistic.h"
#include "sample/evidence.h"

/* A value with its standard error, which is NaN where it cannot be known. */
struct estimate {
    double value, error, df;
};

/* For at least one sample. */
double pdist_statistic_of(const struct sorted *sorted, struct statistic statistic,
                          size_t quantile_type);

/* Whether there are several runs, and they are more than single samples. */
bool pdist_has_runs(const struct evidence *evidence);

/* A sample's segments are its runs if it has those; or else equal blocks of its order, if it is
 * long enough; or else there are none. */
size_t pdist_segment_count(const struct evidence *evidence);

typedef void segment_visitor(void *shared, size_t index, const struct sorted *segment);

/* Visits each segment, sorted. False if memory ran out. */
bool pdist_visit_segments(const struct evidence *evidence, segment_visitor *visit, void *shared);

/* Returns each segment's statistic, in memory for free(), or NULL if there is none. */
double *pdist_segment_statistics(const struct evidence *evidence, struct statistic statistic,
                                 size_t quantile_type);

/* The mean of independent values, in any order or sorted. */
struct estimate pdist_mean_of(const double *values, size_t count);
struct estimate pdist_estimate_mean(const struct sorted *sorted);

/* With runs, the mean of their statistics. With one, its statistic, with an error that allows for
 * the wander seen in it. For at least one sample. False if memory ran out. */
bool pdist_estimate_statistic(const struct evidence *evidence, struct statistic statistic,
                              size_t quantile_type, struct estimate *estimate);

/* log(new / old). A value that an overhead has swallowed still says which was the greater. */
double pdist_log_ratio(double old, double new);

/* b - a, with Welch and Satterthwaite's degrees of freedom. */
struct estimate pdist_difference(struct estimate a, struct estimate b);

/* The two-sided p-value of the true value being 0. */
double pdist_p_of_zero(struct estimate estimate);

#endif
