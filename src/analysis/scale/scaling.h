/* What the two halves of `scale` share: one parameter, and two. */
#ifndef PDIST_ANALYSIS_SCALE_SCALING_H
#define PDIST_ANALYSIS_SCALE_SCALING_H

#include "analysis/shared/curves.h"
#include "options/analysis.h"
#include "stats/estimate.h"
#include "stats/line.h"

/* A law that misses its points by a greater share than this is a poor fit. */
#define POOR_GROWTH_FIT 0.1

/* A fit through the origin misses it by less than this share of the values, from rounding alone. */
#define ROUNDING_TRACE 1e-9

struct scaling {
    const struct analysis_options *options;
    const struct curve_options *asked;
    struct curves *curves;
    double wanted[MAX_LIST_ITEMS][MAX_AXES]; /* by --predict */

    /* Of the curve at hand. Under --stat all `fitted` has every sample, and otherwise is `points`.
     */
    const struct curve *curve;
    struct point *points, *fitted;
    double *second; /* each fitted point's second parameter */
    size_t count, fitted_count;
    struct regression *workspace;
    struct notes notes;
};

/* Adds the `index`-th prediction to a list, with a note if it lies outside the points. */
void pdist_put_prediction(struct node list, struct scaling *scaling, size_t index, double value,
                          struct interval interval);

#endif
