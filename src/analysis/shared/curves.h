/* Gathers the series of an input into curves. */
#ifndef PDIST_ANALYSIS_SHARED_CURVES_H
#define PDIST_ANALYSIS_SHARED_CURVES_H

#include "analysis/shared/curve.h"
#include "base/failure.h"
#include "base/phrase.h"
#include "options/curves.h"
#include "result/tree.h"
#include "stats/line.h"

/* Without --param, takes the only numeric parameter that varies. Free the curves even after a
 * failure. */
pdist_status pdist_gather_curves(const pdist_data *data, const struct curve_options *options,
                                 size_t most_axes, struct curves *curves, struct failure *failure);
void pdist_curves_free(struct curves *curves);

/* Adds one note on the samples that the members left out, if they did. */
void pdist_note_curve(const struct curve *curve, struct notes *notes);

#endif
