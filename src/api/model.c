/* Evaluating a fitted model. */
#include "analysis/fit/model_keys.h"
#include "result/keys.h"

static pdist_status evaluate(const pdist_result *result, const char *key,
                             double (*function)(struct joined_model model, double at), double at,
                             double *value)
{
    const struct datum *item;
    struct model bulk;
    struct tail_model tail;
    bool has_tail = false;
    pdist_status status = pdist_lookup(result->root, key, &item);
    if (status == PDIST_OK)
        status = pdist_get(item, KEY_MODELS) ? pdist_get_joined_model(item, &bulk, &tail, &has_tail)
                                             : pdist_get_model(item, &bulk);
    if (status == PDIST_OK)
        *value = function((struct joined_model){&bulk, has_tail ? &tail : NULL}, at);
    return status;
}

pdist_status pdist_model_cdf(const pdist_result *result, const char *key, double x, double *share)
{
    return isnan(x) ? PDIST_BAD_ARGUMENT : evaluate(result, key, pdist_joined_cdf, x, share);
}

pdist_status pdist_model_survival(const pdist_result *result, const char *key, double x,
                                  double *share)
{
    return isnan(x) ? PDIST_BAD_ARGUMENT : evaluate(result, key, pdist_joined_survival, x, share);
}

pdist_status pdist_model_quantile(const pdist_result *result, const char *key, double share,
                                  double *x)
{
    return share > 0 && share < 1 ? evaluate(result, key, pdist_joined_quantile, share, x)
                                  : PDIST_BAD_ARGUMENT;
}
