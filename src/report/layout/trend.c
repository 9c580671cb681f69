#include "report/layout/trend.h"

#include <math.h>
#include <stdio.h>

#include "report/layout/curves.h"
#include "report/layout/layout.h"
#include "report/layout/plots.h"
#include "result/keys.h"
#include "result/words.h"

/* A choice, so that the table and the plot share a terminal. */
enum { CHANGES_SHOWN = 8 };

static void say_place(struct document *document, json_object *change)
{
    if (pdist_get(change, KEY_AT))
        pdist_extend_span(document, "%s", pdist_text_or_empty(change, KEY_AT));
    else
        pdist_extend_span(document, "build %s",
                          pdist_say_count(pdist_get_count(change, KEY_INDEX) + 1).text);
}

static struct phrase say_size(json_object *series, json_object *change)
{
    struct phrase phrase;
    double ratio = pdist_get_number(change, KEY_RATIO),
           step = pdist_get_number(change, KEY_AFTER) - pdist_get_number(change, KEY_BEFORE);
    snprintf(phrase.text, sizeof phrase.text, "%s%.70s", step > 0 ? "+" : "",
             (isnan(ratio) ? pdist_say_value(step, pdist_get_text(series, KEY_UNIT))
                           : pdist_say_share(ratio - 1))
                 .text);
    return phrase;
}

static enum emphasis emphasis_of(json_object *change)
{
    return pdist_get_flag(change, KEY_PROVISIONAL)          ? CAUTION
           : pdist_text_is(change, KEY_VERDICT, WORD_WORSE) ? BAD
                                                            : GOOD;
}

static void add_answer(struct document *document, json_object *root, json_object *series)
{
    (void)root;
    size_t count = pdist_get_length(series, KEY_CHANGES);
    if (count == 0 && pdist_get_note(series, NOTE_TOO_FEW_SAMPLES)) {
        pdist_add_span(document, CAUTION, "Too short to tell");
    } else if (count == 0) {
        pdist_add_span(
            document, PLAIN, "No change: it stays near %s",
            pdist_say_value(pdist_get_number(series, KEY_LEVEL), pdist_get_text(series, KEY_UNIT))
                .text);
    } else {
        json_object *last = pdist_get_item(series, KEY_CHANGES, count - 1);
        pdist_add_span(document, emphasis_of(last), "%s %s (%s) at ",
                       pdist_get_flag(last, KEY_PROVISIONAL) ? "It may have got" : "It got",
                       pdist_text_or_empty(last, KEY_VERDICT), say_size(series, last).text);
        say_place(document, last);
        if (count > 1)
            pdist_extend_span(document, ", the last of %s changes", pdist_say_count(count).text);
    }
}

static void add_levels(struct document *document, json_object *series, double end)
{
    const double step_width = 0.01; /* in builds: too little to see, but x keeps rising */
    size_t count = pdist_get_length(series, KEY_CHANGES);
    struct mark *marks = pdist_add_layer(document, LAYER_LINE, ACCENT, "level", 2 * count + 2);
    for (size_t i = 0; marks && i <= count; i++) {
        json_object *change = pdist_get_item(series, KEY_CHANGES, i);
        double level =
            change ? pdist_get_number(change, KEY_BEFORE) : pdist_get_number(series, KEY_LEVEL);
        marks[2 * i] = (struct mark){i ? marks[2 * i - 1].x + step_width : 1, level, NAN};
        marks[2 * i + 1] =
            (struct mark){change ? pdist_get_number(change, KEY_INDEX) + 0.5 : end, level, NAN};
    }
}

static void add_history_plot(struct document *document, json_object *series)
{
    json_object *history = pdist_get(series, PATH(KEY_PLOTS, KEY_HISTORY));
    double low = pdist_get_number(history, KEY_LOW), high = pdist_get_number(history, KEY_HIGH);
    struct plot plot = {
        .x = {1, pdist_get_number(series, KEY_N), pdist_notation(NULL, 0, 0), .counts = true},
        .y = {.low = low,
              .high = high,
              .notation = pdist_notation(pdist_get_text(series, KEY_UNIT),
                                         greater(fabs(low), fabs(high)), high - low)},
        .y_matters = true,
        .tall = true,
        .x_title = {"builds"}};
    plot.y_title = pdist_say_quantity(series);
    if (!(plot.x.low < plot.x.high && low < high))
        return;
    size_t count = pdist_get_length(history, KEY_X), outside = 0;
    for (size_t i = 0; i < count; i++) {
        double value = pdist_number_at(pdist_get(history, KEY_Y), i);
        outside += value < low || value > high;
    }
    if (outside > 0)
        snprintf(plot.remark.text, sizeof plot.remark.text, "+%zu outside", outside);
    pdist_add_plot(document, &plot);
    struct mark *marks = pdist_add_layer(document, LAYER_POINTS, DIM, "builds", count);
    for (size_t i = 0; marks && i < count; i++)
        marks[i] = (struct mark){pdist_number_at(pdist_get(history, KEY_X), i) + 1,
                                 pdist_number_at(pdist_get(history, KEY_Y), i), NAN};
    add_levels(document, series, plot.x.high);
    count = pdist_get_length(series, KEY_CHANGES);
    marks = count ? pdist_add_layer(document, LAYER_RULES, CAUTION, "change", count) : NULL;
    for (size_t i = 0; marks && i < count; i++)
        marks[i] = (struct mark){
            pdist_get_number(pdist_get_item(series, KEY_CHANGES, i), KEY_INDEX) + 0.5, NAN, NAN};
}

static void add_changes(struct document *document, json_object *series)
{
    size_t count = pdist_get_length(series, KEY_CHANGES),
           first = document->details || count <= CHANGES_SHOWN ? 0 : count - CHANGES_SHOWN;
    pdist_add_block(document, BLOCK_TABLE);
    bool labelled = pdist_get(series, PATH(KEY_CHANGES, "0", KEY_AT)) != NULL,
         dated = pdist_get(series, PATH(KEY_CHANGES, "0", KEY_DATE)) &&
                 !pdist_text_is(series, PATH(KEY_CHANGES, "0", KEY_AT),
                                pdist_text_or_empty(series, PATH(KEY_CHANGES, "0", KEY_DATE)));
    if (labelled)
        pdist_add_column(document, COLUMN_NUMBER, "build");
    if (dated)
        pdist_add_column(document, COLUMN_NAME, "date");
    pdist_add_column(document, COLUMN_NAME, "from");
    pdist_add_column(document, COLUMN_NUMBER, "before");
    pdist_add_column(document, COLUMN_NUMBER, "after");
    pdist_add_column(document, COLUMN_NUMBER, "change");
    pdist_add_column(document, COLUMN_NAME, "");
    for (size_t i = first; i < count; i++) {
        json_object *change = pdist_get_item(series, KEY_CHANGES, i);
        double before = pdist_get_number(change, KEY_BEFORE),
               after = pdist_get_number(change, KEY_AFTER);
        struct notation notation =
            pdist_notation(pdist_get_text(series, KEY_UNIT), greater(fabs(before), fabs(after)),
                           fabs(after - before));
        if (labelled)
            pdist_add_span(document, PLAIN, "%s",
                           pdist_say_count(pdist_get_count(change, KEY_INDEX) + 1).text);
        if (dated)
            pdist_add_span(document, PLAIN, "%s", pdist_text_or_empty(change, KEY_DATE));
        pdist_add_span(document, PLAIN, "%s", "");
        say_place(document, change);
        pdist_add_span(document, PLAIN, "%s", pdist_say_measured(notation, before).text);
        pdist_add_span(document, PLAIN, "%s", pdist_say_measured(notation, after).text);
        pdist_add_span(document, PLAIN, "%s", say_size(series, change).text);
        pdist_add_span(
            document, emphasis_of(change), "%s%s", pdist_text_or_empty(change, KEY_VERDICT),
            pdist_get_flag(change, KEY_PROVISIONAL) ? ", provisional: wait for more builds" : "");
    }
    if (first > 0) {
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, DIM, "--details has the %s before these.",
                       pdist_say_count(first).text);
    }
}

static void add_report(struct document *document, json_object *root, json_object *series)
{
    uint64_t n = pdist_get_count(series, KEY_N);
    pdist_add_span(document, PLAIN, " · %s build%s", pdist_say_count(n).text, pdist_plural(n));
    if (pdist_get(series, KEY_FROM) && n > 1)
        pdist_extend_span(document, ", %s to %s", pdist_text_or_empty(series, KEY_FROM),
                          pdist_text_or_empty(series, KEY_TO));
    pdist_add_block(document, BLOCK_SENTENCE);
    add_answer(document, root, series);
    pdist_extend_span(document, ".");
    add_history_plot(document, series);
    if (pdist_get(series, PATH(KEY_CHANGES, "0")))
        add_changes(document, series);
}

void pdist_lay_out_trend(struct document *document, json_object *root)
{
    pdist_add_each_curve(document, root,
                         &(struct curve_report){"histories", add_answer, add_report});
}
