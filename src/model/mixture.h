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

#endif
