/* Order, runs, times and fields: each of them, or the reason why not. */
#include <stdlib.h>

#include "sample/evidence.h"
#include "sample/run_cursors.h"

const char *pdist_say_lack(enum lack lack)
{
    static const char *const words[LACKS] = {
        [LACKS_NOTHING] = "",
        [LACK_SORTED] = "The values are sorted, so their order is lost. Save them in the order "
                        "measured.",
        [LACK_COUNTED] = "A histogram does not keep the order of its samples. Save each sample, in "
                         "the order measured.",
        [LACK_SKETCHED] = "A sketch keeps no order, runs, times or fields. Give the samples "
                          "themselves, and leave out --stream.",
        [LACK_ONE_RUN] = "The samples are of one run. Name a column of runs with --run, or give a "
                         "file for each run with --pool.",
        [LACK_NO_TIMES] = "No times were read. Record when each sample was taken, and name that "
                          "column with --time.",
        [LACK_SOME_TIMES] = "Only some of the samples have a time. Record one for each, in every "
                            "input.",
        [LACK_NO_FIELDS] = "The samples have no other columns or tags. Record beside each what may "
                           "matter, such as its path, thread or size.",
        [LACK_FIELD_DROPPED] = "The field has too many distinct values to keep. Record a coarser "
                               "one, such as a path without its identifiers.",
        [LACK_NO_DURATIONS] = "No failed attempt says how long it took. Give a log that has a row "
                              "for each attempt.",
        [LACK_MEMORY] = "Memory ran out. Choose fewer samples with --match or --where.",
    };
    return words[lack];
}

enum lack pdist_ask_order(const struct evidence *evidence)
{
    if (evidence->ordered)
        return LACKS_NOTHING;
    return evidence->kind == EVIDENCE_VALUES   ? LACK_SORTED
           : evidence->kind == EVIDENCE_SKETCH ? LACK_SKETCHED
                                               : LACK_COUNTED;
}

enum lack pdist_ask_runs(const struct evidence *evidence)
{
    if (evidence->run_count > 1)
        return LACKS_NOTHING;
    return evidence->kind == EVIDENCE_SKETCH ? LACK_SKETCHED : LACK_ONE_RUN;
}

bool pdist_keeps_places(const struct evidence *evidence)
{
    const struct series *series = evidence->series;
    return evidence->kind == EVIDENCE_VALUES && !series->unordered && series->failed == 0 &&
           series->missing == 0;
}

/* Arranges the first `length` items that go with the series' values as the evidence has arranged
 * those. Any others are zero. NULL if memory ran out. */
static void *align(const struct evidence *evidence, const void *items, size_t length, size_t size)
{
    const struct series *series = evidence->series;
    if (runs_with_values(series) == 1 && evidence->run_count == 1) {
        size_t warmup = evidence->run_skips ? evidence->run_skips[0] : 0;
        char *copy = calloc(evidence->length + 1, size);
        if (copy && length > warmup)
            memcpy(copy, (const char *)items + warmup * size, (length - warmup) * size);
        return copy;
    }
    struct run_cursor *cursors = pdist_run_cursors(evidence);
    char *aligned = cursors ? calloc(evidence->length + 1, size) : NULL;
    for (size_t i = 0; aligned && i < length; i++) {
        size_t place = pass_value(&cursors[run_of(series, i)]);
        if (place != IN_WARMUP)
            memcpy(aligned + place * size, (const char *)items + i * size, size);
    }
    free(cursors);
    return aligned;
}

enum lack pdist_ask_most_times(const struct evidence *evidence, size_t most_untimed, double **times,
                               size_t *untimed)
{
    const struct series *series = evidence->series;
    *times = NULL;
    *untimed = 0;
    if (evidence->kind == EVIDENCE_SKETCH)
        return LACK_SKETCHED;
    if (!series->times)
        return LACK_NO_TIMES;
    double *aligned = align(evidence, series->times, series->length, sizeof *aligned);
    if (!aligned)
        return LACK_MEMORY;
    size_t first = 0;
    while (first < evidence->length && isnan(aligned[first]))
        first++;
    for (size_t i = 0; first < evidence->length && i < evidence->length; i++)
        if (isnan(aligned[i])) {
            aligned[i] = aligned[i < first ? first : i - 1];
            ++*untimed;
        }
    if ((first > 0 && first == evidence->length) || *untimed > most_untimed) {
        free(aligned);
        return *untimed > 0 ? LACK_SOME_TIMES : LACK_NO_TIMES;
    }
    *times = aligned;
    return LACKS_NOTHING;
}

enum lack pdist_ask_times(const struct evidence *evidence, double **times)
{
    size_t untimed;
    return pdist_ask_most_times(evidence, 0, times, &untimed);
}

enum lack pdist_ask_fields(const struct evidence *evidence, const struct fields **fields)
{
    enum lack lack = evidence->kind == EVIDENCE_SKETCH           ? LACK_SKETCHED
                     : evidence->series->fields.names.count == 0 ? LACK_NO_FIELDS
                                                                 : LACKS_NOTHING;
    *fields = lack == LACKS_NOTHING ? &evidence->series->fields : NULL;
    return lack;
}

enum lack pdist_ask_field(const struct evidence *evidence, size_t field, field_code **codes)
{
    const struct coded_field *wanted = &evidence->series->fields.at[field];
    *codes = NULL;
    if (wanted->is_dropped)
        return LACK_FIELD_DROPPED;
    *codes = align(evidence, wanted->codes, wanted->length, sizeof **codes);
    return *codes ? LACKS_NOTHING : LACK_MEMORY;
}

enum lack pdist_ask_field_at(const struct evidence *evidence, size_t field, const size_t *places,
                             size_t count, field_code *codes)
{
    const struct coded_field *wanted = &evidence->series->fields.at[field];
    if (!wanted->is_dropped && !evidence->series->runs) {
        for (size_t i = 0, skipped = evidence->series->length - evidence->length; i < count; i++)
            codes[i] =
                skipped + places[i] < wanted->length ? wanted->codes[skipped + places[i]] : NO_TEXT;
        return LACKS_NOTHING;
    }
    field_code *all;
    enum lack lack = pdist_ask_field(evidence, field, &all);
    for (size_t i = 0; all && i < count; i++)
        codes[i] = all[places[i]];
    free(all);
    return lack;
}
