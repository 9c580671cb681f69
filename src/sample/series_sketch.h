/* From a series to a sketch and back. Each returns false if memory ran out. */
#ifndef PDIST_SAMPLE_SERIES_SKETCH_H
#define PDIST_SAMPLE_SERIES_SKETCH_H

#include "sample/series.h"

/* Adds a series of any kind but buckets. */
bool pdist_sketch_add_series(struct pdist_sketch *sketch, const struct series *series);

/* Settles the sketch, and makes it the series' values, counts and totals, in place of what it had.
 * The runs that had values become one. On failure the series is as it was. */
bool pdist_sketch_into_series(struct pdist_sketch *sketch, struct series *series);

#endif
