/* From each --metric NAME=REGEX to a metric, whose name is read as a column's heading is. */
#ifndef PDIST_API_METRICS_H
#define PDIST_API_METRICS_H

#include "measure/metrics.h"
#include "options/options.h"

/* Adds to `metrics`, which must be freed even after a failure. */
pdist_status pdist_define_metrics(struct metrics *metrics, const struct options *options,
                                  struct failure *failure);

#endif
