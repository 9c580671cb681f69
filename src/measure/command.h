/* Commands as subjects. */
#ifndef PDIST_MEASURE_COMMAND_H
#define PDIST_MEASURE_COMMAND_H

#include "measure/experiment.h"

extern const struct subject_kind pdist_command_kind;

#endif
