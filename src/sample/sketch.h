/* A bounded stand-in for any number of samples: exact totals, and some thousands of the samples
 * themselves, each standing for a power of two of its neighbours in rank. */
#ifndef PDIST_SAMPLE_SKETCH_H
#define PDIST_SAMPLE_SKETCH_H

#include "sample/series.h"

enum { SKETCH_LEVELS = 63, LEVEL_CAPACITY = 8192 };

struct level {
    double *values;
    size_t count, capacity;
    bool unsorted;
};

/* The public handle. Starts zeroed. Each function returns false if memory ran out; the sketch is
 * then only fit to be freed. */
struct pdist_sketch {
    struct level fresh;                 /* not yet in the totals */
    struct level levels[SKETCH_LEVELS]; /* a value of level h stands for 2^h samples */
    struct totals totals;
    bool failed;
};

bool pdist_sketch_add(struct pdist_sketch *sketch, const double *values, size_t count);
bool pdist_sketch_add_counted(struct pdist_sketch *sketch, double value, uint64_t count);
bool pdist_sketch_add_sketch(struct pdist_sketch *sketch, const struct pdist_sketch *other);

/* Adds a series, whether or not it is a sketch's already. */
bool pdist_sketch_add_series(struct pdist_sketch *sketch, const struct series *series);

/* Of all the samples so far. */
double pdist_sketch_sum(const struct pdist_sketch *sketch);

/* Completes the totals, sorts the levels, and thins the lower ones: at most 3 * LEVEL_CAPACITY
 * values stay. Doing it again changes nothing. */
bool pdist_sketch_settle(struct pdist_sketch *sketch);

/* Settles the sketch, and makes it the series' values, counts and totals, in place of what it had.
 * On failure the series is as it was. */
bool pdist_sketch_into_series(struct pdist_sketch *sketch, struct series *series);

void pdist_sketch_clear(struct pdist_sketch *sketch);

#endif
