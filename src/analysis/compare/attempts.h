/* What two sides left out of their figures, and whether that changed. */
#ifndef PDIST_ANALYSIS_COMPARE_ATTEMPTS_H
#define PDIST_ANALYSIS_COMPARE_ATTEMPTS_H

#include "analysis/compare/sides.h"
#include "result/tree.h"

/* Arrays of two are old, then new. A p is that of the new side having no more, or NaN where neither
 * has any. */
struct attempts {
    struct attempt_tally failed[2];
    double p, p_adjusted;
    double p_if_independent; /* with no allowance for bursts */
    bool rose;               /* the share of failures, beyond chance and the threshold */
    bool lost_run[2];        /* every attempt of some run failed */

    struct attempt_tally empty[2]; /* cells without a value */
    double p_of_empty;

    uint64_t negative_times;
    bool negative_times_matter; /* they could turn the verdict */
};

/* Fills all but `p_adjusted` and `rose`, and adds the notes of each side to its own list. False if
 * memory ran out. */
bool pdist_compare_attempts(struct sides sides, const struct analysis_options *options,
                            struct attempts *attempts, struct notes notes[2]);

void pdist_put_attempts(struct node comparison, const struct attempts *attempts);

#endif
