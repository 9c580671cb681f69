#include "report/layout/tail_words.h"

#include <stdio.h>

#include "base/statistic.h"
#include "report/layout/layout.h"
#include "report/layout/series.h"

struct phrase pdist_say_in_tail(const struct datum *series, double value, struct notation column)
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

struct phrase pdist_say_in_tail_prose(const struct datum *series, double value)
{
    return pdist_say_in_tail(series, value, IN_PROSE);
}

bool pdist_is_censored_row(const struct datum *row)
{
    return pdist_text_is(row, "basis", "censored");
}

const char *pdist_sign_of_bound(bool is_lower_bound, double value)
{
    return is_lower_bound && !isnan(value) ? AT_LEAST : "";
}

struct phrase pdist_say_percentile(const struct datum *row)
{
    return pdist_quantile_title(pdist_quantile_key(pdist_get_number(row, "percentile")).text);
}

const struct datum *pdist_featured_row(const struct datum *rows)
{
    const struct datum *found = NULL;
    for (size_t i = 0; i < pdist_get_length(rows, ""); i++) {
        const struct datum *row = pdist_get_item(rows, "", i);
        if (pdist_get(row, "value") && pdist_get_number(row, "percentile") <= USUAL_OBJECTIVE)
            found = row;
    }
    return found;
}

double pdist_times_the_median(const struct datum *series, const struct datum *row)
{
    double value = pdist_get_number(row, "value"), median = pdist_shown_figure(series, "p50").value;
    return !pdist_get_flag(series, "higher_is_better") && median > 0 && value >= 2 * median
               ? value / median
               : 0;
}

const char *pdist_say_basis(const struct datum *series, const struct datum *row)
{
    return pdist_is_censored_row(row) ? "at least "
           : pdist_text_is(row, "basis", "extrapolated") || pdist_get(series, "quantile_bounds")
               ? "estimated at "
               : "";
}

struct phrase pdist_say_horizon(const struct datum *worst)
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
