/* Samples at the start of a run that are worse than the steady ones after them. */
#ifndef PDIST_STATS_WARMUP_H
#define PDIST_STATS_WARMUP_H

#include "base/common.h"

enum { FEWEST_FOR_WARMUP = 20 };

/* How many of a run's first values are warm-up: at most half. SIZE_MAX if memory ran out. */
size_t pdist_find_warmup(const double *values, size_t length, bool higher_is_better);

#endif
