#include "report/layout/suite_news.h"

#include "report/layout/figures.h"
#include "report/layout/layout.h"
#include "report/layout/notes.h"
#include "report/layout/ranking.h"
#include "report/layout/series.h"

/* The slowest series is named if its median is this many times the least, and the noisiest
 * likewise. */
static const double STANDS_OUT = 1.5;

static double failed_share_of(const struct datum *series)
{
    return fmax(pdist_get_number(series, "failures/share"), 0);
}

static bool have_same_metric(const struct datum *a, const struct datum *b)
{
    return pdist_text_is(a, "metric", pdist_text_or_empty(b, "metric"));
}

static const struct datum *most_failing(const struct datum *list)
{
    const struct datum *worst = NULL;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++)
        if (failed_share_of(pdist_get_item(list, "", i)) > failed_share_of(worst))
            worst = pdist_get_item(list, "", i);
    return worst;
}

/* An attempt has a sample in each of its metrics, so only one metric is counted. */
static void add_failures(struct document *document, const struct datum *list)
{
    const struct datum *worst = most_failing(list);
    double attempts = 0, failed = 0, slow = 0;
    size_t counted = 0;
    bool kept = false, any_timed_out = false;
    for (size_t i = 0; worst && i < pdist_get_length(list, ""); i++) {
        const struct datum *series = pdist_get_item(list, "", i);
        if (!have_same_metric(series, worst))
            continue;
        double own = (double)(pdist_get_count(series, "n") + pdist_get_count(series, "failed")),
               share = failed_share_of(series);
        counted++;
        attempts += own;
        failed += share * own;
        slow += pdist_get_note(series, NOTE_SLOW_FAILURES) ? share * own : 0;
        any_timed_out |=
            pdist_text_is(pdist_get_note(series, NOTE_SLOW_FAILURES), "values/kind", "timeouts");
        kept |= share > 0 && pdist_get_count(series, "failed") == 0;
    }
    if (!worst || (failed_share_of(worst) < NOTABLE_FAILURES && slow == 0 && !kept))
        return;
    pdist_mark_note_said(document, worst, NOTE_FAILED_SAMPLES);
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, BAD, "%s of the attempts failed%s",
                   pdist_say_share(failed / attempts).text, 2 * slow > failed ? " slowly" : "");
    pdist_add_span(document, PLAIN, counted > 1 ? ", most often in " : " in ");
    pdist_extend_by_name(document, worst, false);
    if (counted > 1)
        pdist_extend_span(document, " (%s)", pdist_say_share(failed_share_of(worst)).text);
    pdist_extend_span(document, ".");
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_yield_to_advice(document);
    pdist_add_span(document, PLAIN, "The figures %s.",
                   kept            ? "include the failures"
                   : any_timed_out ? "count timeouts as lower bounds, and leave other failures out"
                                   : "leave the failures out");
    pdist_advise(document, "Find out why attempts fail.");
}

/* Every series of an input has the same note on it. */
static void add_dropped_load(struct document *document, const struct datum *list)
{
    for (size_t i = 0; i < pdist_get_length(list, ""); i++)
        if (pdist_lead_with_note(document, pdist_get_item(list, "", i), NOTE_DROPPED_LOAD, BAD))
            return;
}

void pdist_add_suite_news(struct document *document, const struct datum *list)
{
    add_failures(document, list);
    add_dropped_load(document, list);
}

static double median_of_series(const struct datum *series)
{
    return pdist_shown_figure(series, "p50").value;
}

static struct phrase say_median(const struct datum *series)
{
    return pdist_say_shown_alone(series, "p50");
}

static bool has_only_failures(const struct datum *series)
{
    return pdist_get_count(series, "n") == 0;
}

/* "search (median 88 ms)", which leaves out the word where an earlier bracket has it. */
static void extend_by_median(struct document *document, const struct datum *series, bool is_first)
{
    pdist_extend_by_name(document, series, false);
    pdist_extend_span(document, " (%s%s)",
                      has_only_failures(series)           ? "always fails, after "
                      : pdist_get_count(series, "n") == 1 ? "one sample, "
                      : is_first                          ? "median "
                                                          : "",
                      say_median(series).text);
}

bool pdist_are_comparable(const struct datum *a, const struct datum *b)
{
    return have_same_metric(a, b) && pdist_text_is(a, "unit", pdist_text_or_empty(b, "unit"));
}

void pdist_add_extremes(struct document *document, const struct datum *list, bool always)
{
    const struct datum *high = NULL, *low = NULL;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++) {
        const struct datum *series = pdist_get_item(list, "", i);
        /* Attempts that fail can make a series the slowest, but never the best. */
        if (isnan(median_of_series(series)) || (high && !pdist_are_comparable(series, high)) ||
            (has_only_failures(series) && pdist_get_flag(series, "higher_is_better")))
            continue;
        if (!high || median_of_series(series) > median_of_series(high))
            high = series;
        if (!has_only_failures(series) && !(median_of_series(series) >= median_of_series(low)))
            low = series;
    }
    if (!high)
        return;
    low = low ? low : high;
    bool stands_out =
             has_only_failures(high) ||
             (low != high && median_of_series(high) > STANDS_OUT * fabs(median_of_series(low))),
         is_merit = pdist_get_flag(low, "higher_is_better");
    if (!stands_out && !always)
        return;
    const struct datum *worst = is_merit ? low : high, *best = is_merit ? high : low;
    pdist_add_block(document, BLOCK_SENTENCE);
    if (stands_out) {
        pdist_add_span(document, PLAIN, "The %s is ", is_merit ? "worst" : "slowest");
        extend_by_median(document, worst, true);
        if (best != worst && pdist_has_room_for(document, pdist_size_of_mention(best, false))) {
            pdist_extend_span(document, ", and the %s ", is_merit ? "best" : "fastest");
            extend_by_median(document, best, false);
        }
    } else if (low == high) {
        pdist_add_span(document, PLAIN, "The median of ");
        pdist_extend_by_name(document, low, false);
        pdist_extend_span(document, " is %s", say_median(low).text);
    } else if (!pdist_has_room_for(document, pdist_size_of_mention(low, false) +
                                                 pdist_size_of_mention(high, false))) {
        pdist_add_span(document, PLAIN, "The medians range from %s to %s", say_median(low).text,
                       say_median(high).text);
    } else {
        pdist_add_span(document, PLAIN, "The medians range from ");
        extend_by_median(document, low, false);
        pdist_extend_span(document, " to ");
        extend_by_median(document, high, false);
    }
    pdist_extend_span(document, ".");
}

bool pdist_any_has_many_samples(const struct datum *list)
{
    for (size_t i = 0; i < pdist_get_length(list, ""); i++)
        if (!pdist_get_note(pdist_get_item(list, "", i), NOTE_TOO_FEW_SAMPLES))
            return true;
    return false;
}

/* The series with the widest spread, if that stands out; or NULL. One with few samples counts only
 * where all have few. */
static const struct datum *noisiest_of(const struct datum *list)
{
    const struct datum *noisiest = NULL;
    bool any_has_many = pdist_any_has_many_samples(list);
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++) {
        const struct datum *series = pdist_get_item(list, "", i);
        double spread = any_has_many && pdist_get_note(series, NOTE_TOO_FEW_SAMPLES)
                            ? NAN
                            : pdist_get_number(series, "spread");
        noisiest = spread > most ? series : noisiest;
        least = fmin(least, spread);
        most = fmax(most, spread);
    }
    return most > STANDS_OUT * least ? noisiest : NULL;
}

bool pdist_is_any_wild(const struct datum *list)
{
    return pdist_get_number(noisiest_of(list), "spread") > 1;
}

void pdist_add_noisiest(struct document *document, const struct datum *list)
{
    const struct datum *noisiest = noisiest_of(list);
    if (!noisiest)
        return;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, PLAIN, "The noisiest is ");
    pdist_extend_by_name(document, noisiest, pdist_items_differ(list, "metric"));
    pdist_extend_span(document, ": its middle 80%% lie from %s to %s.",
                      pdist_say_in_prose(noisiest, "p10").text,
                      pdist_say_in_prose(noisiest, "p90").text);
}
