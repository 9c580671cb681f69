#include "report/layout/scale.h"

#include <math.h>
#include <stdio.h>

#include "report/layout/curves.h"
#include "report/layout/layout.h"
#include "report/layout/series.h"
#include "result/keys.h"
#include "result/members.h"
#include "result/words.h"

static struct phrase say_cost(const struct datum *series, const struct datum *owner,
                              const char *key)
{
    return pdist_say_value(pdist_get_number(owner, key), pdist_get_text(series, KEY_UNIT));
}

/* "95 ms an item", "3.1 ns × n log n". */
static void say_growth(struct document *document, const struct datum *series,
                       const struct datum *law)
{
    pdist_extend_span(document, "%s",
                      pdist_say_value(fabs(pdist_get_number(law, KEY_COEFFICIENT)),
                                      pdist_get_text(series, KEY_UNIT))
                          .text);
    if (pdist_text_is(law, KEY_NAME, "n"))
        pdist_extend_span(document, " an item");
    else if (pdist_get(law, KEY_EXPONENT))
        pdist_extend_span(document, " × n^%.2f", pdist_get_number(law, KEY_EXPONENT));
    else
        pdist_extend_span(document, " × %s", pdist_text_or_empty(law, KEY_NAME));
}

/* "2.7 s of overhead plus 95 ms an item". A constant below zero is no overhead, and comes last. */
static void say_law(struct document *document, const struct datum *series, const struct datum *law)
{
    double overhead = pdist_get_number(law, KEY_OVERHEAD),
           coefficient = pdist_get_number(law, KEY_COEFFICIENT);
    if (pdist_text_is(law, KEY_NAME, "1")) {
        pdist_extend_span(document, "%s at any size", say_cost(series, law, KEY_OVERHEAD).text);
    } else if (overhead < 0 && coefficient > 0) {
        say_growth(document, series, law);
        pdist_extend_span(document, ", less %s in all",
                          pdist_say_value(-overhead, pdist_get_text(series, KEY_UNIT)).text);
    } else {
        pdist_extend_span(
            document, "%s%s %s ", say_cost(series, law, KEY_OVERHEAD).text,
            pdist_get_flag(series, KEY_HIGHER_IS_BETTER) || coefficient < 0 ? "" : " of overhead",
            coefficient < 0 ? "less" : "plus");
        say_growth(document, series, law);
    }
}

static void say_bilinear(struct document *document, const struct datum *series, bool with_errors)
{
    const struct datum *bilinear = pdist_get(series, KEY_BILINEAR),
                       *terms = pdist_get(bilinear, with_errors ? KEY_TERMS_SE : KEY_TERMS);
    pdist_extend_span(document, "%s%s",
                      say_cost(series, bilinear, with_errors ? KEY_OVERHEAD_SE : KEY_OVERHEAD).text,
                      with_errors ? "" : " of overhead");
    for (struct members at = pdist_members(terms, ""); pdist_next_member(&at);)
        pdist_extend_span(document, with_errors ? ", %s" : ", plus %s × %s",
                          say_cost(series, at.value, "").text, at.key);
}

static void add_answer(struct document *document, const struct datum *root,
                       const struct datum *series)
{
    size_t regimes = pdist_get_length(series, KEY_REGIMES);
    bool poor = pdist_get_note(series, NOTE_POOR_FIT) != NULL,
         known = regimes > 0 || pdist_get(series, KEY_BILINEAR);
    bool unclear = pdist_get_note(series, NOTE_AMBIGUOUS_GROWTH) != NULL;
    pdist_add_span(document, known && !poor && !unclear ? STRONG : CAUTION, "%s",
                   poor      ? "No law fits well; the best is "
                   : unclear ? "The class is unclear; the simplest that fits is "
                             : "");
    if (pdist_get(series, KEY_BILINEAR))
        say_bilinear(document, series, false);
    else if (regimes == 0)
        pdist_extend_span(document, "Too few points to tell");
    for (size_t i = 0; i < regimes; i++) {
        const struct datum *regime = pdist_get_item(series, KEY_REGIMES, i);
        if (i > 0)
            pdist_extend_span(document, "; from %s = %s, ",
                              pdist_text_or_empty(root, PATH(KEY_PARAMS, "0")),
                              pdist_say_plain(pdist_get_number(regime, KEY_FROM)).text);
        say_law(document, series, regime);
    }
}

static void add_line(struct document *document, const struct datum *series)
{
    const struct datum *linear = pdist_get(series, KEY_LINEAR);
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_add_span(document, DIM, "As a straight line, ruled by the largest sizes: %s",
                   say_cost(series, linear, KEY_OVERHEAD).text);
    if (pdist_get(linear, KEY_OVERHEAD_SE))
        pdist_extend_span(document, " ±%s", say_cost(series, linear, KEY_OVERHEAD_SE).text);
    pdist_extend_span(document, " plus %s", say_cost(series, linear, KEY_SLOPE).text);
    if (pdist_get(linear, KEY_SLOPE_SE))
        pdist_extend_span(document, " ±%s", say_cost(series, linear, KEY_SLOPE_SE).text);
    pdist_extend_span(document, " an item");
    if (pdist_get(linear, KEY_PEARSON))
        pdist_extend_span(document, "; r = %.4f", pdist_get_number(linear, KEY_PEARSON));
    if (document->details && pdist_get(linear, PATH(KEY_PATTERN, KEY_P)))
        pdist_extend_span(document, "; p of the residuals' pattern %s",
                          pdist_say_p(pdist_get_number(linear, PATH(KEY_PATTERN, KEY_P))).text);
    if (document->details && pdist_get(linear, PATH(KEY_NORMALITY, KEY_P)))
        pdist_extend_span(document, ", and of their normality %s",
                          pdist_say_p(pdist_get_number(linear, PATH(KEY_NORMALITY, KEY_P))).text);
}

static void add_predictions(struct document *document, const struct datum *root,
                            const struct datum *series)
{
    for (size_t i = 0; i < pdist_get_length(series, KEY_PREDICTIONS); i++) {
        const struct datum *prediction = pdist_get_item(series, KEY_PREDICTIONS, i);
        pdist_add_block(document, BLOCK_SENTENCE);
        pdist_add_span(document, PLAIN, "At");
        for (struct members at = pdist_members(prediction, KEY_AT); pdist_next_member(&at);)
            pdist_extend_span(document, " %s = %s,", at.key,
                              pdist_say_plain(pdist_get_number(at.value, "")).text);
        if (pdist_get(prediction, KEY_VALUE))
            pdist_add_span(document, STRONG, " expect %s",
                           say_cost(series, prediction, KEY_VALUE).text);
        else
            pdist_add_span(document, CAUTION, " there is no telling");
        if (pdist_get(prediction, KEY_INTERVAL))
            pdist_add_span(document, PLAIN, " (%g%% sure: %s to %s)",
                           100 * (1 - pdist_get_number(root, KEY_ALPHA)),
                           say_cost(series, prediction, PATH(KEY_INTERVAL, "0")).text,
                           say_cost(series, prediction, PATH(KEY_INTERVAL, "1")).text);
        pdist_extend_span(document, ".");
    }
}

static void add_points(struct document *document, const struct datum *root,
                       const struct datum *series)
{
    size_t count = pdist_get_length(series, KEY_POINTS), skip = pdist_rows_to_skip(document, count);
    const char *unit = pdist_get_text(series, KEY_UNIT);
    struct notation costs =
                        pdist_notation_of_column(pdist_get(series, KEY_POINTS), KEY_VALUE, unit),
                    items =
                        pdist_notation_of_column(pdist_get(series, KEY_POINTS), KEY_PER_ITEM, unit);
    pdist_add_block(document, BLOCK_TABLE);
    for (size_t axis = 0; axis < pdist_get_length(root, KEY_PARAMS); axis++)
        pdist_add_column(document, COLUMN_NUMBER,
                         pdist_text_or_empty(pdist_get_item(root, KEY_PARAMS, axis), ""));
    pdist_add_column(document, COLUMN_NUMBER,
                     pdist_text_is(series, KEY_STAT, WORD_ALL)
                         ? KEY_P50
                         : pdist_quantile_title(pdist_text_or_empty(series, KEY_STAT)).text);
    pdist_add_column(document, COLUMN_NUMBER, "an item");
    pdist_add_column(document, COLUMN_NUMBER, "samples");
    for (size_t i = 0; i < count; i = pdist_next_row(i, skip, count)) {
        const struct datum *point = pdist_get_item(series, KEY_POINTS, i);
        for (struct members at = pdist_members(point, KEY_AT); pdist_next_member(&at);)
            pdist_add_span(document, PLAIN, "%s",
                           pdist_say_plain(pdist_get_number(at.value, "")).text);
        pdist_add_span(document, PLAIN, "%s",
                       pdist_say_in_column(pdist_get_number(point, KEY_VALUE), unit, costs).text);
        pdist_add_span(
            document, PLAIN, "%s",
            pdist_say_in_column(pdist_get_number(point, KEY_PER_ITEM), unit, items).text);
        pdist_add_span(document, DIM, "%s", pdist_say_count(pdist_get_count(point, KEY_N)).text);
    }
    pdist_add_skipped_rows(document, skip, count);
}

static void add_classes(struct document *document, const struct datum *series)
{
    bool is_one_law = pdist_get_length(series, KEY_REGIMES) == 1;
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NAME, "class");
    pdist_add_column(document, COLUMN_NUMBER, "off by");
    pdist_add_column(document, COLUMN_LIST, "law");
    for (size_t i = 0; i < pdist_get_length(series, KEY_CLASSES); i++) {
        const struct datum *law = pdist_get_item(series, KEY_CLASSES, i);
        if (!pdist_get(law, KEY_ERROR))
            continue;
        if (is_one_law && pdist_text_is(series, KEY_BEST, pdist_text_or_empty(law, KEY_NAME)))
            pdist_mark_next_row(document);
        enum emphasis emphasis = pdist_get_flag(law, KEY_PLAUSIBLE) ? PLAIN : DIM;
        pdist_add_span(document, emphasis, "%s", pdist_text_or_empty(law, KEY_NAME));
        pdist_add_span(document, emphasis, "%s",
                       pdist_say_share(pdist_get_number(law, KEY_ERROR)).text);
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
    size_t count = pdist_get_length(series, KEY_POINTS);
    pdist_add_span(document, PLAIN, " · %s size%s", pdist_say_count(count).text,
                   pdist_plural(count));
    pdist_add_block(document, BLOCK_SENTENCE);
    add_answer(document, root, series);
    pdist_extend_span(document, ".");
    if (pdist_get(series, KEY_LINEAR))
        add_line(document, series);
    if (pdist_get(series, PATH(KEY_BILINEAR, KEY_OVERHEAD_SE))) {
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, DIM, "Standard errors: ");
        say_bilinear(document, series, true);
    }
    add_predictions(document, root, series);

    struct phrase product;
    snprintf(product.text, sizeof product.text, "%.30s × %.30s",
             pdist_text_or_empty(root, PATH(KEY_PARAMS, "0")),
             pdist_text_or_empty(root, PATH(KEY_PARAMS, "1")));
    enum { MOST_BREAKS_DRAWN = 4 }; /* a choice: more rules would hide the curve */
    double breaks[MOST_BREAKS_DRAWN];
    struct curve_plot plot = {KEY_SIZE,
                              KEY_VALUE,
                              pdist_get_text(series, KEY_UNIT),
                              pdist_get(root, PATH(KEY_PARAMS, "1"))
                                  ? product.text
                                  : pdist_text_or_empty(root, PATH(KEY_PARAMS, "0")),
                              "fitted",
                              "new regime",
                              breaks,
                              min_size(pdist_get_length(series, KEY_BREAKS), COUNT_OF(breaks)),
                              NULL};
    for (size_t i = 0; i < plot.rule_count; i++)
        breaks[i] = pdist_number_at(pdist_get(series, KEY_BREAKS), i);
    pdist_add_curve_plot(document, series, &plot);
    add_points(document, root, series);
    if (document->details && pdist_get(series, PATH(KEY_CLASSES, "0")))
        add_classes(document, series);
}

void pdist_lay_out_scale(struct document *document, const struct datum *root)
{
    pdist_add_each_curve(document, root,
                         &(struct curve_report){"curves", add_answer, add_report, NULL});
}
