/* How samples depart from a model that was fitted to them, in words. */
#ifndef PDIST_ANALYSIS_CHECK_RESIDUAL_PATTERN_H
#define PDIST_ANALYSIS_CHECK_RESIDUAL_PATTERN_H

#include "analysis/fit/fit.h"
#include "base/text.h"

/* `candidate` is one of the fit's, and was tested. `options` are those of the fit. */
void pdist_say_residual_pattern(const struct fit *fit, const struct candidate *candidate,
                                const struct analysis_options *options, struct buffer *words);

#endif
