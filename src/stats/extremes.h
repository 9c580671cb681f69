/* Beyond the samples: a generalised Pareto distribution for the excesses over a high threshold
 * (Coles 2001, chapter 4). An excess is above y with the chance (1 + shape * y / scale)^(-1 /
 * shape). */
#ifndef PDIST_STATS_EXTREMES_H
#define PDIST_STATS_EXTREMES_H

#include "base/common.h"

/* Steps of 0.04 in the shape and of 3% in the scale: finer than a few thousand excesses can tell.
 */
enum { SHAPE_STEPS = 43, SCALE_STEPS = 61, PARETO_CELLS = SHAPE_STEPS * SCALE_STEPS };

/* How well each pair of a shape and a scale explains the excesses: their posterior, on a grid. */
struct pareto_fit {
    struct pareto_cell {
        double shape, scale, weight; /* the weights add up to 1 */
    } cells[PARETO_CELLS];
    size_t count; /* of cells with any weight */
    double shape, shape_error;
};

/* `excesses` are at least one, in descending order, and their median is positive. They count for
 * only 1 / `discount` of their number, as dependent ones must. False if no cell explains them. */
bool pdist_fit_pareto(const double *excesses, size_t count, double discount,
                      struct pareto_fit *fit);

/* The excess that only `share` of the excesses pass, where the truth is below it with the chance
 * `confidence`. Above a confidence of a half, the tail is taken to be no lighter than an
 * exponential's: timings have no ceiling. */
double pdist_pareto_level(const struct pareto_fit *fit, double share, double confidence);

/* The chance that the greatest of `count` new excesses passes `excess`. */
double pdist_pareto_chance_above(const struct pareto_fit *fit, double count, double excess);

/* The inverse: the excess that it passes with this chance; 0 if there is less chance of any excess.
 */
double pdist_pareto_greatest(const struct pareto_fit *fit, double count, double chance);

#endif
