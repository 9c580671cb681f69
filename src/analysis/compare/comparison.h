/* All that is said of one matched pair of series. */
#ifndef PDIST_ANALYSIS_COMPARE_COMPARISON_H
#define PDIST_ANALYSIS_COMPARE_COMPARISON_H

#include "analysis/compare/attempts.h"
#include "analysis/compare/contrast.h"
#include "analysis/compare/matching.h"
#include "analysis/shared/plot_data.h"
#include "stats/movement.h"
#include "stats/two_sample.h"

/* Arrays of two are old, then new. */
struct comparison {
    struct match match;
    uint64_t n[2];
    size_t runs[2];
    struct contrast contrast;
    double p_adjusted;
    double detectable, gate_detectable; /* the second after the correction for the whole suite */
    bool is_too_noisy;
    size_t builds; /* of its own history, from which its noise was learnt */
    struct attempts attempts;
    struct textbook_tests tests;
    struct movement movement;
    struct histogram histograms[2]; /* over the same bins */
    struct notes notes;             /* the owner frees them */
    pdist_status status;            /* PDIST_BAD_INPUT where the samples cannot be paired */
};

/* Fills a zeroed comparison whose match is set. */
void pdist_make_comparison(struct comparison *comparison, const struct analysis_options *options);

void pdist_put_comparison(struct node node, const struct comparison *comparison);

#endif
