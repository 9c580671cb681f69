/* Each interval is the one for independent samples, widened by how many times the order or the runs
 * inflate that statistic's variance, with Student's t for how poorly that inflation is known. */
#include "stats/intervals.h"

#include <math.h>
#include <stdlib.h>

#include "numeric/special.h"
#include "sample/sort.h"

/* Hall's (1992) transformation of t, which takes out the skew: for exponential noise the plain
 * interval misses mostly on one side. */
static double unskew(double t, double skew)
{
    if (fabs(skew) < 1e-9)
        return t;
    return (cbrt(1 + 6 * skew * (t - skew)) - 1) / (2 * skew);
}

static struct interval mean_interval(const struct moments *moments, const struct sorted *sorted,
                                     struct uncertainty inflation, double alpha)
{
    double worth = (double)sorted->n / inflation.variance, error = moments->sd / sqrt(worth);
    double t = pdist_student_quantile(1 - alpha / 2, inflation.df);
    /* Beyond this limit the transformation folds back on itself. */
    double skew = clamp(moments->skewness / (6 * sqrt(worth)), -1 / (7 * t), 1 / (7 * t));
    /* What is never negative has no negative mean, however far one outlier stretches the sd. */
    double least = sorted->values[0] >= 0 ? 0 : -INFINITY;
    return (struct interval){greater(least, moments->mean - error * unskew(t, skew)),
                             moments->mean - error * unskew(-t, skew)};
}

/* Two order statistics (Woodruff 1952). The count below the true quantile is binomial; its limits
 * are taken from the normal with a Cornish-Fisher term for the skew. */
static struct interval quantile_interval(const struct sorted *sorted, double percent,
                                         struct uncertainty inflation, double alpha)
{
    double n = (double)sorted->n, p = percent / 100, z = pdist_normal_quantile(1 - alpha / 2);
    double t = inflation.variance > 1 ? pdist_student_quantile(1 - alpha / 2, inflation.df) : z;
    double reach = t * sqrt(n * p * (1 - p) * inflation.variance) + n * pdist_rank_error(sorted);
    double middle = n * p + (z * z - 1) * (1 - 2 * p) / 6 * inflation.variance - 0.5;
    double low = floor(middle - reach), high = ceil(middle + reach);
    if (low < 0 || high > n - 1 || reach == 0)
        return (struct interval){NAN, NAN};
    return (struct interval){pdist_value_at_rank(sorted, (uint64_t)low),
                             pdist_value_at_rank(sorted, (uint64_t)high)};
}

/* ---- Between runs ---- */

/* Sums over the runs of the squared totals of (value - mean) / sd and of (below - its share), for
 * the cluster-robust variance; and of each run's own quantile, about the pooled one. */
struct run_sums {
    double mean, below[MAX_QUANTILES], quantile[MAX_QUANTILES], quantile_squares[MAX_QUANTILES];
};

static bool sum_over_runs(const struct evidence *evidence, const struct moments *moments,
                          const struct percentiles *percentiles, struct run_sums *sums)
{
    double pooled[MAX_QUANTILES], shares[MAX_QUANTILES];
    for (size_t i = 0; i < percentiles->count; i++) {
        pooled[i] = pdist_percentile(&evidence->sorted, percentiles->at[i]);
        shares[i] =
            (double)pdist_count_up_to(&evidence->sorted, pooled[i]) / (double)evidence->length;
    }
    for (size_t run = 0; run < evidence->run_count; run++) {
        size_t length = run_length(evidence, run);
        struct sorted own = plain_sorted(
            pdist_sorted_copy(evidence->values + evidence->run_starts[run], length, 1), length);
        if (!own.values)
            return false;
        sums->mean += square(pdist_sum_of_ranks(&own, 0, length, moments->mean) / moments->sd);
        for (size_t i = 0; i < percentiles->count; i++) {
            double offset = pdist_percentile(&own, percentiles->at[i]) - pooled[i];
            sums->below[i] +=
                square((double)pdist_count_up_to(&own, pooled[i]) - shares[i] * (double)length);
            sums->quantile[i] += offset;
            sums->quantile_squares[i] += offset * offset;
        }
        pdist_sorted_free(&own);
    }
    for (size_t i = 0; i < percentiles->count; i++)
        sums->below[i] /= greater(shares[i] * (1 - shares[i]), 1e-300);
    return true;
}

static struct uncertainty run_inflation(const struct evidence *evidence, double squared_totals)
{
    double runs = (double)evidence->run_count;
    return (struct uncertainty){
        greater(squared_totals / (double)evidence->length * runs / (runs - 1), 1), runs - 1};
}

static bool find_between_runs(const struct evidence *evidence, const struct moments *moments,
                              const struct percentiles *percentiles, double alpha,
                              struct intervals *intervals)
{
    struct run_sums sums = {0};
    if (!sum_over_runs(evidence, moments, percentiles, &sums))
        return false;
    const struct sorted *sorted = &evidence->sorted;
    intervals->mean = mean_interval(moments, sorted, run_inflation(evidence, sums.mean), alpha);

    double runs = (double)evidence->run_count, t = pdist_student_quantile(1 - alpha / 2, runs - 1);
    for (size_t i = 0; i < percentiles->count; i++) {
        double percent = percentiles->at[i];
        struct interval *interval = &intervals->quantiles[i];
        struct interval by_rank =
            quantile_interval(sorted, percent, run_inflation(evidence, sums.below[i]), alpha);
        *interval = quantile_interval(sorted, percent, (struct uncertainty){1, runs}, alpha);
        if (!isnan(by_rank.low))
            *interval = by_rank;
        /* Ranks cannot reach beyond the few runs that were seen; the runs' own quantiles can. */
        if (isnan(interval->low) || (!isnan(by_rank.low) && runs > 30))
            continue;
        double spread = (sums.quantile_squares[i] - square(sums.quantile[i]) / runs) / (runs - 1);
        double reach = t * sqrt(greater(spread, 0) / runs), at = pdist_percentile(sorted, percent);
        *interval = (struct interval){lesser(interval->low, at - reach),
                                      greater(interval->high, at + reach)};
    }
    return true;
}

bool pdist_find_intervals(const struct evidence *evidence, const struct moments *moments,
                          const struct timeline *timeline, const struct percentiles *percentiles,
                          double alpha, struct intervals *intervals)
{
    const struct sorted *sorted = &evidence->sorted;
    if (evidence->run_count > 1 && evidence->run_count < evidence->length && moments->sd > 0)
        return find_between_runs(evidence, moments, percentiles, alpha, intervals);

    struct uncertainty none = {1, (double)sorted->n - 1};
    intervals->mean =
        mean_interval(moments, sorted,
                      timeline ? pdist_track_inflation(timeline, &timeline->value) : none, alpha);
    for (size_t i = 0; i < percentiles->count; i++)
        intervals->quantiles[i] = quantile_interval(
            sorted, percentiles->at[i],
            timeline ? pdist_track_inflation(timeline, &timeline->below[i]) : none, alpha);
    return true;
}
