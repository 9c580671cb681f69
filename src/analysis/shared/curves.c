#include "analysis/shared/curves.h"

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

/* NaN where the series lacks the parameter, or it is no number. */
static double number_of(const struct series *series, const char *axis)
{
    const char *text = pdist_parameter_of(series, axis);
    double value = text ? size_in(span_of(text)) : NAN;
    return fabs(value) <= LARGEST_SIZE ? value : NAN;
}

static bool varies(const pdist_data *data, const struct series *example, const char *axis)
{
    for (size_t i = 0; i < data->count; i++)
        if (fabs(number_of(data->series[i], axis) - number_of(example, axis)) > 0)
            return true;
    return false;
}

/* Lists the numeric parameters that vary, and points *last at the last of them. Returns how many.
 */
static size_t list_candidates(const pdist_data *data, struct buffer *list, const char **last)
{
    struct dictionary seen = {0};
    size_t count = 0, number;
    for (size_t i = 0; i < data->count && !list->failed && seen.count < MAX_LIST_ITEMS; i++) {
        for (size_t k = 0; k < data->series[i]->parameter_count; k++) {
            const char *name = data->series[i]->parameters[k].name;
            size_t known = seen.count;
            list->failed |= !pdist_dictionary_add(&seen, span_of(name), &number);
            if (seen.count > known && varies(data, data->series[i], name)) {
                pdist_append(list, "%s%s", count++ ? ", " : "", name);
                *last = name;
            }
        }
    }
    pdist_dictionary_free(&seen);
    return count;
}

static bool has_axes(const struct series *series, const struct curves *curves)
{
    return !isnan(number_of(series, curves->axes[0])) &&
           !isnan(number_of(series, curves->axes[curves->axis_count - 1]));
}

static pdist_status choose_axes(const pdist_data *data, const struct curve_options *options,
                                size_t most_axes, struct curves *curves, struct failure *failure)
{
    if (options->param.count > most_axes)
        return pdist_fail(failure, PDIST_BAD_ARGUMENT,
                          "give --param at most %s; narrow the rest with --where",
                          most_axes == 1 ? "once" : "twice");
    for (; curves->axis_count < options->param.count; curves->axis_count++)
        curves->axes[curves->axis_count] = options->param.at[curves->axis_count];
    for (size_t i = 0; i < data->count && curves->axis_count > 0; i++)
        if (has_axes(data->series[i], curves))
            return PDIST_OK;

    struct buffer list = {0};
    const char *only = NULL;
    pdist_status status = PDIST_OK;
    if (list_candidates(data, &list, &only) == 1 && curves->axis_count == 0)
        curves->axes[curves->axis_count++] = only;
    else
        status = pdist_fail(failure, PDIST_BAD_ARGUMENT, "%s; %s%s",
                            curves->axis_count ? "no series has a number for each --param"
                                               : "say with --param what varies",
                            list.text ? "choose from " : "name a column or parameter of numbers",
                            list.text ? list.text : "");
    free(list.text);
    return list.failed ? pdist_fail_memory(failure) : status;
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
        if (is_digit(*in_a.text) && size_in(in_a) == number_of(a, curves->axes[i]) &&
            size_in(in_b) == number_of(b, curves->axes[i]))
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

/* ---- Gathering ---- */

struct gathering {
    struct dictionary kinds; /* identities without the axes and with no numbers in the name */
    size_t *latest;          /* for each kind, its latest curve's number plus 1 */
    struct buffer name, key;
};

static struct curve *find_curve(struct gathering *g, const struct series *series,
                                struct curves *curves)
{
    g->name.length = 0;
    pdist_append_bytes(&g->name, "", 0);
    for (struct span rest = name_of(series, curves); rest.length > 0;) {
        struct span token = take_token(&rest);
        pdist_append_bytes(&g->name, is_digit(*token.text) ? "0" : token.text, 1);
    }
    struct parameter kept[MAX_SERIES_PARAMETERS];
    struct series_facts facts = shared_facts(series, curves, kept);
    facts.name = g->name.text;
    size_t kind;
    if (!g->name.failed)
        pdist_identity_key(&g->key, &facts);
    if (g->name.failed || g->key.failed ||
        !pdist_dictionary_add(&g->kinds, (struct span){g->key.text, g->key.length}, &kind))
        return NULL;
    for (size_t at = g->latest[kind]; at > 0; at = curves->items[at - 1].next_alike)
        if (differ_only_by_axes(curves, curves->items[at - 1].first, series, NULL))
            return &curves->items[at - 1];
    curves->items[curves->count] = (struct curve){.first = series, .next_alike = g->latest[kind]};
    g->latest[kind] = ++curves->count;
    return &curves->items[curves->count - 1];
}

static pdist_status add_member(struct curve *curve, const struct series *series,
                               const struct curves *curves, struct failure *failure)
{
    struct member member = {series,
                            {number_of(series, curves->axes[0]),
                             number_of(series, curves->axes[curves->axis_count - 1])},
                            1};
    if (!pdist_unit_factor(series->unit, curve->first->unit, &member.factor))
        return pdist_fail(
            failure, PDIST_BAD_INPUT,
            "'%.100s' and '%.100s' are in unlike units; give a curve's points one unit",
            curve->first->name, series->name);
    if (curve->count == MAX_CURVE_POINTS)
        return pdist_fail(failure, PDIST_OVER_LIMIT,
                          "'%.100s' has more than %d values of --param; round them", series->name,
                          MAX_CURVE_POINTS);
    struct member *members = with_room(curve->members, curve->count, sizeof *members);
    if (!members)
        return pdist_fail_memory(failure);
    curve->members = members;
    curve->members[curve->count++] = member;
    return PDIST_OK;
}

static int compare_members(const void *left, const void *right)
{
    const double *a = ((const struct member *)left)->x, *b = ((const struct member *)right)->x;
    size_t axis = a[0] == b[0];
    return (a[axis] > b[axis]) - (a[axis] < b[axis]);
}

/* Puts the members in order, and works out what they share. False if memory ran out. */
static bool finish_curve(struct curves *curves, struct curve *curve)
{
    qsort(curve->members, curve->count, sizeof *curve->members, compare_members);
    struct buffer name = {0};
    pdist_append_bytes(&name, "", 0);
    differ_only_by_axes(curves, curve->members[0].series, curve->members[curve->count - 1].series,
                        &name);
    struct parameter kept[MAX_SERIES_PARAMETERS];
    struct series_facts facts = shared_facts(curve->first, curves, kept);
    facts.name = name.text;
    curve->identity = name.failed ? NULL : pdist_series_new(&facts, NULL);
    free(name.text);
    if (curve->identity)
        pdist_labels_add(&curves->labels, pdist_facts_of(curve->identity));
    return curve->identity != NULL;
}

pdist_status pdist_gather_curves(const pdist_data *data, const struct curve_options *options,
                                 size_t most_axes, struct curves *curves, struct failure *failure)
{
    pdist_status status = choose_axes(data, options, most_axes, curves, failure);
    if (status != PDIST_OK)
        return status;
    struct gathering g = {.latest = calloc(data->count + 1, sizeof(size_t))};
    curves->items = reallocarray(NULL, data->count + 1, sizeof *curves->items);
    status = g.latest && curves->items ? PDIST_OK : pdist_fail_memory(failure);
    const struct series *stray = NULL;
    uint64_t strays = 0;
    for (size_t i = 0; i < data->count && status == PDIST_OK; i++) {
        if (!has_axes(data->series[i], curves)) {
            stray = strays++ ? stray : data->series[i];
            continue;
        }
        struct curve *curve = find_curve(&g, data->series[i], curves);
        status = curve ? add_member(curve, data->series[i], curves, failure)
                       : pdist_fail_memory(failure);
    }
    for (size_t i = 0; status == PDIST_OK && i < curves->count && curves->items[i].members; i++)
        status = finish_curve(curves, &curves->items[i]) ? PDIST_OK : pdist_fail_memory(failure);
    if (stray)
        pdist_note(&curves->notes, NOTE_UNMATCHED,
                   "Left out %s series without a number for %s, such as %s.",
                   pdist_say_count(strays).text, curves->axes[0], stray->name);
    pdist_dictionary_free(&g.kinds);
    free(g.latest);
    free(g.name.text);
    free(g.key.text);
    return status;
}

void pdist_curves_free(struct curves *curves)
{
    for (size_t i = 0; i < curves->count; i++) {
        free(curves->items[i].members);
        pdist_series_free(curves->items[i].identity);
    }
    free(curves->items);
    pdist_labels_free(&curves->labels);
    pdist_notes_free(&curves->notes);
}

void pdist_note_curve(const struct curve *curve, struct notes *notes)
{
    uint64_t missing = 0, failed = 0;
    for (const struct member *m = curve->members; m < curve->members + curve->count; m++) {
        missing += m->series->missing;
        failed += m->series->failed;
        pdist_copy_other_notes(notes, &m->series->notes);
    }
    pdist_note_left_out(notes, missing, failed);
}
