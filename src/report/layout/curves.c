#include "report/layout/curves.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "report/layout/layout.h"
#include "report/layout/notes.h"
#include "report/layout/plots.h"
#include "report/layout/ranking.h"
#include "report/layout/series.h"

struct phrase pdist_say_plain(double value)
{
    struct phrase phrase = {"-"};
    if (value == floor(value) && value >= 0 && value < ALL_DIGITS_BELOW)
        return pdist_say_whole(value);
    if (!isnan(value))
        snprintf(phrase.text, sizeof phrase.text,
                 fabs(value) >= 1000 && fabs(value) < ALL_DIGITS_BELOW ? "%.0f" : "%.4g", value);
    return phrase;
}

/* Factors for the y axis of a curve, chosen for how the plot looks. */
static const double LOGARITHMIC_FROM = 30; /* beyond it, the low points would lie on the x axis */
static const double MOST_OVERSHOOT = 1.5;  /* leaves the points two thirds of the height */
static const double HEADROOM = 1.05;       /* keeps the top marker off the frame */

static void widen(struct axis *axis, double value)
{
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

void pdist_add_curve_plot(struct document *document, const struct datum *series,
                          const struct curve_plot *keys)
{
    const struct datum *points = pdist_get(series, "points"),
                       *curve = pdist_get(series, "plots/curve");
    size_t count = pdist_get_length(points, "");
    struct plot plot = {.x = {.low = NAN, .high = NAN},
                        .y = {.low = NAN, .high = NAN},
                        .y_matters = true,
                        .tall = true};
    for (size_t i = 0; i < count; i++) {
        widen(&plot.x, pdist_get_number(pdist_get_item(points, "", i), keys->x));
        widen(&plot.y, pdist_get_number(pdist_get_item(points, "", i), keys->y));
    }
    plot.x.logarithmic = pdist_get_flag(curve, "logarithmic");
    plot.y.logarithmic =
        plot.x.logarithmic && plot.y.low > 0 && plot.y.high > LOGARITHMIC_FROM * plot.y.low;
    /* Make room for a law that rises above the points, but not so much that they look flat. */
    plot.y.high = fmax(plot.y.high, fmin(pdist_extreme(pdist_get(curve, "y"), fmax),
                                         MOST_OVERSHOOT * plot.y.high));
    /* From zero, so that a level cost looks level. */
    if (!plot.y.logarithmic)
        plot.y =
            (struct axis){.low = lesser(plot.y.low, 0), .high = HEADROOM * greater(plot.y.high, 0)};
    plot.x.notation = pdist_notation(NULL, plot.x.high, 0);
    plot.y.notation = pdist_notation(keys->unit, plot.y.high, 0);
    plot.x_title = pdist_axis_title(keys->x_title, keys->x);
    plot.y_title = pdist_say_quantity(series);
    if (keys->y_title)
        snprintf(plot.y_title.text, sizeof plot.y_title.text, "%s", keys->y_title);
    if (!(plot.x.low < plot.x.high && plot.y.low < plot.y.high))
        return;

    pdist_add_plot(document, &plot);
    bool scattered = pdist_get_flag(curve, "scattered");
    if (curve && !scattered)
        pdist_add_pairs_of(document, LAYER_LINE, ACCENT, keys->curve_label, pdist_get(curve, "x"),
                           pdist_get(curve, "y"));
    struct mark *marks = keys->rule_count ? pdist_add_layer(document, LAYER_RULES, CAUTION,
                                                            keys->rule_label, keys->rule_count)
                                          : NULL;
    for (size_t i = 0; marks && i < keys->rule_count; i++)
        marks[i] = (struct mark){keys->rules[i], NAN, NAN};
    marks = pdist_add_layer(document, LAYER_MARKERS, STRONG, "measured", count);
    for (size_t i = 0; marks && i < count; i++)
        marks[i] = (struct mark){pdist_get_number(pdist_get_item(points, "", i), keys->x),
                                 pdist_get_number(pdist_get_item(points, "", i), keys->y), NAN};
    if (scattered)
        pdist_add_pairs_of(document, LAYER_POINTS, ACCENT, keys->curve_label, pdist_get(curve, "x"),
                           pdist_get(curve, "y"));
}

size_t pdist_rows_to_skip(const struct document *document, size_t count)
{
    /* In a terminal the table must fit on one screen with its plot. A page has room for more. */
    enum { ROWS = 10, PAGE_ROWS = 50 };
    if (document->pictures)
        return count <= PAGE_ROWS ? 0 : (count - 2) / (PAGE_ROWS - 2);
    return document->details || count <= ROWS + 2 ? 0 : (count - 2) / (ROWS - 1);
}

void pdist_add_skipped_rows(struct document *document, size_t skip, size_t count)
{
    if (skip == 0)
        return;
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_add_span(
        document, DIM, "%s has all %s.",
        pdist_say_option(document, document->pictures ? "--format json" : "--details").text,
        pdist_say_count(count).text);
}

static enum note_code code_of_doubt(const struct datum *series)
{
    return pdist_get_note(series, NOTE_TOO_FEW_SAMPLES) ? NOTE_TOO_FEW_SAMPLES
           : pdist_get_note(series, NOTE_POOR_FIT)      ? NOTE_POOR_FIT
                                                        : NOTE_AMBIGUOUS_GROWTH;
}

const struct datum *pdist_doubt_of_curve(const struct datum *series)
{
    return pdist_get_note(series, code_of_doubt(series));
}

bool pdist_lead_with_doubt(struct document *document, const struct datum *series)
{
    return pdist_lead_with_note(document, series, code_of_doubt(series), CAUTION);
}

double pdist_weight_of_curve(const struct datum *root, const struct datum *series)
{
    (void)root;
    const struct datum *failing = pdist_get_note(series, NOTE_FAILING_LOAD);
    return failing ? 2 + 1 / (1 + fmax(pdist_get_number(failing, "values/load"), 0))
           : pdist_get_note(series, NOTE_POOR_FIT) ? 1
                                                   : 0;
}

void pdist_add_first_curve(struct document *document, const struct datum *root,
                           const struct ranked *rows, curve_answer *add_answer)
{
    const struct datum *list = pdist_get(root, "series");
    bool metrics = pdist_items_differ(list, "metric");
    size_t count = pdist_get_length(list, ""), doubted = 0;
    for (size_t i = 0; i < count; i++)
        doubted += pdist_doubt_of_curve(rows[i].item) != NULL;
    const struct datum *doubt = pdist_doubt_of_curve(rows->item);
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, doubt ? CAUTION : STRONG, "%s", "");
    pdist_extend_by_name(document, rows->item, metrics);
    pdist_extend_span(document, ": ");
    if (doubt) {
        pdist_extend_by_finding(document, doubt, PART_SEEN);
    } else {
        add_answer(document, root, rows->item);
        pdist_extend_span(document, ".");
    }
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_yield_to_advice(document);
    pdist_add_span(document, PLAIN, "%s", "");
    pdist_extend_by_template(document,
                             "The table has the answer for each of the {count} curves{doubted?; "
                             "{doubted} of them {doubted#is|are} in doubt}.",
                             FINDING("curves", COUNT("count", count), COUNT("doubted", doubted)));
}

static void add_overview(struct document *document, const struct datum *root,
                         const struct curve_report *report)
{
    const struct datum *list = pdist_get(root, "series");
    size_t count = pdist_get_length(list, "");
    bool metrics = pdist_items_differ(list, "metric");
    struct ranked *rows = pdist_rank_items(document, root, list, report->weigh);
    if (!rows)
        return;
    pdist_add_block(document, BLOCK_HEADING);
    pdist_add_span(document, STRONG, "%s %s", pdist_say_count(count).text, report->plural);
    report->add_opening(document, root, rows);
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NAME, "name");
    if (metrics)
        pdist_add_column(document, COLUMN_NAME, "metric");
    pdist_add_column(document, COLUMN_NAME, "note");
    pdist_add_column(document, COLUMN_LIST, "answer");
    for (const struct ranked *row = rows; row < rows + count; row++) {
        pdist_add_series_name(document, PLAIN, row->item);
        pdist_set_subject(document, row->item);
        if (metrics)
            pdist_add_span(document, PLAIN, "%s", pdist_text_or_empty(row->item, "metric"));
        pdist_add_note_cell(document, row->item);
        report->add_answer(document, root, row->item);
    }
    pdist_gather_notes(document, list);
    free(rows);
}

void pdist_add_each_curve(struct document *document, const struct datum *root,
                          const struct curve_report *report)
{
    const struct datum *list = pdist_get(root, "series");
    size_t count = pdist_get_length(list, "");
    if (count > 1)
        add_overview(document, root, report);
    if (count > 1 && !document->details) {
        pdist_add_block(document, BLOCK_SENTENCE);
        pdist_add_span(document, DIM, "%s gives the full report of each.",
                       document->details_option.text);
    }
    for (size_t i = 0; i < count && (count == 1 || document->details); i++) {
        const struct datum *series = pdist_get_item(list, "", i);
        pdist_add_heading(document, series, NULL);
        report->add_report(document, root, series);
        pdist_add_notes(document, series);
    }
    pdist_end_section(document);
    pdist_add_notes(document, root);
}
