/* The two-parameter summary, which rests on the moments. */
#ifndef PDIST_STATS_COMPACT_H
#define PDIST_STATS_COMPACT_H

#include "base/statistic.h"
#include "sample/moments.h"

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
