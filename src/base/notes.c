#include "base/notes.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/phrase.h"
#include "base/text.h"

const char *pdist_note_name(enum note_code code)
{
    static const char *const names[NOTE_CODES] = {
        [NOTE_SANITY] = "sanity",
        [NOTE_NO_SAMPLES] = "no_samples",
        [NOTE_NEGATIVE_TIME] = "negative_time",
        [NOTE_OMISSION] = "omission",
        [NOTE_SLOW_FAILURES] = "slow_failures",
        [NOTE_BEYOND_SAMPLES] = "beyond_samples",
        [NOTE_INTERRUPTED] = "interrupted",
        [NOTE_IMPRECISE] = "imprecise",
        [NOTE_BATCHED] = "batched",
        [NOTE_LONG_OUTPUT] = "long_output",
        [NOTE_CONTROL_GUESSED] = "control_guessed",
        [NOTE_NEAR_OVERHEAD] = "near_overhead",
        [NOTE_UNIT_UNKNOWN] = "unit_unknown",
        [NOTE_SHORT_HISTORY] = "short_history",
        [NOTE_BORROWED_NOISE] = "borrowed_noise",
        [NOTE_SPLIT_SUITE] = "split_suite",
        [NOTE_UNMATCHED] = "unmatched",
        [NOTE_UNKNOWN_PARAMETER] = "unknown_parameter",
        [NOTE_NO_RATIO] = "no_ratio",
        [NOTE_TOO_FEW_SAMPLES] = "too_few_samples",
        [NOTE_CONSTANT] = "constant",
        [NOTE_FAILED_SAMPLES] = "failed_samples",
        [NOTE_DROPPED_LOAD] = "dropped_load",
        [NOTE_FAILURES_UNKNOWN] = "failures_unknown",
        [NOTE_ADDED_TOTALS] = "added_totals",
        [NOTE_RUNNING_TOTALS] = "running_totals",
        [NOTE_REPEATED] = "repeated",
        [NOTE_UNIT_ASSUMED] = "unit_assumed",
        [NOTE_BAD_ROWS] = "bad_rows",
        [NOTE_TRUNCATED_ROW] = "truncated_row",
        [NOTE_TOTALS_ROW] = "totals_row",
        [NOTE_MISSING_VALUES] = "missing_values",
        [NOTE_SKIPPED] = "skipped",
        [NOTE_DIRECTION_ASSUMED] = "direction_assumed",
        [NOTE_NOT_GATED] = "not_gated",
        [NOTE_RESIDUAL_PATTERN] = "residual_pattern",
        [NOTE_FAILING_LOAD] = "failing_load",
        [NOTE_NO_PAUSES] = "no_pauses",
        [NOTE_OVERLAPPING_FILES] = "overlapping_files",
        [NOTE_BRIEF_LOADS] = "brief_loads",
        [NOTE_POOR_FIT] = "poor_fit",
        [NOTE_AMBIGUOUS_GROWTH] = "ambiguous_growth",
        [NOTE_EXTRAPOLATION] = "extrapolation",
        [NOTE_NEGATIVE_OVERHEAD] = "negative_overhead",
        [NOTE_NOT_NORMAL] = "not_normal",
        [NOTE_WARMUP] = "warmup",
        [NOTE_MULTIMODAL] = "multimodal",
        [NOTE_DRIFT] = "drift",
        [NOTE_TAIL_MISFIT] = "tail_misfit",
        [NOTE_COARSE_TIMER] = "coarse_timer",
        [NOTE_OUTLIERS] = "outliers",
        [NOTE_SERIAL_DEPENDENCE] = "serial_dependence",
        [NOTE_WEAK_TEST] = "weak_test",
        [NOTE_OPEN_BUCKET] = "open_bucket",
        [NOTE_WIDE_BUCKETS] = "wide_buckets",
        [NOTE_BUCKETS] = "buckets",
        [NOTE_APPROXIMATE] = "approximate",
        [NOTE_CLOCKS_BACK] = "clocks_back",
        [NOTE_UNORDERED] = "unordered",
        [NOTE_NO_TIMES] = "no_times",
        [NOTE_NO_FIELDS] = "no_fields",
        [NOTE_REORDERED] = "reordered",
        [NOTE_THINNED] = "thinned",
        [NOTE_NO_INTERVAL] = "no_interval",
        [NOTE_SINGLE_RUN] = "single_run",
        [NOTE_AT_BOUNDARY] = "at_boundary",
    };
    return names[code];
}

void pdist_note(struct notes *notes, enum note_code code, const char *format, ...)
{
    struct buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    pdist_append_list(&message, format, arguments);
    va_end(arguments);

    struct note *items =
        message.failed ? NULL : with_room(notes->items, notes->count, sizeof *items);
    if (!items) {
        free(message.text);
        notes->failed = true;
        return;
    }
    pdist_make_printable(message.text);
    size_t at = notes->count++;
    for (; at > 0 && items[at - 1].code > code; at--)
        items[at] = items[at - 1];
    items[at] = (struct note){code, message.text};
    notes->items = items;
}

void pdist_promote_notes(struct notes *notes, enum note_code code, enum note_code rank)
{
    for (size_t i = 0; i < notes->count; i++) {
        struct note note = notes->items[i];
        size_t at = i;
        for (; note.code == code && at > 0 && notes->items[at - 1].code >= rank; at--)
            notes->items[at] = notes->items[at - 1];
        notes->items[at] = note;
    }
}

void pdist_remove_notes(struct notes *notes, enum note_code code)
{
    size_t kept = 0;
    for (size_t i = 0; i < notes->count; i++) {
        if (notes->items[i].code == code)
            free(notes->items[i].message);
        else
            notes->items[kept++] = notes->items[i];
    }
    notes->count = kept;
}

bool pdist_has_note(const struct notes *notes, enum note_code code)
{
    for (size_t i = 0; i < notes->count; i++)
        if (notes->items[i].code == code)
            return true;
    return false;
}

void pdist_notes_add_all(struct notes *notes, const struct notes *more)
{
    notes->failed |= more->failed;
    for (size_t i = 0; i < more->count; i++)
        pdist_note(notes, more->items[i].code, "%s", more->items[i].message);
}

void pdist_notes_free(struct notes *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        free(notes->items[i].message);
    free(notes->items);
    *notes = (struct notes){0};
}

void pdist_note_left_out(struct notes *notes, uint64_t missing, uint64_t failed)
{
    if (missing > 0)
        pdist_note(notes, NOTE_MISSING_VALUES,
                   "Left out %s empty or NA cell%s. If such cells stand for timeouts, the figures "
                   "are too good.",
                   pdist_say_count(missing).text, pdist_plural(missing));
    if (failed > 0)
        pdist_note(notes, NOTE_FAILED_SAMPLES,
                   "Left out %s failed sample%s, since a failure takes a time of its own. "
                   "--keep-failed counts those that have a value.",
                   pdist_say_count(failed).text, pdist_plural(failed));
}

static bool is_repeated(const struct notes *notes, struct note note)
{
    bool is_of_format = note.code == NOTE_FAILURES_UNKNOWN || note.code == NOTE_RUNNING_TOTALS ||
                        note.code == NOTE_UNIT_ASSUMED;
    for (size_t i = 0; is_of_format && i < notes->count; i++)
        if (strcmp(notes->items[i].message, note.message) == 0)
            return true;
    return false;
}

void pdist_copy_other_notes(struct notes *to, const struct notes *from)
{
    for (size_t i = 0; i < from->count; i++)
        if (from->items[i].code != NOTE_MISSING_VALUES &&
            from->items[i].code != NOTE_FAILED_SAMPLES && !is_repeated(to, from->items[i]))
            pdist_note(to, from->items[i].code, "%s", from->items[i].message);
}
