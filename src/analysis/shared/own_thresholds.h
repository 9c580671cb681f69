/* A threshold for one benchmark must not go unused in silence. */
#ifndef PDIST_ANALYSIS_SHARED_OWN_THRESHOLDS_H
#define PDIST_ANALYSIS_SHARED_OWN_THRESHOLDS_H

#include "options/analysis.h"
#include "result/gate.h"
#include "sample/series.h"

/* Notes each name of --threshold that no series of `data` has. `gate` may be NULL. */
void pdist_doubt_unused_thresholds(const struct analysis_options *options, const pdist_data *data,
                                   struct notes *notes, struct gate *gate);

#endif
