/* How samples depart from a model that was fitted to them, in words. */
#ifndef PDIST_ANALYSIS_CHECK_RESIDUAL_PATTERN_H
#define PDIST_ANALYSIS_CHECK_RESIDUAL_PATTERN_H

#include "base/text.h"
#include "result/tree.h"

/* `series` is an item of a fit's result, and `fitted` one of its models that has parameters. */
void pdist_say_residual_pattern(json_object *series, json_object *fitted, struct buffer *words);

#endif
