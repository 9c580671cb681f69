/* The one pass over all samples in their order, with vector instructions where the processor has
 * them. Every path gives the same result to the last bit. */
#ifndef PDIST_STATS_COUNTING_H
#define PDIST_STATS_COUNTING_H

#include "base/common.h"

enum { LIMITS_AT_ONCE = 6 };

struct tallies {
    double sum; /* of value - pivot */
    size_t up_to[LIMITS_AT_ONCE];
};

/* Counts the values at or below each limit. */
struct tallies pdist_tally(const double *values, size_t count, double pivot, const double *limits);

/* The same without vector instructions, for the tests. */
struct tallies pdist_tally_portably(const double *values, size_t count, double pivot,
                                    const double *limits);

#endif
