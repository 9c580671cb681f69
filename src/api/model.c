/* Evaluating a fitted model. */
#include "analysis/fit/model_keys.h"

static pdist_status find_model(const pdist_result *result, const char *key, struct model *model)
{
    json_object *item;
    pdist_status status = pdist_lookup(result->root, key, &item);
    return status == PDIST_OK ? pdist_get_model(item, model) : status;
}

pdist_status pdist_model_cdf(const pdist_result *result, const char *key, double x, double *share)
{
    struct model model;
    pdist_status status = isnan(x) ? PDIST_BAD_ARGUMENT : find_model(result, key, &model);
    if (status == PDIST_OK)
        *share = pdist_cdf(&model, x);
    return status;
}

pdist_status pdist_model_survival(const pdist_result *result, const char *key, double x,
                                  double *share)
{
    struct model model;
    pdist_status status = isnan(x) ? PDIST_BAD_ARGUMENT : find_model(result, key, &model);
    if (status == PDIST_OK)
        *share = pdist_survival(&model, x);
    return status;
}

pdist_status pdist_model_quantile(const pdist_result *result, const char *key, double share,
                                  double *x)
{
    struct model model;
    pdist_status status =
        share > 0 && share < 1 ? find_model(result, key, &model) : PDIST_BAD_ARGUMENT;
    if (status == PDIST_OK)
        *x = pdist_quantile(&model, share);
    return status;
}
