/* What are the numbers? */
#ifndef PDIST_ANALYSIS_SUMMARY_SUMMARY_H
#define PDIST_ANALYSIS_SUMMARY_SUMMARY_H

#include "base/failure.h"
#include "options/analysis.h"
#include "result/tree.h"

/* As pdist_describe. */
pdist_status pdist_analyse_summary(const pdist_data *data, const struct analysis_options *options,
                                   pdist_result **result, struct failure *failure);

void pdist_put_summaries(struct node root, const pdist_data *data,
                         const struct analysis_options *options);

#endif
