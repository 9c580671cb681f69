/* Whether the level of a run rises and falls again and again, at a steady period. */
#ifndef PDIST_STATS_CYCLE_H
#define PDIST_STATS_CYCLE_H

#include "base/common.h"

struct cycle {
    double every;     /* in the unit of the times, or in samples; NaN if there is none */
    double low, high; /* the median in the lowest and the highest part of a period */
    double log_p;
};

/* `times` are nearly in order, or NULL. False if memory ran out. */
bool pdist_find_cycle(const double *values, const double *times, size_t length,
                      struct cycle *cycle);

#endif
