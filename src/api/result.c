/* Reading a result by key. */
#include <math.h>

#include "result/gate.h"
#include "result/tree.h"

pdist_status pdist_result_number(const pdist_result *result, const char *key, double *value)
{
    json_object *found;
    pdist_status status = pdist_lookup(result->root, key, &found);
    if (status != PDIST_OK)
        return status;
    if (isnan(pdist_get_number(found, "")) && !json_object_is_type(found, json_type_boolean))
        return PDIST_WRONG_TYPE;
    *value = json_object_get_double(found);
    return PDIST_OK;
}

pdist_status pdist_result_text(const pdist_result *result, const char *key, const char **value)
{
    json_object *found;
    pdist_status status = pdist_lookup(result->root, key, &found);
    if (status != PDIST_OK)
        return status;
    if (!json_object_is_type(found, json_type_string))
        return PDIST_WRONG_TYPE;
    *value = json_object_get_string(found);
    return PDIST_OK;
}

pdist_status pdist_result_count(const pdist_result *result, const char *key, size_t *count)
{
    json_object *found;
    pdist_status status = pdist_lookup(result->root, key, &found);
    if (status != PDIST_OK)
        return status;
    if (json_object_is_type(found, json_type_array))
        *count = json_object_array_length(found);
    else if (json_object_is_type(found, json_type_object))
        *count = (size_t)json_object_object_length(found);
    else
        return PDIST_WRONG_TYPE;
    return PDIST_OK;
}

pdist_gate pdist_result_gate(const pdist_result *result)
{
    return pdist_get_gate(result->root);
}
