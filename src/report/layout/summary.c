#include "report/layout/summary.h"

#include <math.h>

#include "report/layout/figures.h"
#include "report/layout/layout.h"
#include "report/layout/overview.h"
#include "report/layout/plots.h"
#include "report/layout/series.h"
#include "report/layout/suite_news.h"
#include "report/layout/two_numbers.h"

static void add_far_tail(struct document *document, const struct datum *series)
{
    if (!pdist_get_flag(series, "plots/has_far_tail"))
        return;
    double p99 = fmin(pdist_get_number(series, "plots/p99_bounds/0"),
                      pdist_shown_figure(series, "p99").value);
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, BAD, "But one sample in a hundred is over %s.",
                   pdist_say_value(p99, pdist_get_text(series, "unit")).text);
    pdist_advise(document, EXPLAIN_THE_TAIL);
}

static void add_worst_sample(struct document *document, const struct datum *series)
{
    bool mirrored = pdist_get_flag(series, "higher_is_better");
    if (pdist_get_flag(series, "plots/has_far_tail") || pdist_get(series, "quantile_bounds") ||
        pdist_get_note(series, NOTE_TOO_FEW_SAMPLES))
        return;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_yield_to_advice(document);
    pdist_add_span(document, PLAIN, "The mean is %s, and the worst sample %s.",
                   pdist_say_in_prose(series, "mean").text,
                   pdist_say_in_prose(series, mirrored ? "min" : "max").text);
}

static void add_report(struct document *document, const struct datum *root,
                       const struct datum *series)
{
    (void)root;
    pdist_add_median(document, series);
    add_far_tail(document, series);
    add_worst_sample(document, series);
    pdist_add_two_numbers(document, series, true);
    pdist_add_figures(document, series, NAN);
    pdist_add_histogram(document, series, false);
}

static bool has_samples(const struct datum *list)
{
    for (size_t i = 0; i < pdist_get_length(list, ""); i++)
        if (pdist_get_count(pdist_get_item(list, "", i), "n") > 0)
            return true;
    return false;
}

static void add_overall_answer(struct document *document, const struct datum *list)
{
    bool noise_leads = pdist_is_any_wild(list);
    size_t second = document->block_count + 1;
    if (noise_leads)
        pdist_add_noisiest(document, list);
    pdist_add_extremes(document, list, true);
    if (!noise_leads)
        pdist_add_noisiest(document, list);
    pdist_yield_from(document, second);
    if (!has_samples(list))
        return;
    pdist_advise(document,
                 !pdist_any_has_many_samples(list) ? TAKE_MORE_OF_EACH
                 : noise_leads
                     ? "Ask {pdist explain} about the noisiest, and quote percentiles, not means."
                     : "Quote the medians; {pdist explain} shows why a series is slow or noisy.");
}

void pdist_lay_out_summary(struct document *document, const struct datum *root)
{
    static const struct overview overview = {add_overall_answer, NULL, add_report};
    pdist_add_all_series(document, root, &overview);
}
