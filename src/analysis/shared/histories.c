#include "analysis/shared/histories.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/shared/renaming.h"
#include "base/units.h"

static const char SEPARATORS[] = " _-.()[]";
static const char *const KINDS[] = {[DIMENSION_TIME] = "a time",
                                    [DIMENSION_BYTES] = "a size",
                                    [DIMENSION_BYTE_RATE] = "a byte rate",
                                    [DIMENSION_RATE] = "a rate"};

struct part {
    size_t identity, index;
};

/* Where the run of separators, or of other characters, that ends at `end` begins. */
static size_t back_over(const char *text, size_t end, bool separators)
{
    while (end > 0 && (strchr(SEPARATORS, text[end - 1]) != NULL) == separators)
        end--;
    return end;
}

/* A metric that ends in its unit, in lower case and with the kind of unit in its place. Any other
 * is returned as it is. The text is the series' own, or that of `room`. */
static const char *quantity_of(const struct series *series, struct phrase *room)
{
    const char *metric = series->metric;
    size_t end = back_over(metric, strlen(metric), true), start = back_over(metric, end, false);
    const struct unit *unit = pdist_unit_find(metric + start, end - start);
    double factor;
    if (!unit || !pdist_unit_factor(unit->name, series->unit, &factor) ||
        snprintf(room->text, sizeof room->text, "%.*s (%s)", (int)back_over(metric, start, true),
                 metric, KINDS[unit->dimension]) >= (int)sizeof room->text)
        return metric;
    for (char *c = room->text; *c; c++)
        if (*c >= 'A' && *c <= 'Z')
            *c += 'a' - 'A';
    return room->text;
}

/* A series that has no name of its own is called after its metric. */
static void quantity_key(struct buffer *key, const struct series *series,
                         const struct analysis_options *options)
{
    struct series_facts facts = pdist_facts_of(series);
    struct phrase room;
    facts.metric = quantity_of(series, &room);
    facts.name = pdist_current_name(options, series->name);
    if (strcmp(series->name, series->metric) == 0)
        facts.name = facts.metric;
    pdist_identity_key(key, &facts);
}

/* Whether a file gives the same quantity a second time, in another unit. That is no further build,
 * so it gets a history of its own. */
static bool is_second_spelling(const struct series *earlier, const struct series *series)
{
    return earlier && earlier->file && series->file && strcmp(earlier->file, series->file) == 0 &&
           strcmp(earlier->metric, series->metric) != 0;
}

static bool number_parts(const pdist_data *data, struct histories *histories, struct part *parts)
{
    const struct series **latest = calloc(data->count + 1, sizeof(const struct series *));
    struct dictionary *identities = &histories->identities;
    struct buffer key = {0};
    bool done = latest != NULL;
    for (size_t i = 0; done && i < data->count; i++) {
        const struct series *series = data->series[i];
        size_t *identity = &parts[i].identity;
        parts[i].index = i;
        quantity_key(&key, series, histories->options);
        done = !key.failed &&
               pdist_dictionary_add(identities, (struct span){key.text, key.length}, identity);
        if (done && is_second_spelling(latest[*identity], series))
            done = pdist_number_identity(identities, series, identity);
        if (done)
            latest[*identity] = series;
    }
    free(key.text);
    free(latest);
    return done;
}

static int compare_parts(const void *left, const void *right)
{
    const struct part *a = left, *b = right;
    return a->identity != b->identity ? (a->identity > b->identity) - (a->identity < b->identity)
                                      : (a->index > b->index) - (a->index < b->index);
}

/* Brings the series of each identity together, in order of first appearance. */
static bool group_by_identity(const pdist_data *data, struct histories *histories,
                              struct part *parts, const struct series **series)
{
    if (!number_parts(data, histories, parts))
        return false;
    qsort(parts, data->count, sizeof *parts, compare_parts);
    for (size_t i = 0; i < data->count; i++)
        series[i] = data->series[parts[i].index];
    return true;
}

pdist_status pdist_make_histories(const pdist_data *data, const struct analysis_options *options,
                                  struct histories *histories, struct failure *failure)
{
    struct part *parts = calloc(data->count + 1, sizeof *parts);
    const struct series **series = calloc(data->count + 1, sizeof(const struct series *));
    pdist_status status = PDIST_OK;
    *histories = (struct histories){.options = options};
    bool ready = parts && series && group_by_identity(data, histories, parts, series);
    if (ready)
        histories->at = calloc(histories->identities.count + 1, sizeof *histories->at);
    ready = ready && histories->at;
    for (size_t start = 0, end = 0; ready && status == PDIST_OK && start < data->count;
         start = end) {
        end = start + 1;
        while (end < data->count && parts[end].identity == parts[start].identity)
            end++;
        status = pdist_make_history(series + start, end - start, options,
                                    &histories->at[histories->count++], failure);
    }
    free(parts);
    free(series);
    return ready ? status : pdist_fail_memory(failure);
}

void pdist_histories_free(struct histories *histories)
{
    for (size_t i = 0; i < histories->count; i++) {
        free(histories->at[i].builds);
        free(histories->at[i].tallies);
        pdist_notes_free(&histories->at[i].notes);
    }
    free(histories->at);
    pdist_dictionary_free(&histories->identities);
}

bool pdist_find_history(const struct histories *histories, const struct series *series,
                        size_t *number)
{
    struct buffer key = {0};
    quantity_key(&key, series, histories->options);
    if (key.failed ||
        !pdist_dictionary_find(&histories->identities, (struct span){key.text, key.length}, number))
        *number = histories->count;
    free(key.text);
    return !key.failed;
}
