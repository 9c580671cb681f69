/* The uncertainty of a mean of values that depend on their neighbours. */
#ifndef PDIST_STATS_LONG_RUN_H
#define PDIST_STATS_LONG_RUN_H

#include "base/common.h"

/* A choice: longer series are averaged into this many blocks, which bounds the time and the
 * stack. */
enum { MAX_SEQUENCE = 2048 };

/* A variance is beyond chance where it is as rare as this normal score: one time in 200. A choice,
 * strict because several are looked at. bench/calibration.py measures the notes and intervals that
 * follow. */
static const double BEYOND_CHANCE_SCORE = 2.6;

/* A variance, and the degrees of freedom with which it is known. */
struct uncertainty {
    double variance, df;
};

/* The variance of the mean of 2 to MAX_SEQUENCE values of a stationary sequence. */
struct uncertainty pdist_variance_of_mean(const double *sequence, size_t count);

/* How many times that exceeds the variance that independent values would give; at least 1. */
double pdist_inflation(const double *sequence, size_t count);

#endif
