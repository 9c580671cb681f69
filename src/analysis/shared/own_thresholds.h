/* --threshold NAME=FRACTION. From the strongest, NAME is BENCHMARK:METRIC; a benchmark, for its
 * main metric alone; or a metric, for every benchmark. */
#ifndef PDIST_ANALYSIS_SHARED_OWN_THRESHOLDS_H
#define PDIST_ANALYSIS_SHARED_OWN_THRESHOLDS_H

#include "options/analysis.h"
#include "result/gate.h"
#include "sample/series.h"

/* A copy of the options that knows the main metrics: the first of each benchmark in `data`, which
 * must outlive it. The functions below take such a copy. */
struct analysis_options pdist_with_main_metrics(const struct analysis_options *options,
                                                const pdist_data *data);

/* The strongest that names the series, and of equals the latest; or a negative number. */
double pdist_own_threshold(const struct analysis_options *options, const struct series *series);

/* That, or else the plain one. */
double pdist_threshold_for(const struct analysis_options *options, const struct series *series);

/* Notes each name of --threshold that no series of `data` has. `gate` may be NULL. */
void pdist_doubt_unused_thresholds(const struct analysis_options *options, const pdist_data *data,
                                   struct notes *notes, struct gate *gate);

#endif
