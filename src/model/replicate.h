/* One replicate of the parametric bootstrap: drawn from a fitted model, put on the samples' ticks
 * or in their buckets, fitted again and measured. */
#ifndef PDIST_MODEL_REPLICATE_H
#define PDIST_MODEL_REPLICATE_H

#include "model/distance.h"
#include "model/draw.h"
#include "sample/ticks.h"

/* A choice that trades time for the accuracy of p under dependence. */
enum { LARGEST_REPLICATE = LONGEST_QUICK_GAP };

/* What replicates are drawn from. They are in its standard form, which loses no digits. */
struct parent {
    struct component fitted;
    struct ticks ticks;          /* in standard form */
    const struct sorted *layout; /* the samples, if they are in buckets */
    struct quantile_table quantiles;
};

void pdist_start_parent(struct parent *parent, const struct component *fitted, struct ticks ticks,
                        const struct sorted *layout);

/* Too large for a stack. */
struct replicate_room {
    double values[LARGEST_REPLICATE];
    uint64_t cumulative[LARGEST_REPLICATE];
    struct bucket *buckets; /* one for each score, if the parent has a layout */
    struct gap_room gap;
};

/* The distance from its own fit of the replicate with these ascending normal scores. */
double pdist_replicate_distance(const struct parent *parent, const double *scores, size_t size,
                                struct replicate_room *room);

#endif
