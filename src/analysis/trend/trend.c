#include "analysis/trend/trend.h"

#include <math.h>

#include "analysis/shared/own_thresholds.h"
#include "analysis/trend/gate_reasons.h"
#include "sample/sort.h"

/* ---- Steps and drifts ---- */

/* The level on either side of a step or a drift. */
struct level_move {
    double before, after, ratio;
    bool is_worse;
};

static struct level_move level_move(const struct history *history, double before, double after)
{
    return (struct level_move){before, after, before > 0 && after >= 0 ? after / before : NAN,
                               loss_between(history, before, after) > 0};
}

static const char *const verdict_words[] = {"better", "worse"};

static const struct property move_properties[] = {
    {"before", NULL, VALUE(struct level_move, before)},
    {"after", NULL, VALUE(struct level_move, after)},
    {"ratio", NULL, VALUE(struct level_move, ratio)},
    {"verdict", NULL, WORD(struct level_move, is_worse, verdict_words)},
};
static const struct schema move_schema = SCHEMA("history_move", struct level_move, move_properties);

/* What a build is called: its label, or else its time, which is kept in `room`; or else NULL. */
static const char *name_of_build(const struct history *history, size_t index, struct phrase *room)
{
    const struct build *build = &history->builds[index];
    if (build->label || !history->is_dated)
        return build->label;
    *room = pdist_say_build_time(build->time);
    return room->text;
}

struct shown_step {
    size_t index;
    const char *at, *date;
    double time;
    struct level_move move;
    bool is_provisional;
};

static const struct property step_properties[] = {
    {"index", "The first build after the change, counted from 0.", VALUE(struct shown_step, index)},
    {"at", "That build's label, or else its time.", VALUE(struct shown_step, at),
     .may_be_null = true},
    {"date", NULL, VALUE(struct shown_step, date), .may_be_null = true},
    {"time", NULL, VALUE(struct shown_step, time)},
    {INCLUDE(struct shown_step, move, move_schema)},
    {"provisional", "Too few builds have followed to tell it from a spike.",
     VALUE(struct shown_step, is_provisional)},
};
static const struct schema step_schema = SCHEMA("history_step", struct shown_step, step_properties);

struct shown_drift {
    size_t from, to;
    const char *from_at, *to_at;
    struct level_move move;
};

static const struct property drift_properties[] = {
    {"from", "Its first build, counted from 0. The label is in from_at.",
     VALUE(struct shown_drift, from)},
    {"to", "Its last build, counted from 0. The label is in to_at.", VALUE(struct shown_drift, to)},
    {"from_at", NULL, VALUE(struct shown_drift, from_at), .may_be_null = true},
    {"to_at", NULL, VALUE(struct shown_drift, to_at), .may_be_null = true},
    {INCLUDE(struct shown_drift, move, move_schema)},
};
static const struct schema drift_schema =
    SCHEMA("history_drift", struct shown_drift, drift_properties);

/* One benchmark, as the result shows it. */
struct shown_history {
    const struct benchmark *benchmark;
    struct identity identity;
    size_t n;
    const char *from, *to;
    double level;
    bool has_regressed, is_unconfirmed;
    size_t first_recent, accepted;
    bool is_too_good, fails_more;
    struct level_move some_builds; /* from the level to that of the slow ones */
    double p, p_adjusted;
    const struct notes *notes;
    struct interval plotted; /* the range of the plot's y axis */
};

static const struct benchmark *benchmark_of(const void *shown)
{
    return ((const struct shown_history *)shown)->benchmark;
}

static void fill_steps(struct node list, const void *shown)
{
    const struct benchmark *b = benchmark_of(shown);
    const struct history *history = b->history;
    for (size_t i = 0; i < b->changes.step_count; i++) {
        const struct step *c = &b->changes.steps[i];
        double time = history->builds[c->index].time;
        struct phrase room, date = pdist_say_build_time(time);
        pdist_put_item(list, &(struct shown_step){c->index, name_of_build(history, c->index, &room),
                                                  history->is_dated ? date.text : NULL, time,
                                                  level_move(history, c->before, c->after),
                                                  history->count - c->index < BUILDS_TO_CONFIRM &&
                                                      !b->is_confirmed});
    }
}

static void fill_drifts(struct node list, const void *shown)
{
    const struct benchmark *b = benchmark_of(shown);
    for (size_t i = 0; i < b->changes.drift_count; i++) {
        const struct drift *d = &b->changes.drifts[i];
        struct phrase from, to;
        pdist_put_item(list, &(struct shown_drift){d->from, d->to,
                                                   name_of_build(b->history, d->from, &from),
                                                   name_of_build(b->history, d->to, &to),
                                                   level_move(b->history, d->before, d->after)});
    }
}

/* ---- Plots ---- */

/* A longer history is thinned evenly, which keeps a result small. */
enum { MOST_PLOTTED = 600 };

/* Finds a range that shows every level and the bulk of the builds, but no spike. False if memory
 * ran out. */
static bool find_plotted_range(const struct benchmark *b, struct interval *range)
{
    const double bulk_from = 3, bulk_to = 97; /* percentiles */
    size_t count = b->history->count;
    struct sorted sorted = plain_sorted(pdist_sorted_copy(b->track->values, count, 1), count);
    if (!sorted.values)
        return false;
    double low = pdist_percentile(&sorted, bulk_from), high = pdist_percentile(&sorted, bulk_to);
    for (size_t i = 0; i < count; i++) {
        low = lesser(low, b->changes.levels[i]);
        high = greater(high, b->changes.levels[i]);
    }
    double margin = (high - low) / 2;
    range->low = greater(low - margin, lesser(low, sorted.values[0]));
    range->high = lesser(high + margin, greater(high, sorted.values[count - 1]));
    pdist_sorted_free(&sorted);
    return true;
}

static size_t count_plotted(const struct benchmark *b)
{
    return min_size(b->history->count, MOST_PLOTTED);
}

/* The index of the build that is a plot's point. */
static size_t plotted_build(const struct benchmark *b, size_t point)
{
    return (b->history->count - 1) * point / max_size(count_plotted(b) - 1, 1);
}

static void fill_plotted_builds(struct node list, const void *shown)
{
    const struct benchmark *b = benchmark_of(shown);
    for (size_t i = 0; i < count_plotted(b); i++)
        pdist_put_count(list, NULL, plotted_build(b, i));
}

static void fill_plotted_values(struct node list, const void *shown)
{
    const struct benchmark *b = benchmark_of(shown);
    for (size_t i = 0; i < count_plotted(b); i++)
        pdist_put_number(list, NULL, b->track->values[plotted_build(b, i)]);
}

static void fill_plotted_times(struct node list, const void *shown)
{
    const struct benchmark *b = benchmark_of(shown);
    for (size_t i = 0; i < count_plotted(b); i++)
        pdist_put_number(list, NULL, b->history->builds[plotted_build(b, i)].order);
}

static bool spans_dates(const void *shown)
{
    const struct history *history = benchmark_of(shown)->history;
    return history->is_dated && pdist_is_date(history->builds->order) &&
           history->builds->order < history->builds[history->count - 1].order;
}

static const struct property points_properties[] = {
    {"low", NULL, VALUE(struct shown_history, plotted.low)},
    {"high", NULL, VALUE(struct shown_history, plotted.high)},
    {"x", NULL, FILLED_VALUES(fill_plotted_builds, JSON_COUNT)},
    {"y", NULL, FILLED_VALUES(fill_plotted_values, JSON_NUMBER)},
    {"times", NULL, FILLED_VALUES(fill_plotted_times, JSON_NUMBER), .only_if = CALL(spans_dates)},
};
static const struct schema points_schema =
    SCHEMA("history_points", struct shown_history, points_properties);

/* Appends the x or the y of each corner of the level, with the builds counted from 0. A step rises
 * between two builds. */
static void put_corners(struct node list, const struct changes *line, bool as_x)
{
    const double step_width = 0.01; /* in builds: too little to see, but x keeps rising */
    size_t stride = 1 + line->count / MOST_PLOTTED;
    for (size_t i = 0, next = 0; i < line->count; i++) {
        if (next < line->step_count && line->steps[next].index == i) {
            const struct step *step = &line->steps[next++];
            pdist_put_number(list, NULL, as_x ? (double)i - 0.5 : step->before);
            pdist_put_number(list, NULL, as_x ? (double)i - 0.5 + step_width : step->after);
        }
        if (i == 0 || i + 1 == line->count || (line->drift_count > 0 && i % stride == 0))
            pdist_put_number(list, NULL, as_x ? (double)i : line->levels[i]);
    }
}

static void fill_corner_builds(struct node list, const void *shown)
{
    put_corners(list, &benchmark_of(shown)->changes, true);
}

static void fill_corner_levels(struct node list, const void *shown)
{
    put_corners(list, &benchmark_of(shown)->changes, false);
}

static const struct property curve_properties[] = {
    {"x", NULL, FILLED_VALUES(fill_corner_builds, JSON_NUMBER)},
    {"y", NULL, FILLED_VALUES(fill_corner_levels, JSON_NUMBER)},
};
static const struct schema curve_schema =
    SCHEMA("history_curve", struct shown_history, curve_properties);

static bool has_some_slow_builds(const void *shown)
{
    const struct shown_history *history = shown;
    return history->has_regressed && history->benchmark->regression.kind == BY_SOME_BUILDS;
}

static const struct property plots_properties[] = {
    {"first_recent", NULL, VALUE(struct shown_history, first_recent)},
    {"accepted", NULL, VALUE(struct shown_history, accepted)},
    {"is_too_good", NULL, VALUE(struct shown_history, is_too_good)},
    {"fails_more", NULL, VALUE(struct shown_history, fails_more)},
    {"some_builds", NULL, OBJECT(struct shown_history, some_builds, move_schema),
     .only_if = CALL(has_some_slow_builds)},
    {"history", NULL, GROUP(points_schema), .only_if = AT(struct shown_history, n)},
    {"curve", NULL, GROUP(curve_schema), .only_if = AT(struct shown_history, n)},
};
static const struct schema plots_schema =
    SCHEMA("history_plots", struct shown_history, plots_properties);

/* ---- Histories ---- */

static const struct property history_properties[] = {
    {INCLUDE(struct shown_history, identity, pdist_identity_schema)},
    {"n", "The number of builds.", VALUE(struct shown_history, n)},
    {"from", "The first build.", VALUE(struct shown_history, from), .may_be_null = true},
    {"to", "The last build.", VALUE(struct shown_history, to), .may_be_null = true},
    {"level", "The latest level.", VALUE(struct shown_history, level)},
    {"changes", "Steps in the level.", FILLED_LIST(fill_steps, step_schema),
     .pick = pdist_pick_last, .column_prefix = "last_"},
    {"drifts", "Steady changes. Their after and ratio leave out any steps on the way.",
     FILLED_LIST(fill_drifts, drift_schema), .pick = pdist_pick_last, .column_prefix = "drift_"},
    {"regressed", "Whether it has got worse within the recent builds, and still is.",
     VALUE(struct shown_history, has_regressed)},
    {"unconfirmed", "It has regressed, but not clearly enough to fail a gate.",
     VALUE(struct shown_history, is_unconfirmed)},
    {"p", "Of the clearest step or drift behind the regression. Null where no test was needed.",
     VALUE(struct shown_history, p), .is_probability = true},
    {"p_adjusted", "That p after the correction for the number of histories.",
     VALUE(struct shown_history, p_adjusted), .is_probability = true},
    {INCLUDE_AT(struct shown_history, notes, pdist_notes_schema)},
    {PLOTS(plots_schema)},
};
static const struct schema history_schema =
    SCHEMA("history", struct shown_history, history_properties);

struct trend_findings {
    struct phrase stat;
    size_t recent;
    struct benchmarks suite;
    struct identity *identities; /* of each benchmark */
    struct gate *gate;           /* or NULL */
    struct notes notes;
};

static void put_history(struct node list, const struct benchmarks *suite, const struct benchmark *b,
                        struct identity identity)
{
    const struct history *history = b->history;
    bool has_regressed = b->is_confirmed || b->is_unconfirmed,
         was_tested = has_regressed && b->regression.p > 0;
    struct shown_history shown = {
        .benchmark = b,
        .identity = identity,
        .n = history->count,
        .level = NAN,
        .has_regressed = has_regressed,
        .is_unconfirmed = b->is_unconfirmed,
        .first_recent = first_recent(suite, b),
        .accepted = b->accepted,
        .is_too_good = pdist_has_become_too_good(suite, b),
        .fails_more = !b->is_forgotten && b->failures.p_adjusted < suite->options->alpha,
        .some_builds = level_move(history, b->regression.before, b->regression.after),
        .p = was_tested ? b->regression.p : NAN,
        .p_adjusted = was_tested ? b->regression.p_adjusted : NAN,
        .notes = &history->notes};
    struct phrase from, to;
    if (shown.n > 0) {
        shown.from = name_of_build(history, 0, &from);
        shown.to = name_of_build(history, shown.n - 1, &to);
        shown.level = b->changes.levels[shown.n - 1];
        if (!find_plotted_range(b, &shown.plotted))
            pdist_mark_failed(list);
    }
    pdist_put_item(list, &shown);
}

static void fill_histories(struct node list, const void *owner)
{
    const struct trend_findings *found = owner;
    for (size_t i = 0; i < found->suite.count; i++)
        put_history(list, &found->suite, &found->suite.at[i], found->identities[i]);
}

static const struct property trend_properties[] = {
    {"stat", "The statistic that each build is reduced to.",
     VALUE(struct trend_findings, stat.text)},
    {"recent", "The --recent in force.", VALUE(struct trend_findings, recent)},
    {"series", "The history of each benchmark.", FILLED_LIST(fill_histories, history_schema)},
    {INCLUDE_AT(struct trend_findings, gate, pdist_gate_schema),
     .only_if = AT(struct trend_findings, gate)},
    {NOTES(struct trend_findings, notes)},
};
const struct schema pdist_trend_schema =
    SCHEMA("trend", struct trend_findings, trend_properties, .rows = "series",
           .columns = IDENTITY_COLUMNS
           ",n,from,to,level,regressed,changes,"
           "last_index,last_at,last_before,last_after,last_ratio,last_verdict,last_provisional,"
           "notes,p,p_adjusted,drifts,drift_from,drift_to,drift_ratio,drift_verdict,unconfirmed");

/* Labels the benchmarks, and gives the gate its reasons. */
static void label_and_judge(const pdist_data *data, struct trend_findings *found,
                            struct arena *scratch)
{
    struct labels labels = {0};
    for (size_t i = 0; i < data->count; i++)
        pdist_labels_add(&labels, pdist_facts_of(data->series[i]));
    found->identities = NEW_ARRAY(scratch, struct identity, found->suite.count);
    for (size_t i = 0; found->identities && i < found->suite.count; i++) {
        const struct history *history = found->suite.at[i].history;
        struct series_facts facts = pdist_facts_of(history->first);
        facts.name = history->name;
        found->identities[i] = pdist_identify(&labels, facts, scratch);
        found->identities[i].facts.higher_is_better = history->meaning.higher_is_better;
    }
    if (found->gate)
        pdist_add_history_reasons(&found->suite, data, &labels, found->gate);
    pdist_labels_free(&labels);
}

pdist_status pdist_analyse_trend(const pdist_data *data, const struct analysis_options *given,
                                 const struct gate_options *gating, struct work *work)
{
    const struct analysis_options options = pdist_with_main_metrics(given, data);
    struct gate gate = {.strict = gating->strict};
    struct trend_findings found = {.stat = pdist_statistic_key(options.stat),
                                   .recent = gating->recent,
                                   .suite = {&options, gating, .notes = &found.notes},
                                   .gate = is_gated(gating) ? &gate : NULL};
    struct histories histories;
    pdist_status status = pdist_make_histories(data, &options, &histories, work->failure);
    if (status == PDIST_OK && !pdist_examine_benchmarks(&found.suite, &histories, &work->scratch))
        status = pdist_fail_memory(work->failure);
    if (status == PDIST_OK) {
        label_and_judge(data, &found, &work->scratch);
        pdist_notes_add_all(&found.notes, &data->notes);
        pdist_doubt_unused_thresholds(&options, data, &found.notes, found.gate);
        status = pdist_put_result(work, &pdist_trend_schema, &found);
    }
    pdist_notes_free(&found.notes);
    pdist_gate_free(&gate);
    pdist_benchmarks_free(&found.suite);
    pdist_histories_free(&histories);
    return status;
}
