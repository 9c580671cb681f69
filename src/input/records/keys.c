#include "input/records/keys.h"

#include <inttypes.h>
#include <stdlib.h>

#include "input/json_reader.h"
#include "input/table/row.h"

static bool find_any_case(const struct record_keys *keys, struct span name, size_t first,
                          size_t count, size_t *column)
{
    for (*column = first; *column < first + count; ++*column)
        if (is_same_word(pdist_dictionary_key(&keys->names, *column), name))
            return true;
    return false;
}

bool pdist_has_key(const struct record_keys *keys, struct span name)
{
    size_t column;
    return find_any_case(keys, name, 0, keys->names.count, &column);
}

static pdist_status add_column(struct record_keys *keys, struct span name, size_t *column)
{
    if (keys->names.count == MAX_COLUMNS)
        return PDIST_OVER_LIMIT;
    return pdist_dictionary_add(&keys->names, name, column) ? PDIST_OK : PDIST_NO_MEMORY;
}

pdist_status pdist_await_key(struct record_keys *keys, struct span name)
{
    size_t column;
    if (keys->awaited_count == 0)
        keys->first_awaited = keys->names.count;
    pdist_status status = add_column(keys, name, &column);
    keys->awaited_count = keys->names.count - keys->first_awaited;
    return status;
}

static pdist_status set_value(struct record_keys *keys, json_object *value)
{
    struct span name = {keys->path.text, keys->path.length};
    size_t column;
    if (!pdist_dictionary_find(&keys->names, name, &column) &&
        !find_any_case(keys, name, keys->first_awaited, keys->awaited_count, &column)) {
        pdist_status status = add_column(keys, name, &column);
        if (status != PDIST_OK)
            return status;
    }
    struct key_state *state = &keys->states[column];
    state->was_seen = true;
    if (value && state->value) {
        state->is_twice |= !json_object_equal(value, state->value);
    } else if (value) {
        state->value = value;
        keys->filled[keys->filled_count++] = column;
    }
    return PDIST_OK;
}

/* The depth is within MAX_JSON_DEPTH. */
// NOLINTNEXTLINE(misc-no-recursion)
static pdist_status spread(struct record_keys *keys, json_object *object)
{
    struct buffer *path = &keys->path;
    size_t prefix = path->length;
    pdist_status status = PDIST_OK;
    for (struct lh_entry *at = first_entry(object); at && status == PDIST_OK;
         at = lh_entry_next(at)) {
        path->length = prefix;
        pdist_append_bytes(path, lh_entry_k(at), strlen(lh_entry_k(at)));
        if (path->failed || path->length > MAX_KEY_BYTES)
            return path->failed ? PDIST_NO_MEMORY : PDIST_OVER_LIMIT;
        if (json_object_is_type(lh_entry_v(at), json_type_object)) {
            pdist_append_bytes(path, ".", 1);
            status = spread(keys, lh_entry_v(at));
        } else {
            status = set_value(keys, lh_entry_v(at));
        }
    }
    return status;
}

pdist_status pdist_spread_record(struct record_keys *keys, json_object *record)
{
    if (!keys->states) {
        keys->states = calloc(MAX_COLUMNS, sizeof *keys->states);
        keys->filled = malloc(MAX_COLUMNS * sizeof *keys->filled);
    }
    if (!keys->states || !keys->filled)
        return PDIST_NO_MEMORY;
    while (keys->filled_count > 0)
        keys->states[keys->filled[--keys->filled_count]] = (struct key_state){.was_seen = true};
    keys->path.length = 0;
    return spread(keys, record);
}

void pdist_record_keys_free(struct record_keys *keys)
{
    pdist_dictionary_free(&keys->names);
    free(keys->states);
    free(keys->filled);
    free(keys->path.text);
}

static bool append_integer(struct buffer *cells, json_object *value)
{
    int64_t number = json_object_get_int64(value);
    if (number < 0)
        pdist_append(cells, "%" PRId64, number);
    else
        pdist_append(cells, "%" PRIu64, json_object_get_uint64(value));
    return number != INT64_MIN && json_object_get_uint64(value) != UINT64_MAX;
}

bool pdist_append_json_cell(struct buffer *cells, json_object *value)
{
    json_type type = json_object_get_type(value);
    if (type == json_type_null)
        return true;
    if (type == json_type_int)
        return append_integer(cells, value);
    /* json-c keeps a fraction's text as its user data, and would only copy it from there. */
    const char *text = type == json_type_double ? json_object_get_userdata(value) : NULL;
    size_t length = text ? strlen(text) : 0;
    if (type == json_type_string) {
        text = json_object_get_string(value);
        length = (size_t)json_object_get_string_len(value);
    } else if (!text) {
        text = json_object_to_json_string_length(value, JSON_C_TO_STRING_NOSLASHESCAPE, &length);
    }
    if (text)
        pdist_append_quoted(cells, (struct span){text, length});
    cells->failed |= !text;
    return true;
}
