#include "analysis/shared/history.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "analysis/shared/blind_spots.h"
#include "analysis/shared/reduction.h"
#include "analysis/shared/renaming.h"
#include "base/array.h"
#include "base/units.h"
#include "sample/parts.h"
#include "sample/series_meaning.h"

static const double SECONDS_A_DAY = 86400;

struct phrase pdist_say_build_time(double time)
{
    struct phrase phrase = pdist_say_exactly(time);
    struct tm date;
    if (pdist_is_date(time))
        strftime(phrase.text, sizeof phrase.text,
                 fmod(time, SECONDS_A_DAY) == 0 ? "%Y-%m-%d" : "%Y-%m-%dT%H:%M:%SZ",
                 gmtime_r(&(time_t){(time_t)time}, &date));
    return phrase;
}

/* Until they are in order, the history's builds include those without a valid sample, whose value
 * is NaN. */
struct making {
    const struct analysis_options *options;
    struct history *history;
    struct failure *failure;
    const struct series *part; /* the one at hand */
    double factor;             /* from its unit to that of the first */
    size_t valid, dated;
    struct caveats caveats;
    bool minds_negatives;
    uint64_t negatives;
    double least;
};

/* Counts a build's negative times. A few of them hardly move a percentile, so the build rests on
 * them only if its value is negative or a mean. False if memory ran out. */
static bool look_for_negative_times(struct making *m, const struct series *samples,
                                    struct build *build)
{
    bool any = false;
    for (size_t i = 0; m->minds_negatives && i < samples->length; i++)
        any |= samples->values[i] < 0;
    if (!any)
        return true;
    struct evidence evidence = {0};
    bool done = pdist_evidence_open(&evidence, samples, NULL, NULL, 1);
    if (done) {
        m->negatives += pdist_count_below(&evidence.sorted, 0);
        m->least = lesser(m->least, evidence.sorted.values[0] * m->factor);
        build->rests_on_negative_times =
            build->value < 0 || m->options->stat.kind != STATISTIC_QUANTILE;
    }
    pdist_evidence_free(&evidence);
    return done;
}

static pdist_status add_build(void *making, const struct series *samples,
                              struct attempt_tally tally, double time, const char *label)
{
    struct making *m = making;
    struct history *h = m->history;
    if (m->valid == MAX_HISTORY && samples->length > 0)
        return pdist_fail(m->failure, PDIST_OVER_LIMIT,
                          "'%.100s' has more than %s builds; if its rows are samples, name each "
                          "one's build with --run",
                          h->first->name, pdist_say_count(MAX_HISTORY).text);
    struct build *builds = with_room(h->builds, h->count, sizeof *builds);
    if (!builds)
        return pdist_fail_memory(m->failure);
    h->builds = builds;
    /* A build of one value has no warm-up to skip. */
    bool is_one_value = samples->length == 1 && pdist_kind_of(samples) != EVIDENCE_BUCKETS;
    struct reduction r = {is_one_value ? samples->values[0] : NAN, is_one_value};
    if (!is_one_value && samples->length > 0 &&
        !pdist_reduce(samples, m->options->stat, m->options, &r, &m->caveats))
        return pdist_fail_memory(m->failure);

    struct build *build = &builds[h->count];
    *build = (struct build){r.n > 0 ? r.value * m->factor : NAN,
                            time,
                            label,
                            h->count,
                            .runs = runs_with_values(samples),
                            .source = m->part,
                            .tally = tally};
    h->count++;
    if (r.n > 0)
        m->valid++;
    if (r.n > 0 && !isnan(time))
        m->dated++;
    return look_for_negative_times(m, samples, build) ? PDIST_OK : pdist_fail_memory(m->failure);
}

static pdist_status add_part(struct making *m, const struct series *series, bool alone)
{
    const struct series *first = m->history->first;
    m->part = series;
    if (!pdist_unit_factor(series->unit, first->unit, &m->factor))
        return pdist_fail(m->failure, PDIST_BAD_INPUT,
                          "%s: '%.100s' is not in the kind of unit that it was in before; keep a "
                          "history to one quantity",
                          series->file ? series->file : "values", series->name);
    if (m->options->in_order) {
        const char *slash = series->file ? strrchr(series->file, '/') : NULL;
        return add_build(m, series, pdist_tally_attempts(series), NAN,
                         slash ? slash + 1 : series->file);
    }
    /* A perflog keeps its builds even beside other inputs. A sketch has no rows to be builds. */
    bool is_one_sketch = pdist_kind_of(series) == EVIDENCE_SKETCH && runs_with_values(series) == 1;
    if ((alone && !is_one_sketch) || pdist_has_a_dated_run_a_value(series))
        return pdist_visit_parts(series, add_build, m, m->failure);
    double time = series->total == 0 && series->left_out_at > 0 ? series->left_out_at
                                                                : pdist_time_span(series).first;
    return add_build(m, series, pdist_tally_attempts(series), time, series->file);
}

static int compare_builds(const void *left, const void *right)
{
    const struct build *a = left, *b = right;
    return a->order != b->order ? (a->order > b->order) - (a->order < b->order)
                                : (a->place > b->place) - (a->place < b->place);
}

/* A build that lacks a time follows the one before it in the input. False if memory ran out. */
static bool order_by_time(struct history *history)
{
    double *times = calloc(history->count, sizeof *times);
    if (!times)
        return false;
    for (size_t i = 0; i < history->count; i++)
        times[i] = !isnan(history->builds[i].time) ? history->builds[i].time
                   : i > 0                         ? times[i - 1]
                                                   : -INFINITY;
    double fold = pdist_unfold_times(times, history->count);
    for (size_t i = 0; i < history->count; i++)
        history->builds[i].order = times[i];
    free(times);
    qsort(history->builds, history->count, sizeof *history->builds, compare_builds);
    if (!isnan(fold))
        pdist_note(
            &history->notes, NOTE_CLOCKS_BACK,
            FINDING("build_times_step_back",
                    NAME("date", pdist_say_build_time(fold - fmod(fold, SECONDS_A_DAY)).text)));
    return true;
}

static int compare_labels(const void *left, const void *right)
{
    return strverscmp(((const struct build *)left)->label, ((const struct build *)right)->label);
}

/* Whether two names first differ in a number. Digits beside the letters a to f may be part of a
 * hash. */
static bool differ_by_number(const char *a, const char *b)
{
    size_t at = 0;
    while (a[at] && a[at] == b[at])
        at++;
    while (at > 0 && is_digit(a[at - 1]))
        at--;
    const char *const names[] = {a + at, b + at};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        size_t digits = strspn(names[i], "0123456789");
        if (digits == 0 || strspn(names[i] + digits, "abcdef") > 0)
            return false;
    }
    return true;
}

/* Whether the files came sorted by names that say nothing of their order, such as commit hashes.
 * Fewer files are in that order by chance too often. */
static bool is_sorted_by_mere_names(const struct history *history)
{
    enum { FEWEST_FILES = 5 };
    bool by_letters = true, by_version = true, are_numbered = true;
    for (const struct build *b = history->builds; b + 1 < history->builds + history->count; b++) {
        if (!b->label || !b[1].label)
            return false;
        by_letters &= strcmp(b->label, b[1].label) < 0;
        by_version &= compare_labels(b, b + 1) < 0;
        are_numbered &= differ_by_number(b->label, b[1].label);
    }
    return history->count >= FEWEST_FILES && (by_letters || by_version) && !are_numbered;
}

/* A shell lists build10 before build9. Only files that came in its order are reordered. */
static void order_files_by_number(struct history *history)
{
    history->lacks_order = is_sorted_by_mere_names(history);
    if (history->lacks_order) {
        pdist_note(&history->notes, NOTE_UNORDERED, FINDING("builds_lack_order"));
        return;
    }
    bool misplaced = false;
    for (const struct build *b = history->builds; b + 1 < history->builds + history->count; b++) {
        if (!b->label || !b[1].label || strcmp(b->label, b[1].label) >= 0)
            return;
        misplaced |= compare_labels(b, b + 1) > 0;
    }
    if (!misplaced)
        return;
    qsort(history->builds, history->count, sizeof *history->builds, compare_labels);
    pdist_note(&history->notes, NOTE_UNORDERED, FINDING("builds_ordered_by_name"));
}

const struct input *pdist_latest_input(const pdist_data *data, bool in_order)
{
    const struct input *latest = data->inputs;
    for (size_t i = 1; i < data->input_count; i++) {
        if (in_order || strcmp(data->inputs[i - 1].label, data->inputs[i].label) >= 0)
            return &data->inputs[data->input_count - 1];
        if (strverscmp(data->inputs[i].label, latest->label) > 0)
            latest = &data->inputs[i];
    }
    return data->input_count > 0 ? latest : NULL;
}

/* Whether something was left out after the last valid sample, and was a build of its own. */
static bool ends_with_dated_failure(const struct series *const *parts, size_t count)
{
    double valid = 0, left_out = 0;
    for (size_t k = 0; k < count; k++) {
        const struct series *part = parts[k];
        valid = greater(pdist_time_span(part).last, valid);
        if (count == 1 || part->total == 0 || pdist_has_a_dated_run_a_value(part))
            left_out = greater(part->left_out_at, left_out);
    }
    return left_out > valid;
}

static void judge_end(const struct series *const *parts, size_t count, bool has_valid,
                      struct history *history)
{
    if (history->count == 0)
        return;
    const struct build *last = &history->builds[history->count - 1];
    history->ends_broken = (isnan(last->value) && (has_valid || last->tally.failed > 0)) ||
                           (history->is_dated && ends_with_dated_failure(parts, count));
    if (history->ends_broken)
        pdist_note(&history->notes, NOTE_NO_SAMPLES, FINDING("history_ends_broken"));
}

/* Removes the builds without a valid sample, but not their tallies. False if memory ran out. */
static bool drop_invalid_builds(struct history *history)
{
    history->tallies = calloc(history->count + 1, sizeof *history->tallies);
    if (!history->tallies)
        return false;
    history->tally_count = history->count;
    history->count = 0;
    for (size_t i = 0; i < history->tally_count; i++) {
        history->tallies[i] = history->builds[i].tally;
        if (!isnan(history->builds[i].value))
            history->builds[history->count++] = history->builds[i];
    }
    return true;
}

static bool put_in_order(const struct making *m, size_t part_count)
{
    struct history *history = m->history;
    history->is_dated = m->dated > 0 && m->dated == m->valid;
    if (history->is_dated)
        return order_by_time(history);
    if (m->dated > 0)
        pdist_note(&history->notes, NOTE_UNORDERED,
                   FINDING("builds_partly_dated", COUNT("dated", m->dated)));
    else if (part_count > 1 && m->valid > 0 && !m->options->in_order)
        order_files_by_number(history);
    return true;
}

static bool are_renamed_in_one_file(const struct series *const *parts, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (!parts[i]->file || !parts[0]->file || strcmp(parts[i]->file, parts[0]->file) != 0 ||
            strcmp(parts[i]->name, parts[0]->name) == 0)
            return false;
    return true;
}

/* `parts` are the series of one benchmark, one from each input. */
pdist_status pdist_make_history(const struct series *const *parts, size_t count,
                                const struct analysis_options *options, struct history *history,
                                struct failure *failure)
{
    struct making m = {.options = options, .history = history, .failure = failure};
    uint64_t missing = 0, failed = 0;
    bool is_one_input = count == 1 || are_renamed_in_one_file(parts, count);
    history->name = pdist_current_name(options, parts[0]->name);
    history->first = parts[0];
    history->meaning = pdist_meaning_of(parts[0]);
    for (size_t i = 1; i < count; i++)
        history->meaning = pdist_join_meanings(history->meaning, pdist_meaning_of(parts[i]));
    pdist_note_meaning(&history->notes, parts[0], history->meaning);
    m.minds_negatives =
        !options->allow_negative && pdist_unit_factor(parts[0]->unit, "s", &m.factor);
    pdist_status status = pdist_require_direction(parts[0], history->meaning, failure);
    for (size_t i = 0; i < count && status == PDIST_OK; i++) {
        status = add_part(&m, parts[i], is_one_input);
        missing += parts[i]->missing;
        failed += parts[i]->failed;
        pdist_copy_other_notes(&history->notes, &parts[i]->notes);
    }
    if (status != PDIST_OK)
        return status;
    pdist_note_left_out(&history->notes, missing, failed);
    pdist_note_caveats(&history->notes, m.caveats);
    pdist_note_negative_times(m.negatives, m.least, parts[0]->unit, &history->notes);
    if (!put_in_order(&m, is_one_input ? 1 : count))
        return pdist_fail_memory(failure);
    judge_end(parts, count, m.valid > 0, history);
    return drop_invalid_builds(history) ? PDIST_OK : pdist_fail_memory(failure);
}
