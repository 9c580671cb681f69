/* From a series to a sketch and back. Each returns false if memory ran out. */
#ifndef PDIST_SAMPLE_SERIES_SKETCH_H
#define PDIST_SAMPLE_SERIES_SKETCH_H

#include "sample/series.h"

/* Each adds a series of any kind but buckets. */
bool pdist_grid_add_series(struct grid *grid, const struct series *series);
bool pdist_sketch_add_series(struct pdist_sketch *sketch, const struct series *series);

/* Settles the sketch, and makes it the series' values, counts, totals and grid, in place of what it
 * had. The runs that had values become one. The sketch is then only fit to be cleared. On failure
 * the series is as it was. */
bool pdist_sketch_into_series(struct pdist_sketch *sketch, struct series *series);

#endif
