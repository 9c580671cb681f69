/* Series that differ only in the parameters that --param names are the points of one curve. */
#ifndef PDIST_ANALYSIS_SHARED_CURVES_H
#define PDIST_ANALYSIS_SHARED_CURVES_H

#include "analysis/shared/identity.h"
#include "base/failure.h"
#include "base/phrase.h"
#include "options/curves.h"
#include "result/tree.h"
#include "sample/series.h"
#include "stats/line.h"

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
    size_t next_alike; /* while they are gathered */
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

/* Without --param, takes the only numeric parameter that varies. Free the curves even after a
 * failure. */
pdist_status pdist_gather_curves(const pdist_data *data, const struct curve_options *options,
                                 size_t most_axes, struct curves *curves, struct failure *failure);
void pdist_curves_free(struct curves *curves);

/* Adds one note on the samples that the members left out, if they did. */
void pdist_note_curve(const struct curve *curve, struct notes *notes);

#endif
