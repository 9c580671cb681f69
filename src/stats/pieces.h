/* Parts a sequence into pieces that are each flat or straight, by penalised least squares. */
#ifndef PDIST_STATS_PIECES_H
#define PDIST_STATS_PIECES_H

#include "base/common.h"

/* A choice: fewer points cannot tell a slope from a step between two levels. */
enum { SHORTEST_SLOPE = 8 };

/* Over the values before an index i: their sum, and the sum of each times its index. Differences of
 * these fit any stretch in constant time; they are wide because most of their digits cancel. */
struct running_sums {
    long double values, products;
};

/* `sums` has room for count + 1. */
void pdist_sum_up(const double *values, size_t count, struct running_sums *sums);

/* The values from `start` up to `end`, as a level that begins to slope after `from` and is level
 * again from `to`. It is flat where those two are equal. */
struct ramp {
    size_t start, from, to, end;
};

/* The fitted value at i is level + slope * builds_into(ramp, i). */
struct ramp_fit {
    double level, slope;
    double leverage; /* the variance of the noise over that of the slope */
    double gain;     /* the sum of the squares of the fitted values; the greater, the better */
};

static inline double builds_into(struct ramp ramp, size_t index)
{
    return (double)(min_size(max_size(index, ramp.from), ramp.to) - ramp.from);
}

struct ramp_fit pdist_fit_ramp(const struct running_sums *sums, struct ramp ramp);

/* What must be gained for one more piece, and for a piece to slope. */
struct penalties {
    double piece, slope;
};

/* Fills `pieces`, which has room for count / SHORTEST_LEVEL, with ramps that are flat or slope from
 * end to end. Returns how many, or 0 if memory ran out. `count` is at least SHORTEST_LEVEL. */
size_t pdist_find_pieces(const struct running_sums *sums, size_t count, struct penalties penalties,
                         struct ramp *pieces);

#endif
