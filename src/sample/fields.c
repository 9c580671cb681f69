#include "sample/fields.h"

#include <stdlib.h>

#include "base/array.h"

/* For the memory limit: an empty field with its dictionary's first table, and what a text takes
 * besides its bytes. Arrays that double are counted at twice their contents. */
enum {
    BYTES_A_FIELD = 2 << 10,
    BYTES_A_TEXT = 2 * (sizeof(struct dictionary_entry) + 2 * sizeof(uint32_t)),
};

#define PAST_LIMIT SIZE_MAX

static bool is_key(const struct dictionary *dictionary, size_t number, const char *text)
{
    return number < dictionary->count &&
           strcmp(pdist_dictionary_key(dictionary, number).text, text) == 0;
}

/* Numbers a text, which is made printable if it is not UTF-8. A new one gets PAST_LIMIT where the
 * dictionary has `most` already, or has no room for its bytes. */
static bool number_text(struct dictionary *dictionary, const char *text, size_t most,
                        size_t *number)
{
    if (pdist_dictionary_find(dictionary, span_of(text), number))
        return true;
    char *mended = NULL;
    if (!pdist_is_utf8(text)) {
        text = mended = strdup(text);
        if (!mended)
            return false;
        pdist_make_printable(mended);
    }
    struct span key = span_of(text);
    bool done = true;
    if (dictionary->count < most && dictionary->keys.length + key.length < MAX_FIELD_BYTES)
        done = pdist_dictionary_add(dictionary, key, number);
    else if (!pdist_dictionary_find(dictionary, key, number))
        *number = PAST_LIMIT;
    free(mended);
    return done;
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
        if (!number_text(&fields->names, name, MAX_SERIES_FIELDS, &number))
            return false;
        if (number == known)
            at[number] = (struct coded_field){0};
    }
    if (number != PAST_LIMIT)
        *field = &fields->at[number];
    return true;
}

static bool reserve_codes(struct coded_field *field, size_t length)
{
    if (length <= field->capacity)
        return true;
    size_t capacity = max_size(2 * field->capacity, length);
    field_code *codes = reallocarray(field->codes, capacity, sizeof *codes);
    if (!codes)
        return false;
    field->codes = codes;
    field->capacity = capacity;
    return true;
}

static void pad_codes(struct coded_field *field, size_t length)
{
    while (field->length < length)
        field->codes[field->length++] = NO_TEXT;
}

static void drop(struct coded_field *field)
{
    pdist_dictionary_free(&field->texts);
    free(field->codes);
    *field = (struct coded_field){.is_dropped = true};
}

static bool set_text(struct coded_field *field, size_t index, const char *text, uint64_t *bytes)
{
    /* Most fields say what they said of the sample before, which spares the hashing. */
    size_t known = field->texts.count,
           number = field->length > 0 ? field->codes[field->length - 1] - 1U : PAST_LIMIT;
    if (!is_key(&field->texts, number, text) &&
        !number_text(&field->texts, text, MAX_FIELD_TEXTS, &number))
        return false;
    if (number == PAST_LIMIT) {
        drop(field);
        return true;
    }
    if (!reserve_codes(field, index + 1))
        return false;
    *bytes += (index + 1 - field->length) * sizeof(field_code) +
              (number == known ? BYTES_A_TEXT + 2 * strlen(text) : 0);
    pad_codes(field, index + 1);
    field->codes[index] = (field_code)(number + 1);
    return true;
}

bool pdist_fields_set(struct fields *fields, size_t index, const char *name, size_t hint,
                      const char *text, uint64_t *bytes)
{
    size_t known = fields->names.count;
    struct coded_field *field = is_key(&fields->names, hint, name) ? &fields->at[hint] : NULL;
    if (!field && !find_field(fields, name, &field))
        return false;
    *bytes += fields->names.count > known ? BYTES_A_FIELD + 2 * strlen(name) : 0;
    fields->has_more |= !field;
    return !field || field->is_dropped || !*text || set_text(field, index, text, bytes);
}

/* Gives `more` the codes that its texts have in `into`, or drops it if they do not fit there. */
static bool recode(struct coded_field *into, struct coded_field *more)
{
    field_code *codes = calloc(more->texts.count + 1, sizeof *codes);
    bool done = codes != NULL;
    size_t number = 0;
    for (size_t i = 0; done && number != PAST_LIMIT && i < more->texts.count; i++) {
        done = number_text(&into->texts, pdist_dictionary_key(&more->texts, i).text,
                           MAX_FIELD_TEXTS, &number);
        codes[i + 1] = (field_code)(number + 1);
    }
    for (size_t i = 0; done && i < more->length; i++)
        more->codes[i] = codes[more->codes[i]];
    if (number == PAST_LIMIT)
        drop(more);
    free(codes);
    return done;
}

bool pdist_fields_prepare_pooling(struct fields *into, struct fields *more, size_t length)
{
    for (size_t i = 0; i < more->names.count; i++) {
        struct coded_field *field;
        if (!find_field(into, pdist_dictionary_key(&more->names, i).text, &field))
            return false;
        more->has_more |= !field;
        if (field && !field->is_dropped &&
            !(recode(field, &more->at[i]) && reserve_codes(field, length + more->at[i].length)))
            return false;
    }
    return true;
}

void pdist_fields_pool(struct fields *into, const struct fields *more, size_t length)
{
    into->has_more |= more->has_more;
    for (size_t i = 0, number; i < more->names.count; i++) {
        if (!pdist_dictionary_find(&into->names, pdist_dictionary_key(&more->names, i), &number))
            continue;
        struct coded_field *field = &into->at[number];
        if (field->is_dropped || more->at[i].is_dropped) {
            drop(field);
            continue;
        }
        pad_codes(field, length);
        for (size_t j = 0; j < more->at[i].length; j++)
            field->codes[field->length++] = more->at[i].codes[j];
    }
}

void pdist_fields_free(struct fields *fields)
{
    for (size_t i = 0; i < fields->names.count; i++)
        drop(&fields->at[i]);
    free(fields->at);
    pdist_dictionary_free(&fields->names);
    *fields = (struct fields){0};
}
