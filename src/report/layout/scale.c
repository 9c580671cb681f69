#include "report/layout/scale.h"

#include <math.h>
#include <stdio.h>

#include "report/layout/curves.h"
#include "report/layout/layout.h"
#include "report/layout/notes.h"
#include "report/layout/series.h"

static struct phrase say_cost(const struct datum *series, const struct datum *owner,
                              const char *key)
{
    return pdist_say_value(pdist_get_number(owner, key), pdist_get_text(series, "unit"));
}

/* "95 ms an item", "3.1 ns × n log n". */
static void say_growth(struct document *document, const struct datum *series,
                       const struct datum *law)
{
    pdist_extend_span(
        document, "%s",
        pdist_say_value(fabs(pdist_get_number(law, "coefficient")), pdist_get_text(series, "unit"))
            .text);
    if (pdist_text_is(law, "name", "n"))
        pdist_extend_span(document, " an item");
    else if (pdist_get(law, "exponent"))
        pdist_extend_span(document, " × n^%.2f", pdist_get_number(law, "exponent"));
    else
        pdist_extend_span(document, " × %s", pdist_text_or_empty(law, "name"));
}

/* "2.7 s of overhead plus 95 ms an item". A constant below zero is no overhead, and comes last. */
static void say_law(struct document *document, const struct datum *series, const struct datum *law)
{
    double overhead = pdist_get_number(law, "overhead"),
           coefficient = pdist_get_number(law, "coefficient");
    if (pdist_text_is(law, "name", "1")) {
        pdist_extend_span(document, "%s at any size", say_cost(series, law, "overhead").text);
    } else if (overhead < 0 && coefficient > 0) {
        say_growth(document, series, law);
        pdist_extend_span(document, ", less %s in all",
                          pdist_say_value(-overhead, pdist_get_text(series, "unit")).text);
    } else {
        pdist_extend_span(
            document, "%s%s %s ", say_cost(series, law, "overhead").text,
            pdist_get_flag(series, "higher_is_better") || coefficient < 0 ? "" : " of overhead",
            coefficient < 0 ? "less" : "plus");
        say_growth(document, series, law);
    }
}

static void say_bilinear(struct document *document, const struct datum *series, bool with_errors)
{
    const struct datum *bilinear = pdist_get(series, "bilinear"),
                       *terms = pdist_get(bilinear, with_errors ? "terms_se" : "terms");
    pdist_extend_span(document, "%s%s",
                      say_cost(series, bilinear, with_errors ? "overhead_se" : "overhead").text,
                      with_errors ? "" : " of overhead");
    for (struct members at = pdist_members(terms, ""); pdist_next_member(&at);)
        pdist_extend_span(document, with_errors ? ", %s" : ", plus %s × %s",
                          say_cost(series, at.value, "").text, at.key);
}

static void add_answer(struct document *document, const struct datum *root,
                       const struct datum *series)
{
    size_t regimes = pdist_get_length(series, "regimes");
    bool poor = pdist_get_note(series, NOTE_POOR_FIT) != NULL,
         known = regimes > 0 || pdist_get(series, "bilinear");
    bool unclear = pdist_get_note(series, NOTE_AMBIGUOUS_GROWTH) != NULL;
    pdist_add_span(document, known && !poor && !unclear ? STRONG : CAUTION, "%s",
                   poor      ? "No law fits well; the nearest is "
                   : unclear ? "How it grows is unclear; the best guess is "
                             : "");
    if (pdist_get(series, "bilinear"))
        say_bilinear(document, series, false);
    else if (regimes == 0)
        pdist_extend_span(document, "Too few points to tell");
    for (size_t i = 0; i < regimes; i++) {
        const struct datum *regime = pdist_get_item(series, "regimes", i);
        if (i > 0)
            pdist_extend_span(document, "; from %s = %s, ", pdist_text_or_empty(root, "params/0"),
                              pdist_say_plain(pdist_get_number(regime, "from")).text);
        say_law(document, series, regime);
    }
}

static void add_line(struct document *document, const struct datum *series)
{
    const struct datum *linear = pdist_get(series, "linear");
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_add_span(document, DIM, "As a straight line, ruled by the largest sizes: %s",
                   say_cost(series, linear, "overhead").text);
    if (pdist_get(linear, "overhead_se"))
        pdist_extend_span(document, " ±%s", say_cost(series, linear, "overhead_se").text);
    pdist_extend_span(document, " plus %s", say_cost(series, linear, "slope").text);
    if (pdist_get(linear, "slope_se"))
        pdist_extend_span(document, " ±%s", say_cost(series, linear, "slope_se").text);
    pdist_extend_span(document, " an item");
    if (pdist_get(linear, "pearson"))
        pdist_extend_span(document, "; r = %.4f", pdist_get_number(linear, "pearson"));
    if (pdist_get(linear, "pattern/p"))
        pdist_extend_span(document, "; p of the residuals' pattern %s",
                          pdist_say_p(pdist_get_number(linear, "pattern/p")).text);
    if (pdist_get(linear, "normality/p"))
        pdist_extend_span(document, ", and of their normality %s",
                          pdist_say_p(pdist_get_number(linear, "normality/p")).text);
}

static void add_predictions(struct document *document, const struct datum *root,
                            const struct datum *series)
{
    for (size_t i = 0; i < pdist_get_length(series, "predictions"); i++) {
        const struct datum *prediction = pdist_get_item(series, "predictions", i);
        pdist_add_block(document, BLOCK_SENTENCE);
        pdist_add_span(document, PLAIN, "At");
        for (struct members at = pdist_members(prediction, "at"); pdist_next_member(&at);)
            pdist_extend_span(document, " %s = %s,", at.key,
                              pdist_say_plain(pdist_get_number(at.value, "")).text);
        if (pdist_get(prediction, "value"))
            pdist_add_span(document, STRONG, " expect %s",
                           say_cost(series, prediction, "value").text);
        else
            pdist_add_span(document, CAUTION, " there is no telling");
        if (pdist_get(prediction, "interval"))
            pdist_add_span(document, PLAIN, " (%g%% sure: %s to %s)",
                           100 * (1 - pdist_get_number(root, "alpha")),
                           say_cost(series, prediction, "interval/0").text,
                           say_cost(series, prediction, "interval/1").text);
        pdist_extend_span(document, ".");
    }
}

static void add_advice(struct document *document, const struct datum *series)
{
    pdist_advise_by_finding(document, pdist_doubt_of_curve(series));
    pdist_advise_by_finding(document, pdist_get_note(series, NOTE_EXTRAPOLATION));
    pdist_advise(document, pdist_get(series, "predictions/0")
                               ? "Plan for the worse end of the interval."
                               : "Plan with this law{?; {--predict} gives the cost at any size}.");
}

/* Among curves whose laws fit, the one that grows fastest at its largest sizes comes first. */
static double weight_of_news(const struct datum *root, const struct datum *series)
{
    static const struct {
        const char *name;
        double exponent; /* of a power that grows about as fast */
    } classes[] = {{"log n", 0.1}, {"n", 1}, {"n log n", 1.1}, {"n^2", 2}, {"n^3", 3}};
    const struct datum *law = last_item(series, "regimes");
    double exponent = fmax(pdist_get_number(law, "exponent"), 0);
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        exponent = pdist_text_is(law, "name", classes[i].name) ? classes[i].exponent : exponent;
    return greater(pdist_weight_of_curve(root, series), exponent / (1 + exponent));
}

static void add_opening(struct document *document, const struct datum *root,
                        const struct ranked *rows)
{
    pdist_add_first_curve(document, root, rows, add_answer);
    add_advice(document, rows->item);
}

static void add_points(struct document *document, const struct datum *root,
                       const struct datum *series)
{
    size_t count = pdist_get_length(series, "points"), skip = pdist_rows_to_skip(document, count);
    const char *unit = pdist_get_text(series, "unit");
    struct notation costs = pdist_notation_of_column(pdist_get(series, "points"), "value", unit),
                    items = pdist_notation_of_column(pdist_get(series, "points"), "per_item", unit);
    pdist_add_block(document, BLOCK_TABLE);
    for (size_t axis = 0; axis < pdist_get_length(root, "params"); axis++)
        pdist_add_column(document, COLUMN_NUMBER,
                         pdist_text_or_empty(pdist_get_item(root, "params", axis), ""));
    pdist_add_column(document, COLUMN_NUMBER,
                     pdist_text_is(series, "stat", "all")
                         ? "median"
                         : pdist_quantile_title(pdist_text_or_empty(series, "stat")).text);
    pdist_add_column(document, COLUMN_NUMBER, "an item");
    pdist_add_column(document, COLUMN_NUMBER, "samples");
    for (size_t i = 0; i < count; i = pdist_next_row(i, skip, count)) {
        const struct datum *point = pdist_get_item(series, "points", i);
        for (struct members at = pdist_members(point, "at"); pdist_next_member(&at);)
            pdist_add_span(document, PLAIN, "%s",
                           pdist_say_plain(pdist_get_number(at.value, "")).text);
        pdist_add_span(document, PLAIN, "%s",
                       pdist_say_in_column(pdist_get_number(point, "value"), unit, costs).text);
        pdist_add_span(document, PLAIN, "%s",
                       pdist_say_in_column(pdist_get_number(point, "per_item"), unit, items).text);
        pdist_add_span(document, DIM, "%s", pdist_say_count(pdist_get_count(point, "n")).text);
    }
    pdist_add_skipped_rows(document, skip, count);
}

static void add_classes(struct document *document, const struct datum *series)
{
    bool is_one_law = pdist_get_length(series, "regimes") == 1;
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NAME, "class");
    pdist_add_column(document, COLUMN_NUMBER, "off by");
    pdist_add_column(document, COLUMN_LIST, "law");
    for (size_t i = 0; i < pdist_get_length(series, "classes"); i++) {
        const struct datum *law = pdist_get_item(series, "classes", i);
        if (!pdist_get(law, "error"))
            continue;
        if (is_one_law && pdist_text_is(series, "best", pdist_text_or_empty(law, "name")))
            pdist_mark_next_row(document);
        enum emphasis emphasis = pdist_get_flag(law, "plausible") ? PLAIN : DIM;
        pdist_add_span(document, emphasis, "%s", pdist_text_or_empty(law, "name"));
        pdist_add_span(document, emphasis, "%s",
                       pdist_say_share(pdist_get_number(law, "error")).text);
        pdist_add_span(document, emphasis, "%s", "");
        say_law(document, series, law);
    }
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_add_span(
        document, DIM,
        is_one_law ? "The marked class is the simplest that fits about as well as any other."
                   : "Each of these spans all sizes; the answer above has a law for each regime.");
}

static void add_report(struct document *document, const struct datum *root,
                       const struct datum *series)
{
    size_t count = pdist_get_length(series, "points");
    pdist_add_span(document, PLAIN, " · %s size%s", pdist_say_count(count).text,
                   pdist_plural(count));
    bool is_doubted = pdist_lead_with_doubt(document, series);
    size_t second = document->block_count + 1;
    add_predictions(document, root, series);
    pdist_add_block(document, BLOCK_SENTENCE);
    if (!is_doubted)
        pdist_add_span(document, STRONG, "%s",
                       pdist_get_flag(series, "higher_is_better") ? "It is " : "It costs ");
    add_answer(document, root, series);
    pdist_extend_span(document, ".");
    pdist_yield_from(document, second);
    if (!is_doubted)
        add_advice(document, series);
    /* A straight line beside the law would only seem to contradict it. */
    if (!document->details && pdist_get(series, "linear")) {
        pdist_mark_note_said(document, series, NOTE_NEGATIVE_OVERHEAD);
        pdist_mark_note_said(document, series, NOTE_NOT_NORMAL);
        pdist_mark_note_said(document, series, NOTE_RESIDUAL_PATTERN);
    } else if (pdist_get(series, "linear")) {
        add_line(document, series);
    }
    if (pdist_get(series, "bilinear/overhead_se")) {
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, DIM, "Standard errors: ");
        say_bilinear(document, series, true);
    }

    char product[2 * sizeof(struct phrase)]; /* if this cuts it, it is too long for a title too */
    snprintf(product, sizeof product, "%s × %s", pdist_text_or_empty(root, "params/0"),
             pdist_text_or_empty(root, "params/1"));
    enum { MOST_BREAKS_DRAWN = 4 }; /* more lines would hide the curve */
    double breaks[MOST_BREAKS_DRAWN];
    struct curve_plot plot = {
        .x = "size",
        .y = "value",
        .unit = pdist_get_text(series, "unit"),
        .x_title = pdist_get(root, "params/1") ? product : pdist_text_or_empty(root, "params/0"),
        .curve_label = "fitted",
        .rule_label = "new regime",
        .rules = breaks,
        .rule_count = min_size(pdist_get_length(series, "breaks"), COUNT_OF(breaks))};
    for (size_t i = 0; i < plot.rule_count; i++)
        breaks[i] = pdist_number_at(pdist_get(series, "breaks"), i);
    pdist_add_curve_plot(document, series, &plot);
    add_points(document, root, series);
    if (document->details && pdist_get(series, "classes/0"))
        add_classes(document, series);
}

void pdist_lay_out_scale(struct document *document, const struct datum *root)
{
    pdist_add_each_curve(
        document, root,
        &(struct curve_report){"curves", add_answer, add_report, weight_of_news, add_opening});
}
