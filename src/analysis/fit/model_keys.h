/* Fitted models in the result tree, there and back. */
#ifndef PDIST_ANALYSIS_FIT_MODEL_KEYS_H
#define PDIST_ANALYSIS_FIT_MODEL_KEYS_H

#include "analysis/fit/model_selection.h"

/* Adds `models`, `best` and `closest`. */
void pdist_put_models(struct node series, const struct model_selection *selection);

/* Reads back an item of `models`. PDIST_NULL_VALUE if it was not fitted, and PDIST_WRONG_TYPE if
 * it is no model. */
pdist_status pdist_get_model(json_object *item, struct model *model);

#endif
