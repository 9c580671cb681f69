/* How a cost grows with size: y = overhead + coefficient * g(x), with errors relative to y. */
#ifndef PDIST_STATS_GROWTH_H
#define PDIST_STATS_GROWTH_H

#include "stats/intervals.h"
#include "stats/line.h"

enum growth_class {
    CONSTANT,
    LOGARITHMIC,
    LINEAR,
    LINEARITHMIC,
    QUADRATIC,
    CUBIC,
    POWER,
    GROWTH_CLASSES
};
enum { MAX_BREAKS = 3, FEWEST_FOR_GROWTH = 3 };

/* "1", "log n", "n", "n log n", "n^2", "n^3", "power". Logarithms are to base 2. */
const char *pdist_growth_name(enum growth_class growth_class);

struct law {
    enum growth_class growth_class;
    double exponent; /* of a POWER */
    struct solution
        solution; /* overhead, then coefficient; `squares` is infinite if it cannot be fitted */
};

double pdist_law_at(const struct law *law, double x);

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

/* Sets `starts` to the first point of each regime after the first, and returns how many those are.
 * The points have distinct sizes. */
size_t pdist_find_breaks(const struct point *points, size_t count, struct regression *workspace,
                         size_t starts[MAX_BREAKS]);

#endif
