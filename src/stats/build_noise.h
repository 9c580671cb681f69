/* How far unchanged code moves from one build to the next. */
#ifndef PDIST_STATS_BUILD_NOISE_H
#define PDIST_STATS_BUILD_NOISE_H

#include "sample/sorted.h"
#include "stats/long_run.h"

/* A choice: older builds tell more of an older machine than of this one. */
enum { MAX_MOVES = 50 };

/* The variance of one move, from 1 to MAX_MOVES between successive builds. The few that lie far
 * beyond the others, and beyond `usual` standard deviations of the suite, are taken for real steps
 * and spikes. */
struct uncertainty pdist_variance_of_moves(const double *moves, size_t count, double usual);

/* What the variances of a suite's benchmarks, each with `df` degrees of freedom, say of any one. */
struct suite_noise {
    struct uncertainty usual;    /* it counts for more, the more alike they are */
    struct uncertainty borrowed; /* for a benchmark without a history, which may be a noisy one */
};

/* Of one or more variances. */
struct suite_noise pdist_noise_of_suite(const struct sorted *variances, double df);

/* Weighs a benchmark's own variance with what is usual in its suite. */
struct uncertainty pdist_shrink_variance(struct uncertainty own, struct uncertainty usual);

#endif
