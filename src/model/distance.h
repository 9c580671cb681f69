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

enum { LONGEST_QUICK_GAP = 2500 };

/* The entries strictly between two probes, and the model's CDF just outside them. */
struct unprobed {
    size_t left, right;
    double from, to;
};

/* A round probes at most every other entry, at two boundaries. Too large for a stack. */
struct gap_room {
    struct unprobed open[LONGEST_QUICK_GAP / 2 + 2], halves[LONGEST_QUICK_GAP + 2];
    double points[LONGEST_QUICK_GAP + 4], cdf[LONGEST_QUICK_GAP + 4], pdf[LONGEST_QUICK_GAP + 4];
};

/* The size of the same gap to about 1e-11, for one family and up to LONGEST_QUICK_GAP entries. */
double pdist_quick_gap(const struct component *component, const struct sorted *sorted,
                       struct gap_room *room);

#endif
