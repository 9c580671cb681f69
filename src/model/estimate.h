/* One estimator for every family and for mixtures. Models are in the samples' units. */
#ifndef PDIST_MODEL_ESTIMATE_H
#define PDIST_MODEL_ESTIMATE_H

#include "model/cells.h"

/* Fits a family to the cells, which must number two more than its parameters. Returns the log
 * likelihood, which is minus infinity if no start could be found. */
double pdist_estimate(const struct cells *cells, const struct family *family, struct model *model);

/* Climbs from `model` towards the nearest maximum, and returns the log likelihood reached. */
double pdist_refine(const struct cells *cells, struct model *model, int most_steps);

enum { STEPS_TO_CONVERGE = 60 };

/* The exponential on continuous values: shift = min, scale = mean - min, of all but far outliers.
 * `mean_excess` is mean - min of all samples. */
struct model pdist_estimate_exponential(const struct sorted *sorted, struct fences fences,
                                        double mean_excess);

#endif
