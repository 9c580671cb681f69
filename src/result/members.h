/* Walking an object's members in order:
 *
 *     for (struct members at = pdist_members(series, "quantiles"); pdist_next_member(&at);)
 */
#ifndef PDIST_RESULT_MEMBERS_H
#define PDIST_RESULT_MEMBERS_H

#include "result/tree.h"

struct members {
    const char *key;
    const struct datum *value;
    const struct datum *object;
    size_t next;
};

/* What is absent or not an object has no members. */
static inline struct members pdist_members(const struct datum *json, const char *path)
{
    const struct datum *object = pdist_get(json, path);
    return (struct members){.object = is_of_type(object, DATUM_OBJECT) ? object : NULL};
}

static inline bool pdist_next_member(struct members *at)
{
    if (!at->object || at->next == at->object->length)
        return false;
    at->key = at->object->children[at->next]->key;
    at->value = child_of(at->object, at->next++);
    return true;
}

#endif
