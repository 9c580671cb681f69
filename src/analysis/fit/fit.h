/* What shape is the noise, and which two numbers describe it? */
#ifndef PDIST_ANALYSIS_FIT_FIT_H
#define PDIST_ANALYSIS_FIT_FIT_H

#include "analysis/fit/fit_plots.h"
#include "analysis/fit/model_selection.h"
#include "analysis/fit/reach.h"
#include "analysis/fit/shape.h"
#include "analysis/fit/steadiness.h"
#include "analysis/shared/each_series.h"
#include "base/failure.h"
#include "options/analysis.h"
#include "result/tree.h"

/* As pdist_fit. */
pdist_status pdist_analyse_fit(const pdist_data *data, const struct analysis_options *options,
                               pdist_result **result, struct failure *failure);

/* ---- For an analysis that builds on this one ---- */

struct fit {
    struct description description;
    struct noise_shape shape;
    struct steadiness steadiness;
    struct model_selection selection;
    struct reach reach;
    struct fit_plots plots;
};

/* The findings are a `struct fit` for each series. Free the study even after a failure. */
pdist_status pdist_fit_each(const pdist_data *data, const struct analysis_options *options,
                            const struct follow_up *follow_up, struct study *study,
                            struct failure *failure);

/* As pdist_put_study, with the options that the verdicts on models rest on. */
void pdist_put_fits(struct node root, const struct study *study, series_addition *addition,
                    const void *shared);

#endif
