#include "report/layout/trend.h"

#include <math.h>
#include <stdio.h>

#include "report/layout/curves.h"
#include "report/layout/history_news.h"
#include "report/layout/layout.h"
#include "report/layout/moves.h"
#include "report/layout/notes.h"
#include "report/layout/plots.h"

/* Only the latest changes are listed, so that the table and the plot fit one terminal. */
enum { CHANGES_SHOWN = 8 };

/* Where a build, counted from 0, lies on the plot: at its date in days, or at its number from 1.
 * Only some of a long history's builds are plotted, and the others lie evenly between them. */
static double place_of(const struct datum *history, double build)
{
    const struct datum *builds = pdist_get(history, "x"), *times = pdist_get(history, "times");
    size_t last = pdist_get_length(times, "") - 1;
    if (!times)
        return build + 1;
    size_t i =
        (size_t)clamp(build / pdist_number_at(builds, last) * (double)last, 0, (double)last - 1);
    double along = (build - pdist_number_at(builds, i)) /
                   (pdist_number_at(builds, i + 1) - pdist_number_at(builds, i));
    return (pdist_number_at(times, i) +
            along * (pdist_number_at(times, i + 1) - pdist_number_at(times, i))) /
           SECONDS_IN_A_DAY;
}

static void add_by_build(struct document *document, const struct datum *history,
                         enum layer_kind kind, enum emphasis emphasis, const char *label,
                         const struct datum *pairs)
{
    size_t count = pdist_get_length(pairs, "x");
    struct mark *marks = pdist_add_layer(document, kind, emphasis, label, count);
    for (size_t i = 0; marks && i < count; i++)
        marks[i] = (struct mark){place_of(history, pdist_number_at(pdist_get(pairs, "x"), i)),
                                 pdist_number_at(pdist_get(pairs, "y"), i), NAN};
}

static void add_history_plot(struct document *document, const struct datum *series)
{
    const struct datum *history = pdist_get(series, "plots/history");
    double low = pdist_get_number(history, "low"), high = pdist_get_number(history, "high");
    bool is_dated = pdist_get(history, "times");
    struct plot plot = {
        .x = {place_of(history, 0), place_of(history, pdist_get_number(series, "n") - 1),
              pdist_notation(NULL, 0, 0), .counts = !is_dated, .dates = is_dated},
        .y = {.low = low,
              .high = high,
              .notation = pdist_notation(pdist_get_text(series, "unit"),
                                         greater(fabs(low), fabs(high)), high - low)},
        .y_matters = true,
        .tall = true,
        .x_title = is_dated ? (struct phrase){"date (UTC)"} : (struct phrase){"builds"}};
    plot.y_title = pdist_say_quantity(series);
    if (!(plot.x.low < plot.x.high && low < high))
        return;
    size_t count = pdist_get_length(history, "x"), outside = 0;
    for (size_t i = 0; i < count; i++) {
        double value = pdist_number_at(pdist_get(history, "y"), i);
        outside += value < low || value > high;
    }
    if (outside > 0)
        snprintf(plot.remark.text, sizeof plot.remark.text, "+%zu off the plot", outside);
    pdist_add_plot(document, &plot);
    add_by_build(document, history, LAYER_POINTS, DIM, "builds", history);
    add_by_build(document, history, LAYER_LINE, ACCENT,
                 pdist_get_length(series, "drifts") > 0 ? "drifting level" : "level",
                 pdist_get(series, "plots/curve"));
    count = pdist_get_length(series, "changes");
    struct mark *marks =
        count ? pdist_add_layer(document, LAYER_RULES, CAUTION, "change", count) : NULL;
    for (size_t i = 0; marks && i < count; i++)
        marks[i] = (struct mark){
            place_of(history,
                     pdist_get_number(pdist_get_item(series, "changes", i), "index") - 0.5),
            NAN, NAN};
}

static size_t first_shown(const struct document *document, size_t count)
{
    return document->details || count <= CHANGES_SHOWN ? 0 : count - CHANGES_SHOWN;
}

static void add_hidden_rows(struct document *document, size_t count)
{
    if (count == 0)
        return;
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_add_span(document, DIM, "%s has the %s before these.",
                   pdist_say_option(document, "--details").text, pdist_say_count(count).text);
}

static void add_level_columns(struct document *document)
{
    pdist_add_column(document, COLUMN_NUMBER, "before");
    pdist_add_column(document, COLUMN_NUMBER, "after");
    pdist_add_column(document, COLUMN_NUMBER, "change");
    pdist_add_column(document, COLUMN_NAME, "");
}

/* Of a change or a drift. */
static void add_level_cells(struct document *document, const struct datum *series,
                            const struct datum *move)
{
    double before = pdist_get_number(move, "before"), after = pdist_get_number(move, "after");
    struct notation notation = pdist_notation(
        pdist_get_text(series, "unit"), greater(fabs(before), fabs(after)), fabs(after - before));
    pdist_add_span(document, PLAIN, "%s", pdist_say_measured(notation, before).text);
    pdist_add_span(document, PLAIN, "%s", pdist_say_measured(notation, after).text);
    pdist_add_span(document, PLAIN, "%s", pdist_say_size_of_move(series, move).text);
    pdist_add_verdict_of_move(document, series, move);
}

static void add_drifts(struct document *document, const struct datum *series)
{
    size_t count = pdist_get_length(series, "drifts"), first = first_shown(document, count);
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NAME, "drift from");
    pdist_add_column(document, COLUMN_NAME, "to");
    add_level_columns(document);
    for (size_t i = first; i < count; i++) {
        const struct datum *drift = pdist_get_item(series, "drifts", i);
        pdist_add_span(document, PLAIN, "%s", "");
        pdist_extend_by_build(document, drift, "from_at", "from");
        pdist_add_span(document, PLAIN, "%s", "");
        pdist_extend_by_build(document, drift, "to_at", "to");
        add_level_cells(document, series, drift);
    }
    add_hidden_rows(document, first);
}

static void add_changes(struct document *document, const struct datum *series)
{
    size_t count = pdist_get_length(series, "changes"), first = first_shown(document, count);
    pdist_add_block(document, BLOCK_TABLE);
    /* A build's place in the history would be a second number beside one that is its label. */
    bool labelled = pdist_get(series, "changes/0/at") &&
                    !is_all_digits(span_of(pdist_text_or_empty(series, "changes/0/at"))),
         dated =
             pdist_get(series, "changes/0/date") &&
             !pdist_text_is(series, "changes/0/at", pdist_text_or_empty(series, "changes/0/date"));
    if (labelled)
        pdist_add_column(document, COLUMN_NUMBER, "build");
    if (dated)
        pdist_add_column(document, COLUMN_NAME, "date");
    pdist_add_column(document, COLUMN_NAME, "from");
    add_level_columns(document);
    for (size_t i = first; i < count; i++) {
        const struct datum *change = pdist_get_item(series, "changes", i);
        if (labelled)
            pdist_add_span(document, PLAIN, "%s",
                           pdist_say_count(pdist_get_count(change, "index") + 1).text);
        if (dated)
            pdist_add_span(document, PLAIN, "%s", pdist_text_or_empty(change, "date"));
        pdist_add_span(document, PLAIN, "%s", "");
        pdist_extend_by_build(document, change, "at", "index");
        add_level_cells(document, series, change);
    }
    add_hidden_rows(document, first);
}

static void add_report(struct document *document, const struct datum *root,
                       const struct datum *series)
{
    uint64_t n = pdist_get_count(series, "n");
    pdist_add_span(document, PLAIN, " · %s build%s", pdist_say_count(n).text, pdist_plural(n));
    if (pdist_get(series, "from") && n > 1)
        pdist_extend_span(document, ", %s to %s", pdist_text_or_empty(series, "from"),
                          pdist_text_or_empty(series, "to"));
    pdist_add_history_opening(document, root, series);
    add_history_plot(document, series);
    if (pdist_get(series, "changes/0"))
        add_changes(document, series);
    if (pdist_get(series, "drifts/0"))
        add_drifts(document, series);
}

void pdist_lay_out_trend(struct document *document, const struct datum *root)
{
    pdist_add_each_curve(document, root,
                         &(struct curve_report){"histories", pdist_add_history_answer, add_report,
                                                pdist_weight_of_history,
                                                pdist_add_opening_of_histories});
}
