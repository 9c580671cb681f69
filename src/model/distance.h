/* The Kolmogorov-Smirnov distance between a model and the samples. */
#ifndef PDIST_MODEL_DISTANCE_H
#define PDIST_MODEL_DISTANCE_H

#include "model/model.h"
#include "sample/sorted.h"

struct gap {
    double size; /* between the two CDFs */
    double at;   /* the value where it is largest */
};

/* Exact, over all samples; on ticks or buckets, over all their boundaries. */
struct gap pdist_largest_gap(const struct model *model, const struct sorted *sorted);

#endif
