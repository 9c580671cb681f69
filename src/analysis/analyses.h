/* The questions that pdist answers, a file each. Contracts are those of pdist.h. */
#ifndef PDIST_ANALYSIS_ANALYSES_H
#define PDIST_ANALYSIS_ANALYSES_H

#include "base/options.h"

pdist_status pdist_analyse_summary(const pdist_data *data, const struct options *options,
                                   pdist_result **result, struct failure *failure);
pdist_status pdist_analyse_fit(const pdist_data *data, const struct options *options,
                               pdist_result **result, struct failure *failure);

#endif
