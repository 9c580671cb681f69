/* The names of statistics, as users and results spell them. */
#ifndef PDIST_BASE_STATISTIC_H
#define PDIST_BASE_STATISTIC_H

#include "base/phrase.h"

enum { MAX_QUANTILES = 36 };

/* In percent, ascending, and without repeats. */
struct percentiles {
    double at[MAX_QUANTILES];
    size_t count;
};

struct percentiles pdist_standard_percentiles(void);

/* False if the list is full. */
bool pdist_add_percentile(struct percentiles *list, double percent);

/* The minimum is the quantile at 0 percent. */
struct statistic {
    enum {
        STATISTIC_QUANTILE,
        STATISTIC_MEAN,
        STATISTIC_ALL /* no reduction: only for scale */
    } kind;
    double percent;
    bool given; /* by the user; otherwise a command may prefer its own */
};

#define MEDIAN ((struct statistic){STATISTIC_QUANTILE, 50, false})

/* Reads "min", "mean", "median", "p99.9" or "p99_9". */
bool pdist_parse_statistic(const char *text, struct statistic *statistic);

/* As keys of a result: "p50", "p99_9"; and for a statistic also "min" and "mean". */
struct phrase pdist_quantile_key(double percent);
struct phrase pdist_statistic_key(struct statistic statistic);

/* As a sentence has it: "p99.9". */
struct phrase pdist_say_statistic(struct statistic statistic);

#endif
