/* Reading a result by key. */
#include <math.h>

#include "result/gate.h"
#include "result/tree.h"

pdist_status pdist_result_number(const pdist_result *result, const char *key, double *value)
{
    const struct datum *found;
    pdist_status status = pdist_lookup(result->root, key, &found);
    if (status != PDIST_OK)
        return status;
    if (isnan(pdist_get_number(found, "")) && !is_of_type(found, DATUM_FLAG))
        return PDIST_WRONG_TYPE;
    *value = found->type == DATUM_FLAG ? found->flag : pdist_get_number(found, "");
    return PDIST_OK;
}

pdist_status pdist_result_text(const pdist_result *result, const char *key, const char **value)
{
    const struct datum *found;
    pdist_status status = pdist_lookup(result->root, key, &found);
    if (status != PDIST_OK)
        return status;
    if (!is_of_type(found, DATUM_TEXT))
        return PDIST_WRONG_TYPE;
    *value = found->text;
    return PDIST_OK;
}

pdist_status pdist_result_count(const pdist_result *result, const char *key, size_t *count)
{
    const struct datum *found;
    pdist_status status = pdist_lookup(result->root, key, &found);
    if (status != PDIST_OK)
        return status;
    if (!is_of_type(found, DATUM_LIST) && !is_of_type(found, DATUM_OBJECT))
        return PDIST_WRONG_TYPE;
    *count = found->length;
    return PDIST_OK;
}

pdist_gate pdist_result_gate(const pdist_result *result)
{
    return pdist_get_gate(result->root);
}
