/* The two sides of a comparison, and what is found of their difference. */
#ifndef PDIST_ANALYSIS_COMPARE_SIDES_H
#define PDIST_ANALYSIS_COMPARE_SIDES_H

#include "analysis/compare/control.h"
#include "options/analysis.h"
#include "sample/evidence.h"
#include "stats/estimate.h"

enum outcome { INCONCLUSIVE, SAME, BETTER, WORSE };

/* Samples in one unit, with at least one value each. */
struct sides {
    const struct evidence *old, *new;
    const struct overhead *control; /* in both, or NULL */
};

/* How far below and above its estimate a figure may lie for want of narrower buckets. */
struct slack {
    double down, up;
};

/* The log of new / old where both are positive, and otherwise new - old. */
struct change {
    struct estimate estimate;
    bool is_logarithm;
    struct slack slack; /* in the estimate's terms */
    double shift_score; /* as in struct edge_findings */
    double most_p;      /* by a cruder argument, which holds where the error is poorly known */
};

/* What a verdict needs to know of the sides. */
struct design {
    double n[2], runs; /* the runs of the side that has fewer */
    double threshold;
    bool higher_is_better;
};

/* What cannot be known is NaN. */
struct contrast {
    double old, new, overhead; /* the first two are net of the third */
    struct design design;
    struct change change;
    double shared; /* the part of a logarithmic change that was the machine's, and was taken out */
    double masked; /* how much of a logarithmic change for the worse a faster machine hides */

    /* These follow from the above. */
    double ratio, p;
    struct interval interval; /* of the ratio */
    enum outcome outcome;
    double more_runs;      /* a side, to decide an inconclusive one */
    bool is_exact;         /* chance has no part in it, so p is 0 or 1 */
    bool is_unresolved;    /* inconclusive because buckets are too wide, which no more runs cure */
    bool rests_on_machine; /* inconclusive because it shows only with `shared` taken out */
};

static inline struct contrast unknown_contrast(void)
{
    return (struct contrast){NAN,
                             NAN,
                             NAN,
                             .change.estimate.error = NAN,
                             .ratio = NAN,
                             .p = NAN,
                             .interval = {NAN, NAN},
                             .more_runs = NAN};
}

#endif
