/* Adding a command: once, or once for each combination of the values of --scan. */
#ifndef PDIST_MEASURE_SCAN_H
#define PDIST_MEASURE_SCAN_H

#include "measure/experiment.h"

/* On failure the experiment has no more subjects than before. */
pdist_status pdist_add_scan(pdist_experiment *experiment, const char *command,
                            const struct measuring_options *options, struct failure *failure);

#endif
