/* The plots of one series, from the data that its analysis left under "plots". */
#include <math.h>
#include <stdio.h>

#include "base/units.h"
#include "report/layout/layout.h"

/* The least or the greatest of a list, as `pick` is fmin or fmax; NaN if it has no numbers. */
static double extreme(json_object *list, double (*pick)(double, double))
{
    double found = NAN;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++)
        found = pick(found, pdist_number_at(list, i));
    return found;
}

/* Spreads `values` over equal parts of the x axis. `bases` may be NULL. */
static void fill_marks(struct mark *marks, const struct axis *x, json_object *values,
                       json_object *bases)
{
    size_t count = marks ? pdist_get_length(values, "") : 0;
    for (size_t i = 0; i < count; i++)
        marks[i] = (struct mark){x->low + (x->high - x->low) * ((double)i + 0.5) / (double)count,
                                 pdist_number_at(values, i), pdist_number_at(bases, i)};
}

static void add_values(struct document *document, const struct plot *plot, enum layer_kind kind,
                       const char *label, json_object *values)
{
    size_t count = pdist_get_length(values, "");
    enum emphasis emphasis = kind == LAYER_BARS ? PLAIN : ACCENT;
    if (count > 0)
        fill_marks(pdist_add_layer(document, kind, emphasis, label, count), &plot->x, values, NULL);
}

static void add_marks(struct document *document, enum layer_kind kind, enum emphasis emphasis,
                      const char *label, const struct mark *given, size_t count)
{
    struct mark *marks = pdist_add_layer(document, kind, emphasis, label, count);
    if (marks)
        memcpy(marks, given, count * sizeof *marks);
}

static struct phrase say_outside(json_object *histogram)
{
    uint64_t below = pdist_get_count(histogram, "below");
    uint64_t above = pdist_get_count(histogram, "above");
    struct phrase phrase = {""};
    if (below + above > 0)
        snprintf(phrase.text, sizeof phrase.text, "+%.26s %s", pdist_say_count(below + above).text,
                 !below   ? "above"
                 : !above ? "below"
                          : "outside");
    return phrase;
}

struct phrase pdist_say_quantity(json_object *owner)
{
    const char *unit = pdist_text_or_empty(owner, "unit");
    const struct unit *known = pdist_unit_find(unit, strlen(unit));
    if (known && known->dimension == DIMENSION_TIME)
        return (struct phrase){"time"};
    struct phrase phrase = {""};
    if (!*unit)
        snprintf(phrase.text, sizeof phrase.text, "%s", pdist_text_or_empty(owner, "metric"));
    return phrase;
}

/* `plot` says how to show it. */
static void add_bars(struct document *document, json_object *histogram, struct plot plot,
                     const char *label)
{
    json_object *counts = pdist_get(histogram, "counts");
    json_object *expected = pdist_get(histogram, "expected");
    /* A model with a spike may rise a little above the bars, but must not flatten them. */
    double tallest = extreme(counts, fmax);
    plot.x.low = pdist_get_number(histogram, "low");
    plot.x.high = pdist_get_number(histogram, "high");
    plot.y = (struct axis){0, clamp(extreme(expected, fmax), tallest, 1.25 * tallest),
                           pdist_notation(NULL, 0, 0), .counts = true};
    plot.y_title = (struct phrase){"samples"};
    plot.remark = say_outside(histogram);
    if (!(plot.x.low < plot.x.high && tallest > 0))
        return;
    pdist_add_plot(document, &plot);
    add_values(document, &plot, LAYER_BARS, label, counts);
    add_values(document, &plot, LAYER_LINE, pdist_text_or_empty(histogram, "model"), expected);
    json_object *rival = pdist_get(histogram, "rival/expected");
    if (document->pictures && rival)
        fill_marks(pdist_add_layer(document, LAYER_LINE, CAUTION,
                                   pdist_text_or_empty(histogram, "rival/model"),
                                   pdist_get_length(rival, "")),
                   &plot.x, rival, NULL);
}

void pdist_add_histogram(struct document *document, json_object *series, bool small)
{
    struct plot plot = {
        .x.notation = pdist_series_notation(series), .small = small, .title = {"Histogram"}};
    if (document->pictures)
        plot.x_title = pdist_say_quantity(series);
    add_bars(document, pdist_get(series, "plots/histogram"), plot, "samples");
}

void pdist_add_both_histograms(struct document *document, json_object *comparison,
                               struct notation notation)
{
    struct plot plot = {
        .x.notation = notation, .small = true, .shares_x = true, .title = {"Both distributions"}};
    if (document->pictures)
        plot.x_title = pdist_say_quantity(comparison);
    add_bars(document, pdist_get(comparison, "samples/old/plots/histogram"), plot, "old");
    plot.shares_x = false;
    add_bars(document, pdist_get(comparison, "samples/new/plots/histogram"), plot, "new");
}

/* All the medians, and as much of the band as does not flatten them. */
static struct axis order_axis(json_object *order, struct notation notation)
{
    double low = extreme(pdist_get(order, "low"), fmin);
    double high = extreme(pdist_get(order, "high"), fmax);
    double top_median = extreme(pdist_get(order, "middle"), fmax);
    if (top_median > low)
        high = lesser(high, top_median + (top_median - low) / 2);
    return (struct axis){low, high, notation, .counts = false};
}

void pdist_add_order_plot(struct document *document, json_object *series, bool small)
{
    json_object *order = pdist_get(series, "plots/order");
    json_object *middle = pdist_get(order, "middle"), *high = pdist_get(order, "high");
    struct plot plot = {
        .x = {0, pdist_get_number(order, "count"), pdist_notation(NULL, 0, 0), .counts = true},
        .y = order_axis(order, pdist_series_notation(series)),
        .y_matters = true,
        .small = small,
        .x_title = {"in order"},
        .title = {"Samples in order"},
        .y_title = pdist_say_quantity(series),
    };
    if (!(plot.x.low < plot.x.high && plot.y.low < plot.y.high))
        return;
    pdist_add_plot(document, &plot);
    double warmup = pdist_get_number(series, "warmup");
    if (document->pictures && warmup > 0)
        add_marks(document, LAYER_RULES, CAUTION, "end of warm-up", &(struct mark){.x = warmup}, 1);
    if (pdist_get_length(middle, "") == pdist_get_count(order, "count")) {
        add_values(document, &plot, LAYER_POINTS, "samples", middle);
        return;
    }
    fill_marks(pdist_add_layer(document, LAYER_BAND, DIM, "p10 to p90", pdist_get_length(high, "")),
               &plot.x, high, pdist_get(order, "low"));
    add_values(document, &plot, LAYER_LINE, "median", middle);
}

/* ---- Only with pictures ---- */

static const struct notation percent = {.factor = 100, .unit = "%"};

static void add_pairs(struct document *document, enum layer_kind kind, enum emphasis emphasis,
                      const char *label, json_object *xs, json_object *ys)
{
    size_t count = pdist_get_length(xs, "");
    struct mark *marks = pdist_add_layer(document, kind, emphasis, label, count);
    for (size_t i = 0; marks && i < count; i++)
        marks[i] = (struct mark){pdist_number_at(xs, i), pdist_number_at(ys, i), NAN};
}

/* Joins `values` from one end of the x axis to the other. */
static void add_curve(struct document *document, const struct axis *x, enum emphasis emphasis,
                      const char *label, json_object *values)
{
    size_t count = pdist_get_length(values, "");
    struct mark *marks = pdist_add_layer(document, LAYER_LINE, emphasis, label, count);
    for (size_t i = 0; marks && i < count; i++)
        marks[i] = (struct mark){axis_value(x, (double)i / (double)(count - 1)),
                                 pdist_number_at(values, i), NAN};
}

static void add_cdf_plot(struct document *document, json_object *cdf, struct plot plot,
                         const char *model)
{
    plot.x.low = pdist_get_number(cdf, "low");
    plot.x.high = pdist_get_number(cdf, "high");
    plot.y = (struct axis){.low = 0, .high = 1, .notation = percent};
    plot.title = (struct phrase){"Cumulative distribution"};
    plot.y_title = (struct phrase){"at or below"};
    if (!(plot.x.low < plot.x.high))
        return;
    double at = pdist_get_number(cdf, "gap/at");
    struct mark ends[] = {{.x = at, .y = pdist_get_number(cdf, "gap/samples")},
                          {.x = at, .y = pdist_get_number(cdf, "gap/model")}};
    struct phrase gap;
    snprintf(gap.text, sizeof gap.text, "largest gap, %.20s",
             pdist_say_share(fabs(ends[0].y - ends[1].y)).text);
    pdist_add_plot(document, &plot);
    add_curve(document, &plot.x, PLAIN, "samples", pdist_get(cdf, "samples"));
    add_curve(document, &plot.x, ACCENT, model, pdist_get(cdf, "model"));
    add_marks(document, LAYER_MARKERS, BAD, gap.text, ends, COUNT_OF(ends));
}

static void add_qq_plot(struct document *document, json_object *qq, struct plot plot,
                        const char *model)
{
    json_object *expected = pdist_get(qq, "model"), *found = pdist_get(qq, "samples");
    double low = extreme(expected, fmin), high = extreme(expected, fmax), span = high - low;
    if (!(span > 0))
        return;
    plot.x.low = low;
    plot.x.high = high;
    plot.y = plot.x;
    plot.y.low = clamp(extreme(found, fmin), low - span, low);
    plot.y.high = clamp(extreme(found, fmax), high, high + span);
    plot.title = (struct phrase){"Q-Q plot"};
    plot.y_title = (struct phrase){"samples' quantile"};
    snprintf(plot.x_title.text, sizeof plot.x_title.text, "%.40s quantile", model);
    if (extreme(found, fmin) < plot.y.low || extreme(found, fmax) > plot.y.high)
        plot.remark = (struct phrase){"some lie outside"};
    struct mark diagonal[] = {{.x = low, .y = low}, {.x = high, .y = high}};
    pdist_add_plot(document, &plot);
    add_marks(document, LAYER_LINE, ACCENT, "perfect fit", diagonal, COUNT_OF(diagonal));
    add_pairs(document, LAYER_POINTS, PLAIN, "samples", expected, found);
}

static void add_tail_plot(struct document *document, json_object *tail, struct plot plot,
                          const char *model)
{
    json_object *x = pdist_get(tail, "x"), *shares = pdist_get(tail, "samples");
    plot.x.low = extreme(x, fmin);
    plot.x.high = extreme(x, fmax);
    plot.x.logarithmic = plot.x.low > 0 && plot.x.high > 3 * plot.x.low;
    plot.y = (struct axis){extreme(shares, fmin) / 2, 1, percent, .logarithmic = true};
    plot.title = (struct phrase){"Upper tail"};
    plot.y_title = (struct phrase){"at or above"};
    if (!(plot.x.low < plot.x.high && plot.y.low > 0))
        return;
    pdist_add_plot(document, &plot);
    add_pairs(document, LAYER_LINE, ACCENT, model, x, pdist_get(tail, "model"));
    add_pairs(document, LAYER_POINTS, PLAIN, "samples", x, shares);
}

void pdist_add_fit_plots(struct document *document, json_object *series)
{
    if (!document->pictures)
        return;
    const char *model = pdist_text_or_empty(series, "plots/histogram/model");
    struct plot plot = {.x.notation = pdist_series_notation(series),
                        .y_matters = true,
                        .x_title = pdist_say_quantity(series)};
    add_cdf_plot(document, pdist_get(series, "plots/cdf"), plot, model);
    add_qq_plot(document, pdist_get(series, "plots/qq"), plot, model);
    add_tail_plot(document, pdist_get(series, "plots/tail"), plot, model);
}

static bool has_ratio(json_object *comparison)
{
    return pdist_get_number(comparison, "ratio") > 0;
}

/* Every ratio and the threshold, and intervals as far as twice or half their ratio. */
static struct axis ratio_axis(json_object *list, double threshold)
{
    double low = greater(1 - threshold, 0.5), high = 1 + threshold;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++) {
        json_object *comparison = pdist_get_item(list, "", i);
        double ratio = pdist_get_number(comparison, "ratio");
        if (!has_ratio(comparison))
            continue;
        low = fmin(fmin(low, ratio), fmax(pdist_get_number(comparison, "interval/0"), ratio / 2));
        high = fmax(fmax(high, ratio), fmin(pdist_get_number(comparison, "interval/1"), ratio * 2));
    }
    double margin = greater(pow(high / low, 0.05), 1.001);
    return (struct axis){low / margin, high * margin, pdist_notation(NULL, 1, 0),
                         .logarithmic = true};
}

void pdist_add_ratio_plot(struct document *document, json_object *root,
                          enum emphasis (*emphasis_of)(json_object *comparison))
{
    json_object *list = pdist_get(root, "comparisons");
    size_t count = pdist_get_length(list, ""), rows = 0;
    for (size_t i = 0; i < count; i++)
        rows += has_ratio(pdist_get_item(list, "", i));
    if (!document->pictures || rows == 0)
        return;
    double threshold = fmax(pdist_get_number(root, "threshold"), 0);
    struct mark limits[] = {{.x = 1 - threshold}, {.x = 1 + threshold}};
    struct phrase interval;
    snprintf(interval.text, sizeof interval.text, "%g%% interval",
             100 * (1 - pdist_get_number(root, "alpha")));
    pdist_add_plot(document, &(struct plot){.x = ratio_axis(list, threshold),
                                            .title = {"Ratio of new to old"},
                                            .x_title = {"ratio"}});
    add_marks(document, LAYER_RULES, DIM, "no change", &(struct mark){.x = 1}, 1);
    add_marks(document, LAYER_RULES, DIM, "threshold", limits, COUNT_OF(limits));
    struct mark *mark = pdist_add_layer(document, LAYER_INTERVALS, PLAIN, interval.text, rows);
    bool metrics = pdist_items_differ(list, "metric");
    for (size_t i = 0; mark && i < count; i++) {
        json_object *comparison = pdist_get_item(list, "", i);
        if (!has_ratio(comparison))
            continue;
        *mark++ = (struct mark){.x = pdist_get_number(comparison, "ratio"),
                                .base = pdist_get_number(comparison, "interval/0"),
                                .y = pdist_get_number(comparison, "interval/1")};
        pdist_add_series_name(document, emphasis_of(comparison), comparison);
        if (metrics)
            pdist_extend_span(document, " · %s", pdist_text_or_empty(comparison, "metric"));
        pdist_extend_span(document, ": %s", pdist_text_or_empty(comparison, "verdict"));
    }
}
