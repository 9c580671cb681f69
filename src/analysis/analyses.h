/* The questions that pdist answers, a file each. Contracts are those of pdist.h. */
#ifndef PDIST_ANALYSIS_ANALYSES_H
#define PDIST_ANALYSIS_ANALYSES_H

#include "base/failure.h"
#include "options/analysis.h"
#include "options/curves.h"
#include "options/gate.h"
#include "result/tree.h"

pdist_status pdist_analyse_summary(const pdist_data *data, const struct analysis_options *options,
                                   pdist_result **result, struct failure *failure);
pdist_status pdist_analyse_fit(const pdist_data *data, const struct analysis_options *options,
                               pdist_result **result, struct failure *failure);

pdist_status pdist_analyse_check(const pdist_data *data, const struct analysis_options *options,
                                 const struct gate_options *gating, pdist_result **result,
                                 struct failure *failure);
pdist_status pdist_analyse_scale(const pdist_data *data, const struct analysis_options *options,
                                 const struct curve_options *asked, pdist_result **result,
                                 struct failure *failure);
pdist_status pdist_analyse_capacity(const pdist_data *data, const struct analysis_options *options,
                                    const struct curve_options *asked, pdist_result **result,
                                    struct failure *failure);
pdist_status pdist_analyse_trend(const pdist_data *data, const struct analysis_options *options,
                                 const struct gate_options *gating, pdist_result **result,
                                 struct failure *failure);
/* `sides` are old, new and control; the last two may be NULL. */
pdist_status pdist_analyse_compare(const pdist_data *const sides[3],
                                   const struct analysis_options *options,
                                   const struct gate_options *gating, pdist_result **result,
                                   struct failure *failure);

/* The first refuses, before any time is spent, what the second could not report on once it has run.
 */
pdist_status pdist_check_experiment(const pdist_experiment *experiment,
                                    const struct analysis_options *options,
                                    const struct gate_options *gating, struct failure *failure);
pdist_status pdist_analyse_run(pdist_experiment *experiment, const struct analysis_options *options,
                               const struct gate_options *gating, pdist_result **result,
                               struct failure *failure);

/* Their keys, for an analysis that builds on them. */
void pdist_put_summaries(struct node root, const pdist_data *data,
                         const struct analysis_options *options);
pdist_status pdist_put_fits(struct node root, const pdist_data *data,
                            const struct analysis_options *options, struct failure *failure);
struct matches;
pdist_status pdist_put_comparisons(struct node root, const struct matches *matches,
                                   const struct analysis_options *options,
                                   const struct gate_options *gating, struct notes *notes,
                                   struct failure *failure);

#endif
