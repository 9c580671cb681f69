/* How well a fitted model's parameters are known. */
#ifndef PDIST_MODEL_STANDARD_ERRORS_H
#define PDIST_MODEL_STANDARD_ERRORS_H

#include "model/cells.h"

/* The standard errors of a component's parameters, in the order of pdist_parameters_of, and then of
 * its weight, for independent samples. False where the likelihood is too flat to give any. */
bool pdist_standard_errors(const struct cells *cells, const struct model *model,
                           double errors[][MAX_PARAMETERS + 1]);

#endif
