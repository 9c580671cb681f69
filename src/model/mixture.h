/* A mixture of exponential-plus-normal components, for noise that no one family describes. */
#ifndef PDIST_MODEL_MIXTURE_H
#define PDIST_MODEL_MIXTURE_H

#include "model/cells.h"

/* -2 log likelihood + parameters * log n. Only differences on the same cells mean anything. */
double pdist_bic(const struct cells *cells, const struct model *model, double log_likelihood);

/* Grows a mixture one component at a time, while that lowers BIC and until its distance from the
 * samples is at most `close_enough`. Components end in ascending order of their medians. Returns
 * the BIC, which is infinite if not even one component could be fitted. */
double pdist_grow_mixture(const struct cells *cells, const struct sorted *sorted,
                          double close_enough, struct model *mixture);

/* Growth never takes a component back, so it can spend them all before it reaches the misfit that
 * sets the distance. While a grown mixture, of this `bic` and two components or more, is farther
 * than `close_enough`, and than chance explains, this moves one component at a time, or adds one.
 * Returns the new BIC, which stays below `bic_to_beat`. The distance never grows. */
double pdist_rearrange_mixture(const struct cells *cells, const struct sorted *sorted,
                               double close_enough, double bic, double bic_to_beat,
                               struct model *mixture);

#endif
