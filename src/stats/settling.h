/* Warm-up judged by the size of the values, where their ranks say too little. In both functions,
 * `sign` is 1 where higher is worse and -1 otherwise, and SIZE_MAX means that memory ran out. */
#ifndef PDIST_STATS_SETTLING_H
#define PDIST_STATS_SETTLING_H

#include "base/common.h"

/* How many first values are far worse than nearly every stretch of as many later ones; or 0. */
size_t pdist_cold_start(const double *values, size_t length, double sign);

/* How many first values, at most `most`, are worse than the level at which the rest settles; or 0.
 * It is lenient, and meant for what follows a start that is known to be cold. */
size_t pdist_settling_time(const double *values, size_t length, size_t most, double sign);

#endif
