#include "analysis/trend/trend.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "analysis/shared/identity.h"
#include "analysis/trend/history.h"
#include "result/gate.h"
#include "result/keys.h"
#include "result/words.h"
#include "sample/evidence.h"
#include "stats/changes.h"

/* In seconds since 1970: the years 1973 and 5138. Any other time is a build's number, not a date.
 */
static const double EARLIEST_DATE = 1e8, LATEST_DATE = 1e11;
static const double SECONDS_A_DAY = 86400;

enum { MOST_PLOTTED = 600 };

static struct phrase say_time(double time)
{
    struct phrase phrase = pdist_say_exactly(time);
    struct tm date;
    if (time >= EARLIEST_DATE && time < LATEST_DATE)
        strftime(phrase.text, sizeof phrase.text,
                 fmod(time, SECONDS_A_DAY) == 0 ? "%Y-%m-%d" : "%Y-%m-%dT%H:%M:%SZ",
                 gmtime_r(&(time_t){(time_t)time}, &date));
    return phrase;
}

static void put_place(struct node node, const char *key, const struct history *history,
                      size_t index)
{
    const struct build *build = &history->builds[index];
    if (build->label || !history->is_dated)
        pdist_put_text(node, key, build->label);
    else
        pdist_put_text(node, key, say_time(build->time).text);
}

/* Returns whether the level that the history has come to is a confirmed, recent change for the
 * worse. */
static bool put_changes(struct node node, const struct history *history,
                        const struct changes *changes, const struct analysis_options *options,
                        const struct gate_options *gating)
{
    double threshold = threshold_of(options), level = NAN, before_recent = NAN;
    double sign = history->meaning.higher_is_better ? -1 : 1;
    struct node list = pdist_put_list(node, KEY_CHANGES);
    for (const struct change_point *c = changes->at; c < changes->at + changes->count; c++) {
        size_t since = history->count - c->index;
        bool provisional = since < POINTS_TO_CONFIRM && c + 1 == changes->at + changes->count;
        struct node change = pdist_put_object(list, NULL);
        pdist_put_count(change, KEY_INDEX, c->index);
        put_place(change, KEY_AT, history, c->index);
        pdist_put_text(change, KEY_DATE,
                       history->is_dated ? say_time(history->builds[c->index].time).text : NULL);
        pdist_put_number(change, KEY_TIME, history->builds[c->index].time);
        pdist_put_number(change, KEY_BEFORE, c->before);
        pdist_put_number(change, KEY_AFTER, c->after);
        pdist_put_number(change, KEY_RATIO,
                         c->before > 0 && c->after >= 0 ? c->after / c->before : NAN);
        pdist_put_text(change, KEY_VERDICT,
                       sign * (c->after - c->before) > 0 ? WORD_WORSE : WORD_BETTER);
        pdist_put_flag(change, KEY_PROVISIONAL, provisional);
        if (since <= gating->recent && !provisional) {
            before_recent = isnan(before_recent) ? c->before : before_recent;
            level = c->after;
        }
    }
    bool regressed = !history->meaning.traits.follows_speed &&
                     sign * (level - before_recent) > threshold * fabs(before_recent);
    pdist_put_flag(node, KEY_REGRESSED, regressed);
    return regressed;
}

/* The range shows every level and the bulk of the builds, but no spike. */
static void put_plot(struct node node, const struct history *history, const struct sorted *sorted,
                     const struct changes *changes)
{
    size_t count = min_size(history->count, MOST_PLOTTED);
    struct node plot = pdist_put_object(pdist_put_object(node, KEY_PLOTS), KEY_HISTORY);
    double low = count ? pdist_percentile(sorted, 3) : NAN,
           high = count ? pdist_percentile(sorted, 97) : NAN;
    for (size_t i = 0; i < changes->count; i++) {
        low = lesser(low, lesser(changes->at[i].before, changes->at[i].after));
        high = greater(high, greater(changes->at[i].before, changes->at[i].after));
    }
    pdist_put_number(plot, KEY_LOW,
                     count ? greater(low - (high - low) / 2, sorted->values[0]) : NAN);
    pdist_put_number(plot, KEY_HIGH,
                     count ? lesser(high + (high - low) / 2, sorted->values[sorted->length - 1])
                           : NAN);
    struct node xs = pdist_put_list(plot, KEY_X), ys = pdist_put_list(plot, KEY_Y);
    for (size_t i = 0; i < count; i++) {
        size_t index = (history->count - 1) * i / max_size(count - 1, 1);
        pdist_put_count(xs, NULL, index);
        pdist_put_number(ys, NULL, history->builds[index].value);
    }
}

struct trending {
    const struct analysis_options *options;
    const struct gate_options *gating;
    struct labels labels;
    struct gate gate;
    bool judged; /* some history was long enough */
};

static void judge_history(struct trending *t, const struct history *history, bool regressed)
{
    const char *name = history->first->name,
               *label = pdist_label(&t->labels, pdist_facts_of(history->first));
    if (regressed)
        pdist_add_reason(&t->gate, REASON_WORSE, name, "%s got worse within the last %zu builds.",
                         label, t->gating->recent);
    if (history->ends_broken)
        pdist_add_reason(&t->gate, REASON_NO_SAMPLES, name,
                         "The latest build of %s has no valid sample.", label);
    t->judged |= history->count >= FEWEST_FOR_CHANGES && !history->meaning.traits.follows_speed;
}

static bool put_history(struct node node, struct history *history, struct trending *t)
{
    double *values = calloc(history->count + 1, sizeof *values);
    for (size_t i = 0; values && i < history->count; i++)
        values[i] = history->builds[i].value;
    struct changes changes = {0};
    struct evidence evidence = {0};
    bool done = values && pdist_find_changes(values, history->count, &changes) &&
                pdist_evidence_open_values(&evidence, values, history->count);
    if (done) {
        struct series_facts facts = pdist_facts_of(history->first);
        facts.higher_is_better = history->meaning.higher_is_better;
        pdist_put_identity(node, facts);
        pdist_put_count(node, KEY_N, history->count);
        for (size_t end = 0; end < 2; end++)
            if (history->count > 0)
                put_place(node, end ? KEY_TO : KEY_FROM, history, end * (history->count - 1));
            else
                pdist_put_null(node, end ? KEY_TO : KEY_FROM);
        pdist_put_number(node, KEY_LEVEL,
                         changes.count > 0    ? changes.at[changes.count - 1].after
                         : history->count > 0 ? pdist_percentile(&evidence.sorted, 50)
                                              : NAN);
        judge_history(t, history, put_changes(node, history, &changes, t->options, t->gating));
        if (history->count < FEWEST_FOR_CHANGES)
            pdist_note(
                &history->notes, NOTE_TOO_FEW_SAMPLES,
                "A history of %zu build%s is too short to show a change. It takes at least %d.",
                history->count, pdist_plural(history->count), FEWEST_FOR_CHANGES);
        pdist_put_notes(node, &history->notes);
        put_plot(node, history, &evidence.sorted, &changes);
        pdist_put_label(node, &t->labels, pdist_facts_of(history->first));
    }
    pdist_evidence_free(&evidence);
    free(changes.at);
    free(values);
    return done;
}

struct part {
    size_t identity, index;
};

static int compare_parts(const void *left, const void *right)
{
    const struct part *a = left, *b = right;
    return a->identity != b->identity ? (a->identity > b->identity) - (a->identity < b->identity)
                                      : (a->index > b->index) - (a->index < b->index);
}

/* Brings the series of each identity together, in order of first appearance. */
static bool group_by_identity(const pdist_data *data, struct part *parts,
                              const struct series **series)
{
    struct dictionary identities = {0};
    bool done = true;
    for (size_t i = 0; done && i < data->count; i++) {
        parts[i].index = i;
        done = pdist_number_identity(&identities, data->series[i], &parts[i].identity);
    }
    pdist_dictionary_free(&identities);
    qsort(parts, data->count, sizeof *parts, compare_parts);
    for (size_t i = 0; i < data->count; i++)
        series[i] = data->series[parts[i].index];
    return done;
}

pdist_status pdist_analyse_trend(const pdist_data *data, const struct analysis_options *options,
                                 const struct gate_options *gating, pdist_result **result,
                                 struct failure *failure)
{
    struct part *parts = calloc(data->count + 1, sizeof *parts);
    const struct series **series = calloc(data->count + 1, sizeof(const struct series *));
    pdist_status status = parts && series && group_by_identity(data, parts, series)
                              ? PDIST_OK
                              : pdist_fail_memory(failure);
    struct node root = pdist_result_start(WORD_TREND);
    pdist_put_text(root, KEY_STAT, pdist_statistic_key(options->stat).text);
    pdist_put_count(root, KEY_RECENT, gating->recent);
    struct node list = pdist_put_list(root, KEY_SERIES);
    struct trending t = {options, gating, .judged = false};
    for (size_t i = 0; i < data->count; i++)
        pdist_labels_add(&t.labels, pdist_facts_of(data->series[i]));
    for (size_t start = 0, end = 0; status == PDIST_OK && start < data->count; start = end) {
        while (end < data->count && parts[end].identity == parts[start].identity)
            end++;
        struct history history = {0};
        status = pdist_make_history(series + start, end - start, options, &history, failure);
        if (status == PDIST_OK && !put_history(pdist_put_object(list, NULL), &history, &t))
            status = pdist_fail_memory(failure);
        pdist_history_free(&history);
    }
    if (!t.judged)
        pdist_add_reason(&t.gate, REASON_TOO_FEW_SAMPLES, NULL,
                         "No history has the %d builds that it takes to show a change.",
                         FEWEST_FOR_CHANGES);
    if (gating->gate)
        pdist_put_gate(root, &t.gate);
    pdist_gate_free(&t.gate);
    pdist_labels_free(&t.labels);
    pdist_put_notes(root, &data->notes);
    free(parts);
    free(series);
    return pdist_result_finish(root, status, result);
}
