/* The comparisons of all matched series. */
#ifndef PDIST_ANALYSIS_COMPARE_SUITE_H
#define PDIST_ANALYSIS_COMPARE_SUITE_H

#include "analysis/compare/hindsight.h"
#include "analysis/shared/identity.h"

struct suite {
    const struct matches *matches;
    const struct analysis_options *options;
    struct comparison *items; /* of the matches that have both sides */
    size_t count;
    struct labels labels, unmatched_labels;
    struct machine_move machine;
    bool past_is_foreign; /* a history was given, and has none of these benchmarks */
};

/* `past` may be NULL. The arguments must outlive the suite. Free it even after a failure. */
pdist_status pdist_compare_suite(const struct matches *matches, const struct past *past,
                                 const struct analysis_options *options, struct suite *suite,
                                 struct notes *notes, struct failure *failure);
void pdist_suite_free(struct suite *suite);

#endif
