#include "report/layout/suite_news.h"

#include "report/layout/layout.h"
#include "report/layout/ranking.h"
#include "report/layout/series.h"
#include "result/keys.h"

/* Series differ enough to say so if one median is this many times another. A choice. */
static const double STANDS_OUT = 1.5;

static double failed_share_of(const struct datum *series)
{
    return fmax(pdist_get_number(series, PATH(KEY_FAILURES, KEY_SHARE)), 0);
}

static bool add_failures(struct document *document, const struct datum *list)
{
    double attempts = 0, failed = 0, slow = 0;
    const struct datum *worst = NULL;
    bool kept = false;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++) {
        const struct datum *series = pdist_get_item(list, "", i);
        double own = (double)(pdist_get_count(series, KEY_N) + pdist_get_count(series, KEY_FAILED)),
               share = failed_share_of(series);
        attempts += own;
        failed += share * own;
        slow += pdist_get_note(series, NOTE_SLOW_FAILURES) ? share * own : 0;
        kept |= share > 0 && pdist_get_count(series, KEY_FAILED) == 0;
        worst = share > failed_share_of(worst) ? series : worst;
    }
    if (!worst || (failed_share_of(worst) < NOTABLE_FAILURES && slow == 0 && !kept))
        return false;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, BAD, "%s of the attempts failed%s.",
                   pdist_say_share(failed / attempts).text,
                   2 * slow > failed ? ", and those are the slowest" : "");
    pdist_add_span(document, PLAIN, " %s fails most often, at %s. The figures %s.",
                   pdist_text_or_empty(worst, KEY_LABEL),
                   pdist_say_share(failed_share_of(worst)).text,
                   kept ? "include the failures" : "leave the failures out");
    return true;
}

static bool add_unsteady(struct document *document, const struct datum *list)
{
    size_t count = 0;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++)
        count += pdist_get_flag(pdist_get_item(list, "", i), KEY_UNSTEADY);
    if (count == 0)
        return false;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, BAD, "The level steps or drifts");
    for (size_t i = 0, said = 0; i < pdist_get_length(list, ""); i++)
        if (pdist_get_flag(pdist_get_item(list, "", i), KEY_UNSTEADY))
            pdist_name_among(document, pdist_get_item(list, "", i), " in ", said++, count);
    pdist_extend_span(document, "; pdist explain shows where.");
    return true;
}

bool pdist_add_suite_news(struct document *document, const struct datum *list)
{
    bool failures = add_failures(document, list);
    return add_unsteady(document, list) || failures;
}

static double median_of_series(const struct datum *series)
{
    return pdist_get_number(series, PATH(KEY_QUANTILES, KEY_P50));
}

/* The names of series are a field too, as a log's labels are. */
bool pdist_add_extremes(struct document *document, const struct datum *list)
{
    const struct datum *slowest = NULL, *fastest = NULL;
    if (pdist_items_differ(list, KEY_METRIC) || pdist_items_differ(list, KEY_UNIT) ||
        pdist_get_flag(list, PATH("0", KEY_HIGHER_IS_BETTER)))
        return false;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++) {
        const struct datum *series = pdist_get_item(list, "", i);
        slowest =
            median_of_series(series) > (slowest ? median_of_series(slowest) : 0) ? series : slowest;
        fastest = median_of_series(series) < (fastest ? median_of_series(fastest) : INFINITY)
                      ? series
                      : fastest;
    }
    if (!(median_of_series(slowest) > STANDS_OUT * median_of_series(fastest)))
        return false;
    const char *unit = pdist_get_text(slowest, KEY_UNIT);
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, PLAIN,
                   "The slowest series is %s, with a median of %s. The fastest is %s, with %s.",
                   pdist_text_or_empty(slowest, KEY_LABEL),
                   pdist_say_value(median_of_series(slowest), unit).text,
                   pdist_text_or_empty(fastest, KEY_LABEL),
                   pdist_say_value(median_of_series(fastest), unit).text);
    return true;
}
