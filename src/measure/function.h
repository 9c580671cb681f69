/* C functions as subjects. */
#ifndef PDIST_MEASURE_FUNCTION_H
#define PDIST_MEASURE_FUNCTION_H

#include "measure/experiment.h"

extern const struct subject_kind pdist_function_kind;

#endif
