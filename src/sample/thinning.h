/* Evenly spread picks from a long sequence. */
#ifndef PDIST_SAMPLE_THINNING_H
#define PDIST_SAMPLE_THINNING_H

#include <math.h>

#include "base/common.h"

/* The place of pick number `pick` of `count`, among `length` >= `count` values. Each pick lies in
 * its own share of them, at a place that the golden ratio moves on, since a fixed stride would
 * keep step with samples that take turns. */
static inline size_t thinned_place(size_t pick, size_t count, size_t length)
{
    const double golden = 0.6180339887498949;
    size_t start = length * pick / count, room = length * (pick + 1) / count - start;
    double turns = (double)pick * golden;
    return start + (size_t)((turns - floor(turns)) * (double)room);
}

#endif
