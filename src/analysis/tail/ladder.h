/* The percentiles of a tail, each with its interval and what it rests on. */
#ifndef PDIST_ANALYSIS_TAIL_LADDER_H
#define PDIST_ANALYSIS_TAIL_LADDER_H

#include "analysis/tail/extrapolation.h"
#include "options/analysis.h"
#include "result/tree.h"
#include "sample/moments.h"

enum rung_basis { OBSERVED, EXTRAPOLATED, DECLINED };

/* `percent` of the samples are no worse than `value`. What is not known is NaN. */
struct rung {
    double percent, value;
    struct interval interval;
    enum rung_basis basis;
    double samples_needed; /* to observe it with both ends of an interval, where it is not */
    double with_failures;  /* its value if failed attempts are counted, where any has a duration */
};

/* The usual six, and those of --quantiles. */
enum { MAX_RUNGS = 6 + MAX_QUANTILES };

struct ladder {
    struct rung rungs[MAX_RUNGS];
    size_t count;
};

/* The percentile of the samples that a rung is: its mirror image where higher is better. */
static inline double percentile_of_rung(const struct evidence *evidence, double percent)
{
    return evidence->series->higher_is_better ? 100 - percent : percent;
}

/* Gives the ladder its percentiles, with nothing known of them. */
void pdist_start_ladder(const struct analysis_options *options, struct ladder *ladder);

/* Fills a started ladder. Sets *extrapolation to memory for free(). False if memory ran out. */
bool pdist_fill_ladder(const struct evidence *evidence, const struct moments *moments,
                       const struct analysis_options *options, struct ladder *ladder,
                       struct extrapolation **extrapolation);

/* `rate` is in samples a second, or NaN. */
void pdist_put_ladder(struct node series, const char *key, const struct ladder *ladder,
                      double rate);

/* [low, high], with null for an end that nothing bounds. */
void pdist_put_open_interval(struct node parent, struct interval interval);

#endif
