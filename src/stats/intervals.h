/* Confidence intervals from an estimate. Timings are skewed, so the two ends differ in length. */
#ifndef PDIST_STATS_INTERVALS_H
#define PDIST_STATS_INTERVALS_H

#include "sample/evidence.h"
#include "sample/moments.h"
#include "stats/estimate.h"
#include "stats/kaplan_meier.h"

/* Each interval misses the true value with probability `alpha`. The estimate must be of the same
 * samples and statistic. For buckets, the interval also covers every place that the samples could
 * have within them, so an open bucket can make it infinite. */
struct interval pdist_evidence_mean_interval(const struct evidence *evidence,
                                             const struct moments *moments, struct estimate mean,
                                             double alpha);
struct interval pdist_evidence_quantile_interval(const struct evidence *evidence, double percent,
                                                 struct estimate quantile, double alpha);

/* A percentile cannot exceed a higher one, so neither can the ends of its interval, though they
 * would where the samples near it are far more alike. This draws in whichever end reaches past its
 * fellow. An end that is NaN stays so. */
void pdist_order_intervals(struct interval *of_lower, struct interval *of_higher);

/* The percentile of the samples alone at which a percentile of all attempts lies. */
double pdist_percent_of_samples(const struct sorted *samples, const struct censoring *censoring,
                                double percent);

/* The interval of a percentile of all attempts, of which at least one is a lower bound. `quantile`
 * is the estimate at pdist_percent_of_samples. The upper end is infinite if it lies among the lower
 * bounds, and either end is NaN if the attempts are too few for it. */
struct interval pdist_censored_quantile_interval(const struct evidence *evidence,
                                                 const struct censoring *censoring, double percent,
                                                 struct estimate quantile, double alpha);

/* Hill's (1975) estimate of how heavy the upper tail is: the mean log ratio of the greatest samples
 * to the next. For a Pareto tail of index a, it estimates 1 / a. NaN with under 20 samples. `tick`
 * is the timer's, or 0. */
double pdist_hill_estimate(const struct sorted *sorted, double tick);

/* From 0.5 up the variance is infinite, and the mean's interval does not hold. The limit is a
 * little lower, because the samples that mislead most are those whose tail looks too light. */
static const double HEAVY_TAIL = 0.45;

#endif
