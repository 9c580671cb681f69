/* Series that differ only in the parameters that --param names are the points of one curve. */
#ifndef PDIST_ANALYSIS_SHARED_CURVE_H
#define PDIST_ANALYSIS_SHARED_CURVE_H

#include "analysis/shared/identity.h"
#include "sample/series.h"

/* The cube of this, and then its square in a regression, is still finite. */
#define LARGEST_SIZE 1e30

enum { MAX_AXES = 2, MAX_CURVE_POINTS = 100000 };

struct member {
    const struct series *series;
    double x[MAX_AXES];
    double factor; /* to the curve's unit */
};

struct curve {
    const struct series *first;
    struct series *identity; /* what the members share: "Sort/{n}", and their other parameters */
    struct member *members;  /* in ascending order of x */
    size_t count;
};

/* Starts zeroed. */
struct curves {
    const char *axes[MAX_AXES]; /* the parameters' names */
    size_t axis_count;
    struct curve *items; /* in order of first appearance */
    size_t count;
    struct labels labels;
    struct notes notes;
};

#endif
