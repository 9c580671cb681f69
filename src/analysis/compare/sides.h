/* The two sides of a comparison, and what is found of their difference. */
#ifndef PDIST_ANALYSIS_COMPARE_SIDES_H
#define PDIST_ANALYSIS_COMPARE_SIDES_H

#include "options/analysis.h"
#include "sample/evidence.h"
#include "stats/estimate.h"

enum outcome { INCONCLUSIVE, SAME, BETTER, WORSE };

/* Samples in one unit, with at least one value each. */
struct sides {
    const struct evidence *old, *new;
    const struct evidence *control; /* the overhead in both, or NULL */
};

/* What cannot be known is NaN. */
struct contrast {
    double old, new, overhead; /* the first two are net of the third */
    double ratio, p;
    struct interval interval; /* of the ratio */
    enum outcome outcome;
    double more_runs;   /* a side, to decide an inconclusive one */
    bool is_exact;      /* chance has no part in it, so p is 0 or 1 */
    bool is_unresolved; /* inconclusive because buckets are too wide, which no more runs cure */
};

#endif
