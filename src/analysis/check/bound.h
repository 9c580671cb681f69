/* Whether a figure is within its bounds, and whether the samples show that. */
#ifndef PDIST_ANALYSIS_CHECK_BOUND_H
#define PDIST_ANALYSIS_CHECK_BOUND_H

#include "analysis/check/checklist.h"

/* All that is known of one series. */
struct checked_series {
    const struct evidence *evidence;
    const struct failures *failures;
    const struct description *description;
    const struct analysis_options *options; /* those that it was described with */
    bool strict;
};

/* False if memory ran out. */
bool pdist_judge_figure(struct check *check, const struct checked_series *series);

#endif
