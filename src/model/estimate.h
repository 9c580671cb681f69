/* One estimator for every family and for mixtures. Models are in the samples' units. */
#ifndef PDIST_MODEL_ESTIMATE_H
#define PDIST_MODEL_ESTIMATE_H

#include "model/cells.h"

/* Fits a family to the cells, which must number two more than its parameters. Returns the log
 * likelihood, which is minus infinity if no start could be found. */
double pdist_estimate(const struct cells *cells, const struct family *family, struct model *model);

/* Maximises the likelihood locally, starting from `model`, and returns its logarithm. */
double pdist_refine(const struct cells *cells, struct model *model, int most_steps);

/* A choice, which bounds the work where a wrong model gains slowly for ever. */
enum { STEPS_TO_CONVERGE = 60 };

/* The exponential on continuous values: shift = min, scale = mean - min, of all but far outliers.
 * `mean_excess` is mean - min of all samples. */
struct model pdist_estimate_exponential(const struct sorted *sorted, struct fences fences,
                                        double mean_excess);

#endif
