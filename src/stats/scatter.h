/* How the builds of a history scatter about its course. */
#ifndef PDIST_STATS_SCATTER_H
#define PDIST_STATS_SCATTER_H

#include "sample/sort.h"

/* A level between two others lasts this long; anything shorter is a spike. */
enum { SHORTEST_LEVEL = 4 };

/* Residuals are winsorised at this many times the noise, so that spikes hide no correlation. */
static const double WINSOR_LIMIT = 2.5;

/* A robust sd, from the differences between at least two neighbours, so that changes of level
 * hardly enter it. `scratch` has room for `count` values. */
double pdist_noise_of(const double *values, size_t count, double *scratch, struct sorter *sorter);

/* Sums over residuals in their order. Starts zeroed. */
struct scatter {
    double count, sum, squares, products, last;
};

static inline void add_residual(struct scatter *scatter, double residual)
{
    scatter->count++;
    scatter->sum += residual;
    scatter->squares += residual * residual;
    scatter->products += residual * scatter->last;
    scatter->last = residual;
}

/* How many times dependence inflates the variance of a mean or a slope, where `fitted` levels,
 * slopes and places were taken from the same values. */
double pdist_scatter_inflation(const struct scatter *scatter, size_t fitted);

#endif
