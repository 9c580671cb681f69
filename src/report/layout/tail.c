#include "report/layout/tail.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/statistic.h"
#include "report/layout/layout.h"
#include "report/layout/nines_plot.h"
#include "report/layout/notes.h"
#include "report/layout/overview.h"
#include "report/layout/ranking.h"
#include "report/layout/series.h"
#include "report/layout/suite_news.h"

/* The report leads with this percentile, which service objectives often name. */
static const double USUAL_OBJECTIVE = 99.9;

#define QUOTE_THE_TAIL "Quote that percentile with its interval, and the worst sample beside it."
#define ALLOW_FOR_WORST "Allow for that in time limits, or find the cause{? with {pdist explain}}."

/* In a sentence each value has a unit of its own, as a tail may span several. */
static const struct notation IN_PROSE = {1, NULL, 0};

static struct phrase say_as(const struct datum *series, double value, struct notation column)
{
    double median = pdist_get_number(series, "quantiles/p50");
    double spread = pdist_get_number(series, "quantiles/p90") - median;
    if (isnan(value))
        return (struct phrase){"-"};
    /* Noise that is slight beside its floor needs more than three digits. */
    if (spread > 0 && fabs(value - median) < fabs(median) / 10 && spread < fabs(median) / 100)
        return pdist_say_measured(pdist_series_notation(series), value);
    return pdist_say_in_column(value, pdist_get_text(series, "unit"), column);
}

static struct phrase say_in(const struct datum *series, double value)
{
    return say_as(series, value, IN_PROSE);
}

static bool is_censored(const struct datum *row)
{
    return pdist_text_is(row, "basis", "censored");
}

static const char *sign_of_bound(bool is_lower_bound, double value)
{
    return is_lower_bound && !isnan(value) ? AT_LEAST : "";
}

static struct phrase say_percentile(const struct datum *row)
{
    return pdist_quantile_title(pdist_quantile_key(pdist_get_number(row, "percentile")).text);
}

/* Ends that read the same are said once. */
static struct phrase say_ends(const struct datum *series, const struct datum *ends,
                              struct notation column)
{
    double low = pdist_number_at(ends, 0), high = pdist_number_at(ends, 1);
    struct phrase from = say_as(series, low, column), to = say_as(series, high, column), phrase;
    if (strcmp(from.text, to.text) == 0)
        return from;
    if (!isnan(low) && !isnan(high))
        snprintf(phrase.text, sizeof phrase.text, "%.36s to %.36s", from.text, to.text);
    else
        snprintf(phrase.text, sizeof phrase.text, "%.36s or %s", isnan(high) ? from.text : to.text,
                 isnan(high) ? "more" : "less");
    return phrase;
}

static struct phrase say_interval(const struct datum *series, const struct datum *owner)
{
    return say_ends(series, pdist_get(owner, "interval"), IN_PROSE);
}

/* Adds the interval in brackets after the value, unless it would only repeat that. Either way it
 * starts a plain span, in which the sentence goes on. */
static void add_interval(struct document *document, const struct datum *series,
                         const struct datum *owner, double alpha)
{
    struct phrase interval = say_interval(series, owner);
    if (strcmp(interval.text, say_in(series, pdist_get_number(owner, "value")).text) == 0 ||
        !(pdist_get(owner, "interval/0") || pdist_get(owner, "interval/1")))
        pdist_add_span(document, PLAIN, "%s", "");
    else
        pdist_add_span(document, PLAIN, " (%g%% sure: %s)", 100 * (1 - alpha), interval.text);
}

/* The minimum or the maximum. Of buckets, only its bounds may be known. */
static struct phrase say_extreme(const struct datum *series, const char *key)
{
    const struct datum *ends = pdist_get(pdist_find(series, "all_attempts"), key);
    if (ends)
        return say_ends(series, ends, IN_PROSE);
    ends = pdist_get(pdist_get(series, "figure_bounds"), key);
    bool is_exact = !ends || pdist_number_at(ends, 0) == pdist_number_at(ends, 1);
    return is_exact ? say_in(series, pdist_get_number(series, key))
                    : say_ends(series, ends, IN_PROSE);
}

static struct phrase say_duration(double seconds)
{
    static const struct {
        double seconds;
        const char *name;
    } units[] = {{86400, "days"}, {3600, "hours"}, {60, "minutes"}, {1, "seconds"}};
    size_t at = 0;
    while (at + 1 < COUNT_OF(units) && seconds < 2 * units[at].seconds)
        at++;
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.40s %s",
             pdist_say_whole(greater(ceil(seconds / units[at].seconds), 2)).text, units[at].name);
    return phrase;
}

static struct phrase say_need(const struct datum *row)
{
    double samples = pdist_get_number(row, "samples_needed"),
           seconds = pdist_get_number(row, "seconds_needed");
    struct phrase phrase = {""};
    if (!isnan(seconds))
        return say_duration(seconds);
    if (!isnan(samples))
        snprintf(phrase.text, sizeof phrase.text, "%.40s samples", pdist_say_about(samples).text);
    return phrase;
}

/* The row nearest to the usual objective, from below, that has a value; or NULL. */
static const struct datum *featured_row(const struct datum *rows)
{
    const struct datum *found = NULL;
    for (size_t i = 0; i < pdist_get_length(rows, ""); i++) {
        const struct datum *row = pdist_get_item(rows, "", i);
        if (pdist_get(row, "value") && pdist_get_number(row, "percentile") <= USUAL_OBJECTIVE)
            found = row;
    }
    return found;
}

/* Whether the percentile is so much slower with the failed attempts that this is the news. */
static bool failures_count(const struct datum *series, const struct datum *row)
{
    double value = pdist_get_number(row, "value");
    return !pdist_get_flag(series, "higher_is_better") && !pdist_find(series, "all_attempts") &&
           value > 0 && pdist_get_number(row, "with_failures") >= 2 * value;
}

/* How many times the median a row's value is, if that is worth saying; or 0. */
static double times_the_median(const struct datum *series, const struct datum *row)
{
    double value = pdist_get_number(row, "value"), median = pdist_shown_figure(series, "p50").value;
    return !pdist_get_flag(series, "higher_is_better") && median > 0 && value >= 2 * median
               ? value / median
               : 0;
}

/* What stands before the value of a row in a sentence. */
static const char *say_basis(const struct datum *series, const struct datum *row)
{
    return is_censored(row) ? "at least "
           : pdist_text_is(row, "basis", "extrapolated") || pdist_get(series, "quantile_bounds")
               ? "estimated at "
               : "";
}

static void add_percentile(struct document *document, const struct datum *series,
                           const struct datum *row, double alpha)
{
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, STRONG, "%s%s is %s%s",
                   pdist_get_number(row, "percentile") == 50 ? "The " : "",
                   say_percentile(row).text, say_basis(series, row),
                   say_in(series, pdist_get_number(row, "value")).text);
    if (is_censored(row))
        pdist_add_span(document, PLAIN, "%s", "");
    else
        add_interval(document, series, row, alpha);
    if (failures_count(series, row))
        pdist_extend_span(document, ", but %s with the failures",
                          say_in(series, pdist_get_number(row, "with_failures")).text);
    else if (times_the_median(series, row) > 0)
        pdist_extend_span(document, ", %s times the median",
                          pdist_say_roughly(times_the_median(series, row)).text);
    pdist_extend_span(document, ".");
}

static void add_correction(struct document *document, const struct datum *series)
{
    const struct datum *corrected = featured_row(pdist_get(series, "corrected"));
    if (!(pdist_get_number(series, "unsent") > 0))
        return;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, CAUTION,
                   "With the %s requests that a waiting sender held back, %s would be %s%s.",
                   pdist_say_whole(pdist_get_number(series, "unsent")).text,
                   say_percentile(corrected).text, say_basis(series, corrected),
                   say_in(series, pdist_get_number(corrected, "value")).text);
    pdist_advise(document, "Quote the corrected figures, which are what users would have met.");
}

/* The slowest sample, and how much of all the time the slowest ones took. */
static void add_slowest(struct document *document, const struct datum *series, bool of_successes)
{
    bool mirrored = pdist_get_flag(series, "higher_is_better");
    size_t shares = pdist_get_length(series, "time_shares");
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_yield_to_advice(document);
    pdist_add_span(document, PLAIN, "The %s was %s.",
                   mirrored       ? "lowest"
                   : of_successes ? "slowest success"
                                  : "slowest",
                   say_extreme(series, mirrored ? "min" : "max").text);
    for (size_t i = 0; i < (document->details ? shares : min_size(shares, 1)); i++) {
        const struct datum *share = pdist_get_item(series, "time_shares", i);
        if (pdist_get(share, "share_of_total"))
            pdist_extend_span(document, " The slowest %g%% took %s%s.",
                              100 * pdist_get_number(share, "slowest"),
                              pdist_say_share(pdist_get_number(share, "share_of_total")).text,
                              i == 0 ? " of all the time" : "");
    }
}

/* Failures and caps have had advice of their own. */
static void add_advice(struct document *document, const struct datum *series,
                       const struct datum *row)
{
    struct phrase need = say_need(row), name = say_percentile(row);
    if (is_censored(row) || pdist_get_number(series, "unsent") > 0)
        return;
    if (*need.text)
        pdist_advise_with(
            document, "{is_time?Measure for|Take} {need} in all before you rely on this {name}.",
            FINDING("pin_down", FLAG("is_time", pdist_get(row, "seconds_needed") != NULL),
                    NAME("need", need.text), NAME("name", name.text)));
    if (pdist_get_number(row, "percentile") < USUAL_OBJECTIVE &&
        pdist_get_note(series, NOTE_BEYOND_SAMPLES))
        pdist_advise(document, "Measure for longer, since these samples cannot show p99.9.");
    if (times_the_median(series, row) > 0)
        pdist_advise(document, EXPLAIN_THE_TAIL);
    pdist_advise(document, QUOTE_THE_TAIL);
}

/* "in 1 day", or "of 1,000,000 samples". */
static struct phrase say_horizon(const struct datum *worst)
{
    struct phrase phrase;
    if (pdist_get(worst, "seconds"))
        snprintf(phrase.text, sizeof phrase.text, "in %.60s",
                 pdist_say_period(pdist_get_number(worst, "seconds")).text);
    else
        snprintf(phrase.text, sizeof phrase.text, "of %.60s samples",
                 pdist_say_whole(pdist_get_number(worst, "samples")).text);
    return phrase;
}

/* The horizon was asked for, so its answer is among the first even if it is that there is none. */
static void add_worst(struct document *document, const struct datum *series, double alpha)
{
    const struct datum *worst = pdist_get(series, "worst");
    pdist_lead_with_kind(document, series, "worst_declined");
    pdist_lead_with_kind(document, series, "horizon_needs_rate");
    if (!pdist_get(worst, "value"))
        return;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, STRONG, "Expect the worst %s to be %s", say_horizon(worst).text,
                   say_in(series, pdist_get_number(worst, "value")).text);
    add_interval(document, series, worst, alpha);
    if (pdist_get(worst, "seconds"))
        pdist_extend_span(document, ", among %s samples",
                          pdist_say_whole(pdist_get_number(worst, "samples")).text);
    pdist_extend_span(document, ".");
    pdist_advise(document, ALLOW_FOR_WORST);
}

static bool any_row_has(const struct datum *rows, const char *key)
{
    for (size_t i = 0; i < pdist_get_length(rows, ""); i++)
        if (pdist_get(pdist_get_item(rows, "", i), key))
            return true;
    return false;
}

static void add_percentile_table(struct document *document, const struct datum *root,
                                 const struct datum *series)
{
    const struct datum *rows = pdist_get(series, "ladder"),
                       *corrected = pdist_get(series, "corrected");
    bool failures = any_row_has(rows, "with_failures"), needs = any_row_has(rows, "samples_needed");
    struct notation column =
        pdist_notation_of_column(rows, "value", pdist_get_text(series, "unit"));
    char title[24];
    snprintf(title, sizeof title, "%g%% interval", 100 * (1 - pdist_get_number(root, "alpha")));
    pdist_add_block(document, BLOCK_TABLE);
    pdist_let_table_fold(document);
    pdist_add_column(document, COLUMN_NAME, "");
    pdist_add_column(document, COLUMN_NUMBER, "value");
    pdist_add_column(document, COLUMN_NUMBER, title);
    pdist_add_column(document, COLUMN_NAME, "basis");
    if (failures)
        pdist_add_column(document, COLUMN_NUMBER, "with failures");
    if (corrected)
        pdist_add_column(document, COLUMN_NUMBER, "corrected");
    if (needs)
        pdist_add_column(document, COLUMN_NUMBER, "to pin it down");
    for (size_t i = 0; i < pdist_get_length(rows, ""); i++) {
        const struct datum *row = pdist_get_item(rows, "", i);
        pdist_add_span(document, PLAIN, "%s", say_percentile(row).text);
        double value = pdist_get_number(row, "value"),
               with_failures = pdist_get_number(row, "with_failures");
        pdist_add_span(document, PLAIN, "%s%s", sign_of_bound(is_censored(row), value),
                       say_as(series, value, column).text);
        pdist_add_span(document, DIM, "%s",
                       say_ends(series, pdist_get(row, "interval"), column).text);
        pdist_add_span(document, pdist_text_is(row, "basis", "observed") ? PLAIN : CAUTION, "%s",
                       is_censored(row) ? "lower bound"
                       : pdist_text_is(row, "basis", "declined")
                           ? "unknown"
                           : pdist_text_or_empty(row, "basis"));
        if (failures)
            pdist_add_span(document, PLAIN, "%s%s", sign_of_bound(is_censored(row), with_failures),
                           say_as(series, with_failures, column).text);
        if (corrected) {
            const struct datum *other = pdist_get_item(corrected, "", i);
            value = pdist_get_number(other, "value");
            pdist_add_span(document, PLAIN, "%s%s", sign_of_bound(is_censored(other), value),
                           say_as(series, value, column).text);
        }
        if (needs)
            pdist_add_span(document, DIM, "%s", say_need(row).text);
    }
    if (pdist_get_flag(series, "higher_is_better")) {
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, DIM,
                       "Higher is better, so p99 is the value that 99%% of the samples reach.");
    }
}

/* ---- The report of one series, and the overview of many ---- */

static void add_report(struct document *document, const struct datum *root,
                       const struct datum *series)
{
    const struct datum *row = featured_row(pdist_get(series, "ladder"));
    pdist_lead_with_note(document, series, NOTE_OMISSION, BAD);
    add_worst(document, series, pdist_get_number(root, "alpha"));
    add_percentile(document, series, row, pdist_get_number(root, "alpha"));
    add_correction(document, series);
    add_slowest(document, series, failures_count(series, row));
    add_advice(document, series, row);
    add_percentile_table(document, root, series);
    pdist_add_nines_plot(document, series);
}

/* How far a series' featured percentile lies beyond its median, on the side that is worse. */
static double tail_length(const struct datum *series)
{
    double length = pdist_get_number(featured_row(pdist_get(series, "ladder")), "value") -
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
    const struct datum *row = featured_row(pdist_get(longest, "ladder"));
    pdist_add_span(document, STRONG, "%s", "");
    pdist_extend_by_name(document, longest, pdist_items_differ(list, "metric"));
    pdist_extend_span(document, " reaches furthest past its median");
    pdist_add_span(document, PLAIN, ": its %s is %s%s, against %s.", say_percentile(row).text,
                   say_basis(longest, row), say_in(longest, pdist_get_number(row, "value")).text,
                   say_in(longest, pdist_shown_figure(longest, "p50").value).text);
    pdist_advise(document, times_the_median(longest, row) > 0 ? EXPLAIN_THE_TAIL : QUOTE_THE_TAIL);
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
                       say_horizon(worst).text);
        pdist_advise(document, "Measure for longer.");
        return;
    }
    pdist_add_span(document, STRONG, "Expect the worst %s to be %s, in %s.",
                   say_horizon(worst).text, say_in(found, pdist_get_number(worst, "value")).text,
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
                       is_extrapolated ? "\u2248" : sign_of_bound(is_censored(row), value),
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

static void add_overview(struct document *document, const struct datum *root)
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
                         say_percentile(pdist_get_item(first, "", k)).text);
    for (size_t i = 0; !worst && i < pdist_get_length(list, ""); i++)
        worst = pdist_get(pdist_get_item(list, "", i), "worst");
    if (worst) {
        pdist_add_column(document, COLUMN_NUMBER, "worst ");
        pdist_extend_span(document, "%s", say_horizon(worst).text);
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

void pdist_lay_out_tail(struct document *document, const struct datum *root)
{
    if (pdist_get_length(root, "series") != 1)
        add_overview(document, root);
    pdist_add_each_series(document, root, add_report);
}
