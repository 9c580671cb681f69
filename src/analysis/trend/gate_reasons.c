#include "analysis/trend/gate_reasons.h"

#include <math.h>

#include "analysis/shared/blind_spots.h"

/* One benchmark before the gate. */
struct judging {
    const struct benchmarks *suite;
    const struct benchmark *b;
    const char *name, *subject;
    struct gate *gate;
};

/* A change for the better is one for the worse if the direction was guessed wrongly. */
static void judge_direction(const struct judging *j)
{
    const struct benchmark *b = j->b;
    const struct changes *c = &b->changes;
    size_t first = first_recent(j->suite, b);
    bool changed = (c->drift_count > 0 && c->drifts[c->drift_count - 1].to >= first) ||
                   (c->step_count > 0 && c->steps[c->step_count - 1].index >= first);
    if (b->history->meaning.traits.basis == DIRECTION_ASSUMED && changed && !b->is_confirmed &&
        !b->is_unconfirmed)
        pdist_doubt_direction(j->gate, j->name, j->subject);
}

/* Adds the finding, with the subject as one more value. */
static void add_reason(const struct judging *j, enum reason_code code, struct finding finding)
{
    pdist_add_reason(j->gate, code, j->name,
                     FINDING_UPON(&finding, finding.kind, NAME("subject", j->subject)));
}

static void judge_regression(const struct judging *j)
{
    const struct level_regression *r = &j->b->regression;
    if (!j->b->is_confirmed && !j->b->is_unconfirmed)
        return;
    const struct finding move = FINDING(
        "history_got_worse", NUMBER("before", r->before), NUMBER("after", r->after),
        NAME("unit", j->b->history->first->unit), COUNT("builds", r->builds),
        FLAG("is_drift", r->kind == BY_DRIFT), FLAG("is_intermittent", r->kind == BY_SOME_BUILDS));
    j->gate->severity = fabs(relative_excess(r->after, r->before));
    if (j->b->is_unconfirmed)
        add_reason(j, REASON_UNCONFIRMED, FINDING_UPON(&move, "history_looks_worse"));
    else if (j->suite->suite_is_worse && j->b->track->follows_machine)
        add_reason(j, r->kind == BY_DRIFT ? REASON_DRIFT : REASON_WORSE,
                   FINDING_UPON(&move, "history_got_worse_with_suite"));
    else
        add_reason(j, r->kind == BY_DRIFT ? REASON_DRIFT : REASON_WORSE, move);
}

static double level_before_recent(const struct benchmarks *suite, const struct benchmark *b)
{
    return b->changes.levels[max_size(first_recent(suite, b), 1) - 1];
}

bool pdist_has_become_too_good(const struct benchmarks *suite, const struct benchmark *b)
{
    const struct history *history = b->history;
    return !history->meaning.traits.follows_speed && !b->is_forgotten &&
           max_size(first_recent(suite, b), 1) < history->count &&
           pdist_is_too_good(history->first, history->meaning, level_before_recent(suite, b),
                             history->builds[history->count - 1].value);
}

static void judge_gain(const struct judging *j)
{
    const struct history *history = j->b->history;
    if (pdist_has_become_too_good(j->suite, j->b))
        add_reason(j, REASON_TOO_GOOD,
                   FINDING("history_is_too_good",
                           NUMBER("before", level_before_recent(j->suite, j->b)),
                           NUMBER("after", history->builds[history->count - 1].value),
                           NAME("unit", history->first->unit)));
}

static void judge_failures(const struct judging *j)
{
    const struct failure_rise *rise = &j->b->failures;
    if (!(rise->p < j->suite->options->alpha))
        return;
    double old = failed_share(rise->sides[0]), new = failed_share(rise->sides[1]);
    j->gate->severity = new - old;
    bool is_shown = rise->p_adjusted < j->suite->options->alpha;
    add_reason(j, is_shown ? REASON_MORE_FAILURES : REASON_UNDECIDED,
               FINDING(is_shown ? "builds_fail_more" : "builds_may_fail_more",
                       NUMBER("old_share", old), NUMBER("new_share", new),
                       COUNT("builds", rise->builds)));
}

/* A few builds that rest on negative times are only spikes, unless the latest is among them. */
static void judge_negative_times(const struct judging *j)
{
    const struct history *history = j->b->history;
    size_t count = 0, recent = min_size(j->suite->gating->recent, history->count);
    for (size_t i = history->count - recent; i < history->count; i++)
        count += history->builds[i].rests_on_negative_times;
    if (count >= SHORTEST_LEVEL ||
        (count > 0 && history->builds[history->count - 1].rests_on_negative_times))
        add_reason(j, REASON_NEGATIVE_TIME,
                   FINDING("builds_have_negative_times", COUNT("builds", count)));
}

static void judge_completeness(const struct judging *j, bool others_are_judged)
{
    const struct history *history = j->b->history;
    if (history->ends_broken) {
        add_reason(j, REASON_NO_SAMPLES, FINDING("latest_build_is_broken"));
    } else if (j->b->is_gone) {
        const struct build *last = &history->builds[history->count - 1];
        struct phrase time = pdist_say_build_time(last->time);
        add_reason(j, REASON_GONE,
                   FINDING("gone_from_latest_build",
                           NAME("last_build", last->label ? last->label : time.text)));
    } else if (history->count < FEWEST_FOR_CHANGES && others_are_judged) {
        add_reason(j, REASON_UNDECIDED,
                   FINDING("history_not_judged", COUNT("builds", history->count),
                           COUNT("needed", FEWEST_FOR_CHANGES)));
    } else if (!history->is_dated && pdist_has_note(&history->notes, NOTE_MISSING_VALUES) &&
               !j->suite->options->ignore_failures) {
        add_reason(j, REASON_LEFT_OUT, FINDING("undated_empty_cells"));
    }
}

static void judge_inputs(const pdist_data *data, bool in_order, struct gate *gate)
{
    const struct input *latest = pdist_latest_input(data, in_order);
    for (size_t i = 0; i < data->input_count; i++) {
        const struct input *input = &data->inputs[i];
        if (input->is_empty && input == latest)
            pdist_add_reason(gate, REASON_NO_SAMPLES, NULL,
                             FINDING("latest_build_is_empty", NAME("file", input->label)));
        else if (input->is_empty)
            pdist_add_reason(gate, REASON_LEFT_OUT, NULL,
                             FINDING("earlier_build_is_empty", NAME("file", input->label)));
    }
}

void pdist_add_history_reasons(const struct benchmarks *suite, const pdist_data *data,
                               struct labels *labels, struct gate *gate)
{
    bool any_is_judged = false;
    for (size_t i = 0; i < suite->count; i++)
        any_is_judged |= is_judged(suite->at[i].history);
    judge_inputs(data, suite->options->in_order, gate);
    for (const struct benchmark *b = suite->at; b < suite->at + suite->count; b++) {
        if (b->history->meaning.traits.follows_speed || b->is_forgotten)
            continue;
        struct series_facts facts = pdist_facts_of(b->history->first);
        facts.name = b->history->name;
        struct judging j = {suite, b, b->history->name, pdist_subject(labels, facts), gate};
        gate->item = (size_t)(b - suite->at) + 1;
        judge_regression(&j);
        judge_gain(&j);
        judge_failures(&j);
        gate->severity = 0;
        judge_negative_times(&j);
        judge_direction(&j);
        judge_completeness(&j, any_is_judged);
        if (b->history->lacks_order)
            pdist_add_reason(gate, REASON_UNDECIDED, NULL, FINDING("builds_lack_order"));
        if (b->history->count > 0)
            pdist_doubt_input(gate, b->history->builds[b->history->count - 1].source,
                              suite->options);
    }
    gate->item = 0;
    if (suite->suite_is_worse && pdist_settle_gate(gate) != PDIST_GATE_MISS)
        pdist_add_reason(gate, REASON_UNCONFIRMED, NULL,
                         FINDING("suite_looks_slower", NUMBER("slowdown", suite->slowdown)));
    if (!any_is_judged)
        pdist_add_reason(gate, REASON_TOO_FEW_SAMPLES, NULL,
                         FINDING("no_history_is_long_enough", COUNT("needed", FEWEST_FOR_CHANGES)));
    gate->failed |= labels->failed;
}
