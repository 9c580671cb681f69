/* Whether a series' noise has the expected shape. */
#ifndef PDIST_ANALYSIS_CHECK_SHAPE_H
#define PDIST_ANALYSIS_CHECK_SHAPE_H

#include "analysis/check/checklist.h"
#include "analysis/fit/fit.h"

/* `options` are those that the series was fitted with. */
void pdist_judge_shape(struct check *check, const struct fit *fit,
                       const struct analysis_options *options);

#endif
