/* Whether one check passes. */
#ifndef PDIST_ANALYSIS_CHECK_JUDGEMENT_H
#define PDIST_ANALYSIS_CHECK_JUDGEMENT_H

#include "analysis/check/checklist.h"
#include "analysis/fit/fit.h"

/* Makes a check invalid, for a reason that is a whole sentence. */
void pdist_invalidate(struct check *check, enum reason_code code, const char *reason);

/* `options` are those that the series was described or fitted with. */
void pdist_judge_figure(struct check *check, const struct description *description,
                        const struct analysis_options *options);
void pdist_judge_shape(struct check *check, const struct fit *fit,
                       const struct analysis_options *options);

#endif
