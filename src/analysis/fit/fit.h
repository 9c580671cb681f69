/* What shape is the noise, and which two numbers describe it? */
#ifndef PDIST_ANALYSIS_FIT_FIT_H
#define PDIST_ANALYSIS_FIT_FIT_H

#include "base/failure.h"
#include "options/analysis.h"
#include "result/tree.h"

/* As pdist_fit. */
pdist_status pdist_analyse_fit(const pdist_data *data, const struct analysis_options *options,
                               pdist_result **result, struct failure *failure);

pdist_status pdist_put_fits(struct node root, const pdist_data *data,
                            const struct analysis_options *options, struct failure *failure);

#endif
