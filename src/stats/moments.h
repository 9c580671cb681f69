/* Mean, variance and skewness, and the two-parameter summary that rests on them. */
#ifndef PDIST_STATS_MOMENTS_H
#define PDIST_STATS_MOMENTS_H

#include "base/options.h"
#include "sample/sorted.h"

struct moments {
    double mean;
    double excess;       /* mean - min, without the cancellation */
    double variance, sd; /* divided by n - 1; NaN for one sample */
    double skewness;     /* 0 without spread */
};

/* For at least one sample. */
struct moments pdist_moments(const struct sorted *sorted, size_t threads);

/* The sum of (value - pivot) over the samples of ranks from `first` up to, not including, `end`. */
double pdist_sum_of_ranks(const struct sorted *sorted, uint64_t first, uint64_t end, double pivot);

/* How well "floor plus exponential noise" stands for the samples. NaN where there is no noise. */
struct compact {
    double sd_ratio;       /* sd / (mean - min) */
    double quantile_error; /* the worst among `reported`, over mean - min */
    bool adequate;
};

/* Below this, almost any samples pass for exponential, so two numbers are never called enough. */
enum { FEWEST_FOR_COMPACT = 20 };

struct compact pdist_judge_compact(const struct sorted *sorted, const struct moments *moments,
                                   const struct percentiles *reported, const double *quantiles);

#endif
