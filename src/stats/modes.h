/* Peaks of the density that are too clear to be chance. */
#ifndef PDIST_STATS_MODES_H
#define PDIST_STATS_MODES_H

#include "sample/sorted.h"

enum { MAX_MODES = 16 };

struct mode {
    double at;
    uint64_t first, end; /* the ranks of its samples, from valley to valley */
};

/* In ascending order; at least one. */
struct modes {
    struct mode at[MAX_MODES];
    size_t count;
};

/* Give samples that are grouped by tick, or the ticks will count as modes. */
void pdist_find_modes(const struct sorted *sorted, struct modes *modes);

#endif
