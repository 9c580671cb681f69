#include "report/layout/tail_overview.h"

#include <stdlib.h>

#include "report/layout/layout.h"
#include "report/layout/notes.h"
#include "report/layout/overview.h"
#include "report/layout/ranking.h"
#include "report/layout/series.h"
#include "report/layout/suite_news.h"
#include "report/layout/tail_words.h"

/* How far a series' featured percentile lies beyond its median, on the side that is worse. */
static double tail_length(const struct datum *series)
{
    double length = pdist_get_number(pdist_featured_row(pdist_get(series, "ladder")), "value") -
                    pdist_shown_figure(series, "p50").value;
    return pdist_get_flag(series, "higher_is_better") ? -length : length;
}

/* Among the series of the first metric that has a tail. */
static void add_longest(struct document *document, const struct datum *list)
{
    const struct datum *longest = NULL;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++) {
        const struct datum *series = pdist_get_item(list, "", i);
        if (longest ? pdist_are_comparable(series, longest) &&
                          tail_length(series) > tail_length(longest)
                    : tail_length(series) > 0)
            longest = series;
    }
    pdist_add_block(document, BLOCK_SENTENCE);
    if (!longest) {
        pdist_add_span(document, CAUTION, "No tail shows in these samples.");
        pdist_advise(document, "Measure for longer.");
        return;
    }
    const struct datum *row = pdist_featured_row(pdist_get(longest, "ladder"));
    pdist_add_span(document, STRONG, "%s", "");
    pdist_extend_by_name(document, longest, pdist_items_differ(list, "metric"));
    pdist_extend_span(document, " reaches furthest past its median");
    pdist_add_span(document, PLAIN, ": its %s is %s%s, against %s.", pdist_say_percentile(row).text,
                   pdist_say_basis(longest, row),
                   pdist_say_in_tail_prose(longest, pdist_get_number(row, "value")).text,
                   pdist_say_in_tail_prose(longest, pdist_shown_figure(longest, "p50").value).text);
    pdist_advise(document,
                 pdist_times_the_median(longest, row) > 0 ? EXPLAIN_THE_TAIL : QUOTE_THE_TAIL);
}

/* Under --horizon, names the series of the first metric with the worst to expect. */
static void add_worst_of_all(struct document *document, const struct datum *list)
{
    const struct datum *found = NULL;
    size_t unknown = 0;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++) {
        const struct datum *series = pdist_get_item(list, "", i);
        double sign = pdist_get_flag(series, "higher_is_better") ? -1 : 1,
               value = sign * pdist_get_number(series, "worst/value");
        if (!pdist_get(series, "worst") || (found && !pdist_are_comparable(series, found)))
            continue;
        unknown += !pdist_get(series, "worst/value");
        if (!pdist_get(found, "worst/value") ||
            value > sign * pdist_get_number(found, "worst/value"))
            found = series;
    }
    if (!found)
        return;
    const struct datum *worst = pdist_get(found, "worst");
    pdist_add_block(document, BLOCK_SENTENCE);
    if (!pdist_get(worst, "value")) {
        pdist_add_span(document, CAUTION, "There is no telling the worst %s.",
                       pdist_say_horizon(worst).text);
        pdist_advise(document, "Measure for longer.");
        return;
    }
    pdist_add_span(document, STRONG, "Expect the worst %s to be %s, in %s.",
                   pdist_say_horizon(worst).text,
                   pdist_say_in_tail_prose(found, pdist_get_number(worst, "value")).text,
                   pdist_text_or_empty(found, "label"));
    if (unknown > 0)
        pdist_add_span(document, CAUTION, " For %s series there is no telling.",
                       pdist_say_count(unknown).text);
    pdist_advise(document, ALLOW_FOR_WORST);
}

static void add_row(struct document *document, const struct datum *series, struct notation column,
                    bool has_worst)
{
    const char *unit = pdist_get_text(series, "unit");
    pdist_add_span(document, PLAIN, "%s", pdist_say_count(pdist_get_count(series, "n")).text);
    for (size_t k = 0; k < pdist_get_length(series, "ladder"); k++) {
        const struct datum *row = pdist_get_item(series, "ladder", k);
        bool is_extrapolated = pdist_text_is(row, "basis", "extrapolated");
        double value =
            pdist_get_count(series, "n") == 0 && pdist_get_number(row, "percentile") == 50
                ? pdist_shown_figure(series, "p50").value
                : pdist_get_number(row, "value");
        pdist_add_span(document, is_extrapolated ? DIM : PLAIN, "%s%s",
                       is_extrapolated ? "\u2248"
                                       : pdist_sign_of_bound(pdist_is_censored_row(row), value),
                       pdist_say_in_column(value, unit, column).text);
    }
    if (has_worst)
        pdist_add_span(
            document, PLAIN, "%s",
            pdist_say_in_column(pdist_get_number(series, "worst/value"), unit, column).text);
    if (document->pictures)
        pdist_add_span(document, PLAIN, "%s", pdist_say_spread(series).text);
    pdist_add_note_cell(document, series);
}

void pdist_add_tail_overview(struct document *document, const struct datum *root)
{
    const struct datum *list = pdist_get(root, "series"), *first = pdist_get(list, "0/ladder"),
                       *worst = NULL;
    bool metrics = pdist_items_differ(list, "metric");
    struct notation column = pdist_notation_of_series_column(list, "quantiles/p50");
    pdist_open_overview(document, root);
    add_worst_of_all(document, list);
    add_longest(document, list);
    pdist_add_extremes(document, list, false);
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NAME, "name");
    pdist_add_column(document, COLUMN_NUMBER, "n");
    for (size_t k = 0; k < pdist_get_length(first, ""); k++)
        pdist_add_column(document, COLUMN_NUMBER,
                         pdist_say_percentile(pdist_get_item(first, "", k)).text);
    for (size_t i = 0; !worst && i < pdist_get_length(list, ""); i++)
        worst = pdist_get(pdist_get_item(list, "", i), "worst");
    if (worst) {
        pdist_add_column(document, COLUMN_NUMBER, "worst ");
        pdist_extend_span(document, "%s", pdist_say_horizon(worst).text);
    }
    if (document->pictures)
        pdist_add_column(document, COLUMN_NUMBER, "spread");
    pdist_add_column(document, COLUMN_NAME, "note");
    struct ranked *rows = pdist_series_in_order(document, root);
    for (size_t i = 0; rows && i < pdist_get_length(list, ""); i++) {
        pdist_add_span(document, PLAIN, "%s", "");
        pdist_extend_by_name(document, rows[i].item, metrics);
        pdist_set_subject(document, rows[i].item);
        add_row(document, rows[i].item, column, worst);
    }
    free(rows);
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_add_span(document, DIM,
                   "\u2248 is extrapolated, and - is more than the samples can tell.");
    pdist_close_overview(document, root);
}
