/* What are the numbers? */
#ifndef PDIST_ANALYSIS_SUMMARY_SUMMARY_H
#define PDIST_ANALYSIS_SUMMARY_SUMMARY_H

#include "analysis/shared/each_series.h"
#include "base/failure.h"
#include "options/analysis.h"
#include "result/tree.h"

/* As pdist_describe. */
pdist_status pdist_analyse_summary(const pdist_data *data, const struct analysis_options *options,
                                   pdist_result **result, struct failure *failure);

/* For an analysis that builds on this one. The findings are a `struct description` for each series.
 */
pdist_status pdist_describe_each(const pdist_data *data, const struct analysis_options *options,
                                 const struct follow_up *follow_up, struct study *study,
                                 struct failure *failure);

#endif
