#include "report/layout/tail.h"

#include <stdio.h>
#include <string.h>

#include "report/layout/layout.h"
#include "report/layout/nines_plot.h"
#include "report/layout/notes.h"
#include "report/layout/overview.h"
#include "report/layout/series.h"
#include "report/layout/tail_overview.h"
#include "report/layout/tail_words.h"

/* Ends that read the same are said once. */
static struct phrase say_ends(const struct datum *series, const struct datum *ends,
                              struct notation column)
{
    double low = pdist_number_at(ends, 0), high = pdist_number_at(ends, 1);
    struct phrase from = pdist_say_in_tail(series, low, column),
                  to = pdist_say_in_tail(series, high, column), phrase;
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
    if (strcmp(interval.text,
               pdist_say_in_tail_prose(series, pdist_get_number(owner, "value")).text) == 0 ||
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
    return is_exact ? pdist_say_in_tail_prose(series, pdist_get_number(series, key))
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

/* Whether the percentile is so much slower with the failed attempts that this is the news. */
static bool failures_count(const struct datum *series, const struct datum *row)
{
    double value = pdist_get_number(row, "value");
    return !pdist_get_flag(series, "higher_is_better") && !pdist_find(series, "all_attempts") &&
           value > 0 && pdist_get_number(row, "with_failures") >= 2 * value;
}

static void add_percentile(struct document *document, const struct datum *series,
                           const struct datum *row, double alpha)
{
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, STRONG, "%s%s is %s%s",
                   pdist_get_number(row, "percentile") == 50 ? "The " : "",
                   pdist_say_percentile(row).text, pdist_say_basis(series, row),
                   pdist_say_in_tail_prose(series, pdist_get_number(row, "value")).text);
    if (pdist_is_censored_row(row))
        pdist_add_span(document, PLAIN, "%s", "");
    else
        add_interval(document, series, row, alpha);
    if (failures_count(series, row))
        pdist_extend_span(
            document, ", but %s with the failures",
            pdist_say_in_tail_prose(series, pdist_get_number(row, "with_failures")).text);
    else if (pdist_times_the_median(series, row) > 0)
        pdist_extend_span(document, ", %s times the median",
                          pdist_say_roughly(pdist_times_the_median(series, row)).text);
    pdist_extend_span(document, ".");
}

static void add_correction(struct document *document, const struct datum *series)
{
    const struct datum *corrected = pdist_featured_row(pdist_get(series, "corrected"));
    if (!(pdist_get_number(series, "unsent") > 0))
        return;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, CAUTION,
                   "With the %s requests that a waiting sender held back, %s would be %s%s.",
                   pdist_say_whole(pdist_get_number(series, "unsent")).text,
                   pdist_say_percentile(corrected).text, pdist_say_basis(series, corrected),
                   pdist_say_in_tail_prose(series, pdist_get_number(corrected, "value")).text);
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
    struct phrase need = say_need(row), name = pdist_say_percentile(row);
    if (pdist_is_censored_row(row) || pdist_get_number(series, "unsent") > 0)
        return;
    if (*need.text)
        pdist_advise_with(
            document, "{is_time?Measure for|Take} {need} in all before you rely on this {name}.",
            FINDING("pin_down", FLAG("is_time", pdist_get(row, "seconds_needed") != NULL),
                    NAME("need", need.text), NAME("name", name.text)));
    if (pdist_get_number(row, "percentile") < USUAL_OBJECTIVE &&
        pdist_get_note(series, NOTE_BEYOND_SAMPLES))
        pdist_advise(document, "Measure for longer, since these samples cannot show p99.9.");
    if (pdist_times_the_median(series, row) > 0)
        pdist_advise(document, EXPLAIN_THE_TAIL);
    pdist_advise(document, QUOTE_THE_TAIL);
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
    pdist_add_span(document, STRONG, "Expect the worst %s to be %s", pdist_say_horizon(worst).text,
                   pdist_say_in_tail_prose(series, pdist_get_number(worst, "value")).text);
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
        pdist_add_span(document, PLAIN, "%s", pdist_say_percentile(row).text);
        double value = pdist_get_number(row, "value"),
               with_failures = pdist_get_number(row, "with_failures");
        pdist_add_span(document, PLAIN, "%s%s",
                       pdist_sign_of_bound(pdist_is_censored_row(row), value),
                       pdist_say_in_tail(series, value, column).text);
        pdist_add_span(document, DIM, "%s",
                       say_ends(series, pdist_get(row, "interval"), column).text);
        pdist_add_span(document, pdist_text_is(row, "basis", "observed") ? PLAIN : CAUTION, "%s",
                       pdist_is_censored_row(row) ? "lower bound"
                       : pdist_text_is(row, "basis", "declined")
                           ? "unknown"
                           : pdist_text_or_empty(row, "basis"));
        if (failures)
            pdist_add_span(document, PLAIN, "%s%s",
                           pdist_sign_of_bound(pdist_is_censored_row(row), with_failures),
                           pdist_say_in_tail(series, with_failures, column).text);
        if (corrected) {
            const struct datum *other = pdist_get_item(corrected, "", i);
            value = pdist_get_number(other, "value");
            pdist_add_span(document, PLAIN, "%s%s",
                           pdist_sign_of_bound(pdist_is_censored_row(other), value),
                           pdist_say_in_tail(series, value, column).text);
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

static void add_report(struct document *document, const struct datum *root,
                       const struct datum *series)
{
    const struct datum *row = pdist_featured_row(pdist_get(series, "ladder"));
    pdist_lead_with_note(document, series, NOTE_OMISSION, BAD);
    add_worst(document, series, pdist_get_number(root, "alpha"));
    add_percentile(document, series, row, pdist_get_number(root, "alpha"));
    add_correction(document, series);
    add_slowest(document, series, failures_count(series, row));
    add_advice(document, series, row);
    add_percentile_table(document, root, series);
    pdist_add_nines_plot(document, series);
}

void pdist_lay_out_tail(struct document *document, const struct datum *root)
{
    if (pdist_get_length(root, "series") != 1)
        pdist_add_tail_overview(document, root);
    pdist_add_each_series(document, root, add_report);
}
