/* How a cost grows with size: the choice among the laws, and what they predict. */
#ifndef PDIST_STATS_GROWTH_H
#define PDIST_STATS_GROWTH_H

#include "stats/estimate.h"
#include "stats/law.h"

enum { FEWEST_FOR_GROWTH = 3 };

struct growth {
    struct law laws[GROWTH_CLASSES];
    enum growth_class best;
    bool plausible[GROWTH_CLASSES]; /* the points cannot tell these from the best */
};

/* For points in ascending order of x, of at least FEWEST_FOR_GROWTH sizes. */
void pdist_find_growth(const struct point *points, size_t count, double alpha,
                       struct regression *workspace, struct growth *growth);

/* Where a new point at `x` would lie, under any of the plausible laws. */
struct interval pdist_predict_growth(const struct point *points, size_t count,
                                     const struct growth *growth, double x, double alpha,
                                     struct regression *workspace);

#endif
