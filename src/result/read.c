#include "result/tree.h"

#include <json_object_iterator.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "result/keys.h"

/* Whether the first `length` bytes of `step` spell `name`, with ~1 for '/' and ~0 for '~'. */
static bool step_is(const char *step, size_t length, const char *name)
{
    if (!name)
        return false;
    for (const char *end = step + length; step < end; step++, name++) {
        char wanted = *step;
        if (wanted == '~' && (step[1] == '0' || step[1] == '1'))
            wanted = *++step == '0' ? '~' : '/';
        if (*name != wanted)
            return false;
    }
    return !*name;
}

static bool find_member(json_object *object, const char *step, size_t length, json_object **found)
{
    struct json_object_iterator at = json_object_iter_begin(object);
    struct json_object_iterator end = json_object_iter_end(object);
    for (; !json_object_iter_equal(&at, &end); json_object_iter_next(&at)) {
        *found = json_object_iter_peek_value(&at);
        if (step_is(step, length, json_object_iter_peek_name(&at)))
            return true;
    }
    return false;
}

static const char *label_of(json_object *item)
{
    json_object *label = NULL;
    if (!json_object_object_get_ex(item, KEY_NAME, &label))
        json_object_object_get_ex(item, KEY_CODE, &label);
    return json_object_is_type(label, json_type_string) ? json_object_get_string(label) : NULL;
}

static bool find_item(json_object *list, const char *step, size_t length, json_object **found)
{
    size_t count = json_object_array_length(list);
    if (length > 0 && strspn(step, "0123456789") == length) {
        size_t index = strtoul(step, NULL, 10);
        *found = json_object_array_get_idx(list, index);
        return index < count;
    }
    for (size_t i = 0; i < count; i++) {
        *found = json_object_array_get_idx(list, i);
        if (step_is(step, length, label_of(*found)))
            return true;
    }
    return false;
}

pdist_status pdist_lookup(json_object *json, const char *path, json_object **found)
{
    while (json && *path) {
        size_t length = strcspn(path, "/");
        bool known = false;
        if (json_object_is_type(json, json_type_object))
            known = find_member(json, path, length, &json);
        else if (json_object_is_type(json, json_type_array))
            known = find_item(json, path, length, &json);
        if (!known)
            return PDIST_UNKNOWN_KEY;
        path += length + (path[length] == '/');
    }
    *found = json;
    return json ? PDIST_OK : PDIST_NULL_VALUE;
}

json_object *pdist_get(json_object *json, const char *path)
{
    json_object *found;
    return pdist_lookup(json, path, &found) == PDIST_OK ? found : NULL;
}

static json_object *get_typed(json_object *json, const char *path, json_type type)
{
    json_object *found = pdist_get(json, path);
    return json_object_is_type(found, type) ? found : NULL;
}

const char *pdist_get_text(json_object *json, const char *path)
{
    return json_object_get_string(get_typed(json, path, json_type_string));
}

double pdist_get_number(json_object *json, const char *path)
{
    json_object *found = pdist_get(json, path);
    bool numeric =
        json_object_is_type(found, json_type_double) || json_object_is_type(found, json_type_int);
    return numeric ? json_object_get_double(found) : NAN;
}

uint64_t pdist_get_count(json_object *json, const char *path)
{
    return json_object_get_uint64(get_typed(json, path, json_type_int));
}

bool pdist_get_flag(json_object *json, const char *path)
{
    return json_object_get_boolean(get_typed(json, path, json_type_boolean));
}

size_t pdist_get_length(json_object *json, const char *path)
{
    json_object *list = get_typed(json, path, json_type_array);
    return list ? json_object_array_length(list) : 0;
}

json_object *pdist_get_item(json_object *json, const char *path, size_t index)
{
    json_object *list = get_typed(json, path, json_type_array);
    return list ? json_object_array_get_idx(list, index) : NULL;
}

json_object *pdist_get_note(json_object *owner, enum note_code code)
{
    return pdist_get(pdist_get(owner, KEY_NOTES), pdist_note_name(code));
}
