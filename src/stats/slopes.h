/* The stretches over which a history moves steadily, rather than by steps. */
#ifndef PDIST_STATS_SLOPES_H
#define PDIST_STATS_SLOPES_H

#include "stats/estimate.h"

struct slope {
    size_t from, to; /* the last point at the old level, and the first at the new */
    struct estimate per_point;
};

struct slopes {
    struct slope *at; /* in order, and not overlapping; the owner frees them */
    size_t count;
};

/* Of at least SHORTEST_SLOPE values. False if memory ran out. */
bool pdist_find_slopes(const double *values, size_t count, struct slopes *slopes);

#endif
