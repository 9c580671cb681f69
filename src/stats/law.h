/* One law of growth: y = overhead + coefficient * g(x), with errors relative to y. */
#ifndef PDIST_STATS_LAW_H
#define PDIST_STATS_LAW_H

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

/* "1", "log n", "n", "n log n", "n^2", "n^3", "power". Logarithms are to base 2. */
const char *pdist_growth_name(enum growth_class growth_class);

struct law {
    enum growth_class growth_class;
    double exponent; /* of a POWER */
    /* Overhead, then coefficient. `squares` is infinite if it cannot be fitted. */
    struct solution solution;
};

/* g(x), and the law's value. */
double pdist_law_term(const struct law *law, double x);
double pdist_law_at(const struct law *law, double x);

/* The points to fit, and the room to do it in. */
struct stretch {
    const struct point *points;
    size_t count;
    struct regression *workspace;
};

/* `exponent` counts only for a POWER; pdist_fit_power finds the best one. */
struct law pdist_fit_law(struct stretch s, enum growth_class growth_class, double exponent);
struct law pdist_fit_power(struct stretch s);

/* A choice: about the least difference between exponents that people would act on. */
static const double EXPONENT_STEP = 0.05;

/* A freer law must win by a test this strict, since several are tried; and the simpler one must be
 * off by more than MATTERS, since real machines follow no law to the last digit. Both are choices:
 * CLEAR_P is that of three standard deviations. bench/laws.py measures what they find. */
static const double CLEAR_P = 0.003, MATTERS = 0.01;

static inline bool is_off(double squares, size_t count)
{
    return squares > (double)count * square(MATTERS);
}

/* The F-test of a fit with `extra` more parameters, which leaves `df` degrees of freedom. */
double pdist_p_of_gain(double simple_squares, double squares, double extra, double df);

#endif
