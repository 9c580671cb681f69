/* Every sample of an experiment as CSV, which src/input/formats/stored.c reads. */
#ifndef PDIST_MEASURE_RECORD_H
#define PDIST_MEASURE_RECORD_H

#include "measure/experiment.h"

/* Failure is a failed buffer. */
void pdist_write_record(const pdist_experiment *experiment, struct buffer *out);

#endif
