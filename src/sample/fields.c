#include "sample/fields.h"

#include <stdlib.h>

#include "base/array.h"

/* For the memory limit: an empty field with its dictionary's first table. */
enum { BYTES_A_FIELD = 2 << 10 };

static bool is_key(const struct dictionary *dictionary, size_t number, const char *text)
{
    return number < dictionary->count &&
           strcmp(pdist_dictionary_key(dictionary, number).text, text) == 0;
}

/* Sets *field to the one so named, which is added if it is new; or to NULL past the limit. */
static bool find_field(struct fields *fields, const char *name, struct coded_field **field)
{
    size_t known = fields->names.count, number;
    *field = NULL;
    if (!pdist_dictionary_find(&fields->names, span_of(name), &number)) {
        struct coded_field *at = with_room(fields->at, known, sizeof *at);
        if (!at)
            return false;
        fields->at = at;
        if (!pdist_number_text(&fields->names, name, MAX_SERIES_FIELDS, &number))
            return false;
        if (number == known)
            at[number] = (struct coded_field){0};
    }
    if (number != PAST_LIMIT)
        *field = &fields->at[number];
    return true;
}

bool pdist_fields_open(struct fields *fields, const char *name, size_t hint,
                       struct coded_field **field, uint64_t *bytes)
{
    size_t known = fields->names.count;
    *field = is_key(&fields->names, hint, name) ? &fields->at[hint] : NULL;
    if (!*field && !find_field(fields, name, field))
        return false;
    *bytes += fields->names.count > known ? BYTES_A_FIELD + 2 * strlen(name) : 0;
    fields->has_more |= !*field;
    if (*field && (*field)->is_dropped)
        *field = NULL;
    return true;
}

bool pdist_fields_set(struct fields *fields, size_t index, const char *name, size_t hint,
                      const char *text, uint64_t *bytes)
{
    struct coded_field *field;
    if (!pdist_fields_open(fields, name, hint, &field, bytes))
        return false;
    if (!field || !*text)
        return true;
    /* Most fields say what they said of the sample before, which spares the hashing. */
    field_code code = field->length > 0 ? field->codes[field->length - 1] : NO_TEXT;
    const char *before = pdist_field_text(field, code);
    if ((!before || strcmp(before, text) != 0) &&
        !pdist_field_code_text(field, text, false, &code, bytes))
        return false;
    if (field->is_dropped)
        return true;
    if (!pdist_field_extend(field, index + 1, bytes))
        return false;
    field->codes[index] = code;
    return true;
}

bool pdist_fields_prepare_pooling(struct fields *into, struct fields *more, size_t length)
{
    for (size_t i = 0; i < more->names.count; i++) {
        struct coded_field *field;
        if (!find_field(into, pdist_dictionary_key(&more->names, i).text, &field))
            return false;
        more->has_more |= !field;
        if (field && !pdist_field_prepare_pooling(field, &more->at[i], length))
            return false;
    }
    return true;
}

void pdist_fields_pool(struct fields *into, const struct fields *more, size_t length)
{
    into->has_more |= more->has_more;
    for (size_t i = 0, number; i < more->names.count; i++)
        if (pdist_dictionary_find(&into->names, pdist_dictionary_key(&more->names, i), &number))
            pdist_field_pool(&into->at[number], &more->at[i], length);
}

void pdist_fields_free(struct fields *fields)
{
    for (size_t i = 0; i < fields->names.count; i++)
        pdist_field_drop(&fields->at[i]);
    free(fields->at);
    pdist_dictionary_free(&fields->names);
    *fields = (struct fields){0};
}
