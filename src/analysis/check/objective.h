/* A service level objective: met, missed, or not yet shown. */
#ifndef PDIST_ANALYSIS_CHECK_OBJECTIVE_H
#define PDIST_ANALYSIS_CHECK_OBJECTIVE_H

#include "analysis/check/checked_series.h"
#include "analysis/check/checklist.h"

/* False if memory ran out. */
bool pdist_judge_objective(struct check *check, const struct checked_series *series);

#endif
