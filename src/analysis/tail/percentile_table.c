#include "analysis/tail/percentile_table.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/shared/blind_spots.h"
#include "sample/ticks.h"
#include "stats/failure_share.h"
#include "stats/intervals.h"
#include "stats/statistic.h"

/* A percentile is extrapolated, if it can be, where fewer samples than this are expected beyond
 * it. With five expected, there are none at all in e^-5 = 0.7% of runs, so with fewer the samples
 * can hardly give its interval a far end. Twice as many give a useful interval. */
static const double FEWEST_BEYOND = 5;

static void add_row(struct percentile_table *table, double percent)
{
    size_t at = table->count;
    for (size_t i = 0; i < table->count; i++)
        if (table->rows[i].percent == percent)
            return;
    for (table->count++; at > 0 && table->rows[at - 1].percent > percent; at--)
        table->rows[at] = table->rows[at - 1];
    table->rows[at] = (struct percentile_row){percent, NAN, {NAN, NAN}, DECLINED, NAN, NAN, NAN};
}

void pdist_start_percentile_table(const struct analysis_options *options,
                                  struct percentile_table *table)
{
    static const double usual[] = {50, 90, 99, 99.9, 99.99, 99.999};
    table->count = 0;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        add_row(table, usual[i]);
    for (size_t i = 0; i < options->asked_quantiles.count; i++)
        add_row(table, options->asked_quantiles.at[i]);
    add_row(table, ranking_percent(&options->order));
}

/* The end of a percentile's interval that is nearer to the median, which order statistics give
 * even where the far end lies beyond the samples. `share` of all values pass the percentile, so the
 * number of samples that do is binomial, with its variance multiplied by `inflation`. The end is
 * the sample at the upper 1 - alpha / 2 limit of that number. Long bursts make it likely that a run
 * has none at all, which is no reason to trust a run more, so the limit is never below that of
 * independent samples. */
static double near_end(const struct evidence *evidence, double share, double inflation,
                       double alpha)
{
    uint64_t n = evidence->sorted.n, few = 0, many = n;
    while (few < many) {
        uint64_t middle = few + (many - few) / 2;
        struct attempt_tally beyond = {middle, n};
        if (lesser(pdist_p_of_so_few(beyond, inflation, share),
                   pdist_p_of_so_few(beyond, 1, share)) >= 1 - alpha / 2)
            many = middle;
        else
            few = middle + 1;
    }
    if (few == n)
        return NAN;
    return evidence->series->higher_is_better ? pdist_evidence_at_rank(evidence, few).high
                                              : pdist_evidence_at_rank(evidence, n - 1 - few).low;
}

struct filling {
    const struct evidence *evidence;
    const struct analysis_options *options;
    const struct censoring *censoring;
    const struct extrapolation *extrapolation;
    double tick;
};

static void fill_row(const struct filling *f, struct estimate estimate, struct percentile_row *row)
{
    const struct evidence *evidence = f->evidence;
    uint64_t n = evidence->sorted.n;
    bool mirrored = evidence->series->higher_is_better;
    double alpha = f->options->alpha, percent = percentile_of_samples(evidence, row->percent),
           share = 1 - row->percent / 100;
    double fewest_to_observe = pdist_samples_to_reach(row->percent);
    bool is_scarce = (double)n < FEWEST_BEYOND * fewest_to_observe;
    /* The few samples beyond a far percentile cannot show whether they come in bursts, so the
     * inflation of the whole tail stands in. */
    double inflation = is_scarce ? greater(estimate.inflation.variance, f->extrapolation->inflation)
                                 : estimate.inflation.variance;
    struct interval *interval = &row->interval;
    if (is_scarce && pdist_can_extrapolate(f->extrapolation, n, share)) {
        double near = pdist_extrapolated_value(f->extrapolation, share, alpha / 2),
               far = pdist_extrapolated_value(f->extrapolation, share, 1 - alpha / 2);
        row->basis = EXTRAPOLATED;
        row->value = pdist_extrapolated_value(f->extrapolation, share, 0.5);
        /* The model may not contradict what the samples themselves allow. */
        double sign = f->extrapolation->sign,
               worst = pdist_evidence_quantile(evidence, mirrored ? 0 : 100, 7).value;
        near = sign * fmin(sign * near, sign * near_end(evidence, share, 1, alpha));
        if ((double)n >= fewest_to_observe)
            row->value = sign * lesser(sign * row->value, sign * worst);
        *interval = (struct interval){lesser(near, far), greater(near, far)};
    } else {
        if ((double)n >= fewest_to_observe) {
            row->basis = OBSERVED;
            row->value =
                pdist_evidence_quantile(evidence, percent, f->options->quantile_type).value;
            *interval = pdist_evidence_quantile_interval(evidence, percent, estimate, alpha);
            *interval =
                (struct interval){interval->low - f->tick / 2, interval->high + f->tick / 2};
        }
        if (isnan(interval->low) && row->percent >= 50)
            *(mirrored ? &interval->high : &interval->low) =
                near_end(evidence, share, inflation, alpha) + (mirrored ? f->tick : -f->tick) / 2;
    }
    bool is_extreme = share == 0 || share == 1;
    if (!is_extreme && (row->basis != OBSERVED || isnan(interval->low + interval->high)))
        row->samples_needed = ceil(
            greater(2 * FEWEST_BEYOND * inflation * greater(fewest_to_observe, 2), 2 * (double)n));
}

/* For a series with lower bounds, whose tail is never extrapolated. */
static void fill_censored_row(const struct filling *f, struct estimate estimate,
                              struct percentile_row *row)
{
    const struct sorted *samples = &f->evidence->sorted;
    double percent = percentile_of_samples(f->evidence, row->percent);
    double n = (double)attempt_count(samples, f->censoring),
           fewest_to_observe = pdist_samples_to_reach(row->percent);
    struct censored_figure figure =
        pdist_censored_percentile(samples, f->censoring, percent, f->options->quantile_type);
    struct interval interval = pdist_censored_quantile_interval(f->evidence, f->censoring, percent,
                                                                estimate, f->options->alpha);
    row->interval = (struct interval){interval.low - f->tick / 2, interval.high + f->tick / 2};
    row->basis = figure.is_lower_bound ? CENSORED : n >= fewest_to_observe ? OBSERVED : DECLINED;
    row->value = row->basis == DECLINED ? NAN : figure.value;
    /* No number of samples shows what lies beyond the limit. */
    if (!figure.is_lower_bound && percent > 0 && isnan(interval.low + interval.high))
        row->samples_needed = ceil(
            greater(2 * FEWEST_BEYOND * estimate.inflation.variance * greater(fewest_to_observe, 2),
                    2 * n));
}

/* Percentiles never decrease, but the model may give a little less than the last one that was
 * observed. Such a value is raised to that one. */
static void keep_order(const struct percentile_row *before, struct percentile_row *row, double sign)
{
    if (row->basis == EXTRAPOLATED && sign * row->value < sign * before->value)
        row->value = before->value;
}

/* The ends of an interval are samples or come from the model, while the value may lie between two
 * samples. An end that falls short of the value is moved out to it. */
static void take_in_value(struct percentile_row *row)
{
    if (row->value < row->interval.low)
        row->interval.low = row->value;
    if (row->value > row->interval.high)
        row->interval.high = row->value;
}

/* Only what was observed may narrow an interval. */
static void order_intervals(struct percentile_table *table, bool mirrored)
{
    for (struct percentile_row *far = table->rows; far < table->rows + table->count; far++)
        for (struct percentile_row *near = table->rows; near < far; near++)
            if (near->basis == OBSERVED && far->basis == OBSERVED)
                pdist_order_intervals(mirrored ? &far->interval : &near->interval,
                                      mirrored ? &near->interval : &far->interval);
}

/* Estimates up to MAX_QUANTILES percentiles in one pass over the samples. */
static bool estimate_some(const struct evidence *evidence, const struct moments *moments,
                          const struct analysis_options *options,
                          const struct percentiles *percentiles, struct estimate *found)
{
    bool needs_timeline = pdist_can_have_timeline(evidence, moments);
    struct timeline *timeline =
        needs_timeline ? pdist_timeline(evidence, moments, percentiles, options->workers.threads)
                       : NULL;
    struct estimates estimates;
    bool done = (timeline || !needs_timeline) &&
                pdist_estimate_statistics(evidence, moments, timeline, percentiles,
                                          options->quantile_type, &estimates);
    for (size_t i = 0; done && i < percentiles->count; i++)
        found[i] = estimates.quantiles[i];
    free(timeline);
    return done;
}

bool pdist_fill_percentile_table(const struct evidence *evidence,
                                 const struct description *description,
                                 const struct analysis_options *options,
                                 struct percentile_table *table,
                                 struct extrapolation **extrapolation)
{
    const struct censoring *censoring = &description->censoring;
    bool is_censored = censored_count(censoring) > 0;
    /* The last estimate is of the threshold at which the tail begins. */
    struct estimate estimates[MAX_PERCENTILE_ROWS + 1];
    double threshold = 100 * (1 - pdist_tail_share(evidence->sorted.n));
    *extrapolation = NULL;
    for (size_t first = 0; first <= table->count; first += MAX_QUANTILES) {
        struct percentiles some = {.count = min_size(table->count + 1 - first, MAX_QUANTILES)};
        for (size_t i = 0; i < some.count; i++)
            some.at[i] = pdist_percent_of_samples(
                &evidence->sorted, censoring,
                percentile_of_samples(evidence, first + i < table->count
                                                    ? table->rows[first + i].percent
                                                    : threshold));
        if (!estimate_some(evidence, &description->moments, options, &some, estimates + first))
            return false;
    }
    *extrapolation =
        pdist_extrapolate(evidence, is_censored, estimates[table->count].inflation.variance);
    struct filling filling = {
        evidence, options, censoring, *extrapolation,
        evidence->kind == EVIDENCE_BUCKETS ? 0 : pdist_find_ticks(&evidence->sorted).size};
    for (size_t i = 0; *extrapolation && i < table->count; i++) {
        (is_censored ? fill_censored_row : fill_row)(&filling, estimates[i], &table->rows[i]);
        if (i > 0)
            keep_order(&table->rows[i - 1], &table->rows[i], (*extrapolation)->sign);
        take_in_value(&table->rows[i]);
    }
    if (*extrapolation)
        order_intervals(table, evidence->series->higher_is_better);
    return *extrapolation != NULL;
}

static const char *const basis_words[] = {[OBSERVED] = "observed",
                                          [EXTRAPOLATED] = "extrapolated",
                                          [DECLINED] = "declined",
                                          [CENSORED] = "censored"};

static const struct property row_properties[] = {
    {"percentile", NULL, VALUE(struct percentile_row, percent)},
    {"value", NULL, VALUE(struct percentile_row, value), .stands_for_item = true},
    {"interval", "An end is null where nothing bounds it.", BOUNDS(struct percentile_row, interval),
     .column = ""},
    {"basis", "Where it is censored, the value is only a lower bound.",
     WORD(struct percentile_row, basis, basis_words)},
    {"with_failures", "The value if failed attempts are counted.",
     VALUE(struct percentile_row, with_failures)},
    {"samples_needed", "How many samples it takes in all to observe it with an interval.",
     VALUE(struct percentile_row, samples_needed)},
    {"seconds_needed", "How long those take at the rate of this run.",
     VALUE(struct percentile_row, seconds_needed)},
};
const struct schema pdist_percentile_row_schema =
    SCHEMA("tail_percentile", struct percentile_row, row_properties);
