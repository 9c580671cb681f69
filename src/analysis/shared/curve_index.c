#include "analysis/shared/curve_index.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/units.h"

/* What a size's suffix multiplies it by, as in "4kB", "1MiB" or "10k"; or NaN. */
static double multiplier_of(struct span suffix)
{
    const struct unit *unit = pdist_unit_find(suffix.text, suffix.length);
    if (unit && unit->dimension == DIMENSION_BYTES)
        return unit->size;
    if (suffix.length != 1)
        return suffix.length == 0 ? 1 : NAN;
    return strchr("kK", *suffix.text) ? 1e3 : *suffix.text == 'M' ? 1e6 : NAN;
}

/* NaN unless all of `text`, which a NUL ends somewhere, is a size. */
static double size_in(struct span text)
{
    char *end;
    double value = strtod(text.text, &end);
    if (end >= span_end(text)) /* past it where a name goes on with an exponent, as in "1e6" */
        return text.length > 0 ? value : NAN;
    return end > text.text ? value * multiplier_of(span_between(end, span_end(text))) : NAN;
}

double pdist_axis_value(const struct series *series, const char *axis)
{
    const char *text = pdist_parameter_of(series, axis);
    double value = text ? size_in(span_of(text)) : NAN;
    return fabs(value) <= LARGEST_SIZE ? value : NAN;
}

/* ---- Names, which often hold the parameter's value ---- */

/* Go ends a name with -GOMAXPROCS, but not where that is 1. */
static struct span name_of(const struct series *series, const struct curves *curves)
{
    const char *dash = strrchr(series->name, '-'),
               *processors = pdist_parameter_of(series, "gomaxprocs");
    bool varied = strcasecmp(curves->axes[0], "gomaxprocs") == 0 ||
                  strcasecmp(curves->axes[curves->axis_count - 1], "gomaxprocs") == 0;
    return varied && dash && processors && strcmp(dash + 1, processors) == 0
               ? span_between(series->name, dash)
               : span_of(series->name);
}

/* Takes a size, or else one byte. */
static struct span take_token(struct span *text)
{
    size_t length = 1;
    while (
        is_digit(text->text[0]) && length < text->length &&
        (is_digit(text->text[length]) || (text->text[length] == '.' && length + 1 < text->length &&
                                          is_digit(text->text[length + 1]))))
        length++;
    struct span suffix = {text->text + length, 0};
    while (is_digit(text->text[0]) && span_end(suffix) < span_end(*text) &&
           isalpha((unsigned char)*span_end(suffix)))
        suffix.length++;
    struct span token = {text->text, length + (isnan(multiplier_of(suffix)) ? 0 : suffix.length)};
    *text = span_between(span_end(token), span_end(*text));
    return token;
}

/* The axis whose values two tokens are, in their own series; or NULL. */
static const char *axis_of(const struct curves *curves, const struct series *a, struct span in_a,
                           const struct series *b, struct span in_b)
{
    for (size_t i = 0; i < curves->axis_count; i++)
        if (is_digit(*in_a.text) && size_in(in_a) == pdist_axis_value(a, curves->axes[i]) &&
            size_in(in_b) == pdist_axis_value(b, curves->axes[i]))
            return curves->axes[i];
    return NULL;
}

/* Whether two names, which are alike but for their numbers, differ only by the axes. `pattern`, if
 * given, gets the name with {axis} wherever they do. */
static bool differ_only_by_axes(const struct curves *curves, const struct series *a,
                                const struct series *b, struct buffer *pattern)
{
    for (struct span x = name_of(a, curves), y = name_of(b, curves);
         x.length > 0 && y.length > 0;) {
        struct span in_a = take_token(&x), in_b = take_token(&y);
        const char *axis = is_same_word(in_a, in_b) ? NULL : axis_of(curves, a, in_a, b, in_b);
        if (!axis && !is_same_word(in_a, in_b))
            return false;
        if (pattern && axis)
            pdist_append(pattern, "{%s}", axis);
        else if (pattern)
            pdist_append_bytes(pattern, in_a.text, in_a.length);
    }
    return true;
}

/* The series' facts without the axes. `kept` has room for all its parameters. */
static struct series_facts shared_facts(const struct series *series, const struct curves *curves,
                                        struct parameter *kept)
{
    struct series_facts facts = pdist_facts_of(series);
    facts.parameters = kept;
    facts.parameter_count = 0;
    for (const struct parameter *p = series->parameters;
         p < series->parameters + series->parameter_count; p++)
        if (strcasecmp(p->name, curves->axes[0]) != 0 &&
            strcasecmp(p->name, curves->axes[curves->axis_count - 1]) != 0)
            kept[facts.parameter_count++] = *p;
    return facts;
}

struct series *pdist_curve_identity(const struct curves *curves, const struct curve *curve)
{
    struct buffer name = {0};
    pdist_append_bytes(&name, "", 0);
    differ_only_by_axes(curves, curve->members[0].series, curve->members[curve->count - 1].series,
                        &name);
    struct parameter kept[MAX_SERIES_PARAMETERS];
    struct series_facts facts = shared_facts(curve->first, curves, kept);
    facts.name = name.text;
    struct series *identity = name.failed ? NULL : pdist_series_new(&facts, NULL);
    free(name.text);
    return identity;
}

/* ---- The index ---- */

/* A list of curves, latest first. Places in `listed` count from 1, and 0 ends a list. */
struct curve_list {
    size_t head, length;
};

struct listed_curve {
    size_t curve, next;
};

enum { HASH_BASE = 131 }; /* a prime above ASCII; a collision only makes a list longer */

struct list_key {
    size_t kind, place; /* of the number among the name's tokens, from 1; 0 for the whole kind */
    uint64_t word;      /* a hash of the number as it is written, in any letter case */
};

static struct span span_of_key(const struct list_key *key)
{
    return (struct span){(const char *)key, sizeof *key};
}

static bool number_kind(struct curve_index *index, const struct series *series,
                        const struct curves *curves, size_t *kind)
{
    index->name.length = 0;
    pdist_append_bytes(&index->name, "", 0);
    for (struct span rest = name_of(series, curves); rest.length > 0;) {
        struct span token = take_token(&rest);
        pdist_append_bytes(&index->name, is_digit(*token.text) ? "0" : token.text, 1);
    }
    struct parameter kept[MAX_SERIES_PARAMETERS];
    struct series_facts facts = shared_facts(series, curves, kept);
    facts.name = index->name.text;
    if (!index->name.failed)
        pdist_identity_key(&index->key, &facts);
    return !index->name.failed && !index->key.failed &&
           pdist_dictionary_add(&index->kinds, (struct span){index->key.text, index->key.length},
                                kind);
}

/* Moves the key on to the next number in the rest of a name, and returns that; or an empty span. */
static struct span take_number(struct span *rest, struct list_key *key)
{
    while (rest->length > 0) {
        struct span token = take_token(rest);
        key->place++;
        if (is_digit(*token.text)) {
            key->word = 0;
            for (size_t i = 0; i < token.length; i++)
                key->word = key->word * HASH_BASE + (uint64_t)tolower((unsigned char)token.text[i]);
            return token;
        }
    }
    return *rest;
}

static struct curve_list list_under(const struct curve_index *index, const struct list_key *key)
{
    size_t number;
    return index->lists && pdist_dictionary_find(&index->list_keys, span_of_key(key), &number)
               ? index->lists[number]
               : (struct curve_list){0};
}

static bool list_curve(struct curve_index *index, const struct list_key *key, size_t curve)
{
    size_t known = index->list_keys.count, number;
    struct curve_list *lists = with_room(index->lists, known, sizeof *lists);
    index->lists = lists ? lists : index->lists;
    struct listed_curve *listed = with_room(index->listed, index->listed_count, sizeof *listed);
    index->listed = listed ? listed : index->listed;
    if (!lists || !listed)
        return false;
    lists[known] = (struct curve_list){0};
    if (!pdist_dictionary_add(&index->list_keys, span_of_key(key), &number))
        return false;
    listed[index->listed_count++] = (struct listed_curve){curve, lists[number].head};
    lists[number] = (struct curve_list){index->listed_count, lists[number].length + 1};
    return true;
}

static struct curve_list shortest_list(const struct curve_index *index, const struct series *series,
                                       const struct curves *curves, size_t kind)
{
    struct list_key key = {.kind = kind};
    struct curve_list shortest = list_under(index, &key);
    struct span rest = name_of(series, curves), number;
    while ((number = take_number(&rest, &key)).length > 0) {
        struct curve_list list = list_under(index, &key);
        if (list.length < shortest.length && !axis_of(curves, series, number, series, number))
            shortest = list;
    }
    return shortest;
}

struct curve *pdist_find_curve(struct curve_index *index, const struct series *series,
                               struct curves *curves)
{
    struct list_key key = {0};
    if (!number_kind(index, series, curves, &key.kind))
        return NULL;
    for (size_t at = shortest_list(index, series, curves, key.kind).head; at > 0;
         at = index->listed[at - 1].next) {
        struct curve *curve = &curves->items[index->listed[at - 1].curve];
        if (differ_only_by_axes(curves, curve->first, series, NULL))
            return curve;
    }
    struct span rest = name_of(series, curves);
    do {
        if (!list_curve(index, &key, curves->count))
            return NULL;
    } while (take_number(&rest, &key).length > 0);
    curves->items[curves->count] = (struct curve){.first = series};
    return &curves->items[curves->count++];
}

void pdist_curve_index_free(struct curve_index *index)
{
    pdist_dictionary_free(&index->kinds);
    pdist_dictionary_free(&index->list_keys);
    free(index->lists);
    free(index->listed);
    free(index->name.text);
    free(index->key.text);
}
