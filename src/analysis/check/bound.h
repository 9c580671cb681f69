/* Whether a figure is within its bounds, and whether the samples show that. */
#ifndef PDIST_ANALYSIS_CHECK_BOUND_H
#define PDIST_ANALYSIS_CHECK_BOUND_H

#include "analysis/check/checked_series.h"

/* False if memory ran out. */
bool pdist_judge_figure(struct check *check, const struct checked_series *series);

#endif
