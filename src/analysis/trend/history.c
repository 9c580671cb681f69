#include "analysis/trend/history.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/shared/reduction.h"
#include "base/array.h"
#include "base/units.h"
#include "sample/parts.h"
#include "stats/changes.h"

struct making {
    const struct analysis_options *options;
    struct history *history;
    struct failure *failure;
    double factor; /* of the part at hand */
    struct caveats caveats;
};

static pdist_status add_build(void *making, const struct series *samples, double time,
                              const char *label)
{
    struct making *m = making;
    struct history *h = m->history;
    if (h->count == MAX_HISTORY)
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
    struct reduction r = {is_one_value ? samples->values[0] : NAN, 1};
    if (!is_one_value && !pdist_reduce(samples, m->options->stat, m->options, &r, &m->caveats))
        return pdist_fail_memory(m->failure);

    if (r.n > 0) {
        h->builds[h->count] = (struct build){r.value * m->factor, time, label, h->count};
        h->count++;
    }
    return PDIST_OK;
}

static pdist_status add_part(struct making *m, const struct series *series, bool alone)
{
    const struct series *first = m->history->first;
    if (!pdist_unit_factor(series->unit, first->unit, &m->factor))
        return pdist_fail(m->failure, PDIST_BAD_INPUT,
                          "%s: '%.100s' is not in the kind of unit that it was in before; keep a "
                          "history to one quantity",
                          series->file ? series->file : "values", series->name);
    /* A perflog keeps its builds even beside other inputs. A sketch has no rows to be builds. */
    bool is_one_sketch = pdist_kind_of(series) == EVIDENCE_SKETCH && runs_with_values(series) == 1;
    if ((alone && !is_one_sketch) || pdist_has_a_dated_run_a_value(series))
        return pdist_visit_parts(series, add_build, m, m->failure);
    return add_build(m, series, pdist_time_span(series).first, series->file);
}

static int compare_builds(const void *left, const void *right)
{
    const struct build *a = left, *b = right;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                              : (a->place > b->place) - (a->place < b->place);
}

static int compare_labels(const void *left, const void *right)
{
    return strverscmp(((const struct build *)left)->label, ((const struct build *)right)->label);
}

/* A shell lists build10 before build9. Only files that came in its order are reordered. */
static void order_files_by_number(struct history *history)
{
    bool misplaced = false;
    for (const struct build *b = history->builds; b + 1 < history->builds + history->count; b++) {
        if (!b->label || !b[1].label || strcmp(b->label, b[1].label) >= 0)
            return;
        misplaced |= compare_labels(b, b + 1) > 0;
    }
    if (!misplaced)
        return;
    qsort(history->builds, history->count, sizeof *history->builds, compare_labels);
    pdist_note(
        &history->notes, NOTE_UNORDERED,
        "The files are taken in the order of the numbers in their names, as ls -v lists them.");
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

static void judge_end(const struct series *const *parts, size_t count, struct history *history)
{
    if (history->count == 0)
        return;
    history->ends_broken = history->is_dated ? ends_with_dated_failure(parts, count)
                                             : count > 1 && parts[count - 1]->total == 0;
    if (history->ends_broken)
        pdist_note(&history->notes, NOTE_NO_SAMPLES,
                   "The latest build has no valid sample, so this describes only earlier ones. See "
                   "why it failed.");
}

pdist_status pdist_make_history(const struct series *const *parts, size_t count,
                                const struct analysis_options *options, struct history *history,
                                struct failure *failure)
{
    struct making m = {.options = options, .history = history, .failure = failure};
    uint64_t missing = 0, failed = 0, dated = 0;
    history->first = parts[0];
    history->meaning = pdist_meaning_of(parts[0]);
    for (size_t i = 1; i < count; i++)
        history->meaning = pdist_join_meanings(history->meaning, pdist_meaning_of(parts[i]));
    pdist_note_meaning(&history->notes, parts[0], history->meaning);
    pdist_status status = pdist_require_direction(parts[0], history->meaning, failure);
    for (size_t i = 0; i < count && status == PDIST_OK; i++) {
        status = add_part(&m, parts[i], count == 1);
        missing += parts[i]->missing;
        failed += parts[i]->failed;
        pdist_copy_other_notes(&history->notes, &parts[i]->notes);
    }
    pdist_note_left_out(&history->notes, missing, failed);
    pdist_note_caveats(&history->notes, m.caveats);
    for (size_t i = 0; i < history->count; i++)
        dated += isnan(history->builds[i].time) ? 0 : 1;
    history->is_dated = dated > 0 && dated == history->count;
    if (history->is_dated)
        qsort(history->builds, history->count, sizeof *history->builds, compare_builds);
    else if (dated > 0)
        pdist_note(&history->notes, NOTE_UNORDERED,
                   "Only %s of the builds have a time, so all are taken in the order of the input.",
                   pdist_say_count(dated).text);
    else if (count > 1)
        order_files_by_number(history);
    judge_end(parts, count, history);
    return status;
}

void pdist_history_free(struct history *history)
{
    free(history->builds);
    pdist_notes_free(&history->notes);
}
