/* Far outliers, judged without a model. */
#ifndef PDIST_STATS_OUTLIERS_H
#define PDIST_STATS_OUTLIERS_H

#include "sample/sorted.h"

/* Samples below `low` or above `high` are far outliers. */
struct fences {
    double low, high;
};

/* Fences that n samples with a tail as skewed as these practically never cross. The lower one is
 * drawn from the samples of ranks below `lowest_end`, the upper from those from `highest_start` on:
 * the outer modes, or with one mode n and 0. */
struct fences pdist_find_fences(const struct sorted *sorted, uint64_t lowest_end,
                                uint64_t highest_start);

/* A bulk with a long tail of its own puts the upper fence very far out. Samples above this value
 * are stalls all the same, though a model may still describe them. */
double pdist_stall_threshold(const struct sorted *sorted);

/* The least of that, the upper fence of one mode, and any clear gap below the slowest; for `n`
 * samples of which `sorted` are picks.
 */
double pdist_stall_limit(const struct sorted *sorted, uint64_t n);

#endif
