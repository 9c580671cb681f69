/* Walking an object's members in order:
 *
 *     for (struct members at = pdist_members(series, "quantiles"); pdist_next_member(&at);)
 */
#ifndef PDIST_RESULT_MEMBERS_H
#define PDIST_RESULT_MEMBERS_H

#include <json_object_iterator.h>

#include "result/tree.h"

struct members {
    const char *key;
    json_object *value;
    struct json_object_iterator next, end;
};

/* What is absent or not an object has no members. */
static inline struct members pdist_members(json_object *json, const char *path)
{
    json_object *object = pdist_get(json, path);
    if (!json_object_is_type(object, json_type_object))
        return (struct members){0};
    return (struct members){.next = json_object_iter_begin(object),
                            .end = json_object_iter_end(object)};
}

static inline bool pdist_next_member(struct members *at)
{
    if (json_object_iter_equal(&at->next, &at->end))
        return false;
    at->key = json_object_iter_peek_name(&at->next);
    at->value = json_object_iter_peek_value(&at->next);
    json_object_iter_next(&at->next);
    return true;
}

#endif
