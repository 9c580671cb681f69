/* Small things that every layer uses. */
#ifndef PDIST_BASE_COMMON_H
#define PDIST_BASE_COMMON_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Has the compiler check a printf-like function's arguments. */
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* Unlike fmin and fmax, these compile to one instruction. They return `b` if either is NaN. */
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline double clamp(double x, double low, double high)
{
    return lesser(greater(x, low), high);
}

static inline double square(double x)
{
    return x * x;
}

/* By what share of the smaller `x` exceeds `base`: 1 for twice as much, and -1 for half. It is
 * infinite beside a zero, and 0 if they are equal or either is NaN. */
static inline double relative_excess(double x, double base)
{
    double excess = (x - base) / lesser(fabs(x), fabs(base));
    return isnan(excess) ? 0 : excess;
}

#endif
