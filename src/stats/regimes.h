/* The sizes at which one law of growth gives way to another. */
#ifndef PDIST_STATS_REGIMES_H
#define PDIST_STATS_REGIMES_H

#include "stats/line.h"

enum { MAX_BREAKS = 3 };

/* Sets `starts` to the first point of each regime after the first, and returns how many those are.
 * The points have distinct sizes. */
size_t pdist_find_breaks(const struct point *points, size_t count, struct regression *workspace,
                         size_t starts[MAX_BREAKS]);

#endif
