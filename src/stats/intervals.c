#include "stats/intervals.h"

#include <math.h>

#include "numeric/special.h"
#include "sample/sketch_view.h"

/* Below this skew the transformation changes nothing, and its formula loses its digits. */
static const double NEGLIGIBLE_SKEW = 1e-9;

/* With more runs than this, a new run falls outside the range of the others under 7% of the time,
 * so the interval from ranks suffices. */
enum { MANY_RUNS = 30 };

/* Hall's (1992) transformation of t, which takes out the skew: for exponential noise the plain
 * interval misses mostly on one side. */
static double unskew(double t, double skew)
{
    if (fabs(skew) < NEGLIGIBLE_SKEW)
        return t;
    return (cbrt(1 + 6 * skew * (t - skew)) - 1) / (2 * skew);
}

static struct interval mean_interval(const struct sorted *sorted, const struct moments *moments,
                                     struct estimate mean, double alpha)
{
    /* The interval is about the mean of all samples, in which a long run weighs more than it does
     * in the estimate. */
    double effective_n = (double)sorted->n / mean.inflation.variance;
    double error =
        greater(moments->sd / sqrt(effective_n), mean.basis == FROM_RUNS ? mean.error : 0);
    double t = pdist_student_quantile(1 - alpha / 2, mean.df);
    /* Beyond this limit the transformation folds back on itself. */
    double skew = clamp(moments->skewness / (6 * sqrt(effective_n)), -1 / (7 * t), 1 / (7 * t));
    /* What is never negative has no negative mean, however far one outlier stretches the sd. */
    double least = least_of(sorted) >= 0 ? 0 : -INFINITY;
    return (struct interval){greater(least, moments->mean - error * unskew(t, skew)),
                             moments->mean - error * unskew(-t, skew)};
}

/* The ranks between which a percentile of `n` samples lies (Woodruff 1952). They may be beyond the
 * samples. The number of samples below the true quantile is binomial. Its limits come from the
 * normal approximation, with a Cornish-Fisher term for the skew. That term grows faster with the
 * inflation than the width does. It is held to half of that, where the further limit is furthest
 * out, so that more dependence never brings a limit back in. */
static struct interval limits_in_rank(double n, double percent, struct uncertainty inflation,
                                      double rank_error, double alpha)
{
    double p = percent / 100, z = pdist_normal_quantile(1 - alpha / 2);
    double t = inflation.variance > 1 ? pdist_student_quantile(1 - alpha / 2, inflation.df) : z;
    double half_width = t * sqrt(n * p * (1 - p) * inflation.variance) + n * rank_error;
    double skew = (z * z - 1) * (1 - 2 * p) / 6 * inflation.variance;
    double middle = n * p + clamp(skew, -half_width / 2, half_width / 2) - 0.5;
    if (half_width == 0)
        return (struct interval){NAN, NAN};
    return (struct interval){floor(middle - half_width), ceil(middle + half_width)};
}

static struct interval order_statistics(const struct sorted *sorted, double percent,
                                        struct uncertainty inflation, double alpha)
{
    double n = (double)sorted->n;
    struct interval ranks =
        limits_in_rank(n, percent, inflation, pdist_rank_error_at(sorted, percent), alpha);
    if (!(ranks.low >= 0 && ranks.high <= n - 1))
        return (struct interval){NAN, NAN};
    return (struct interval){pdist_value_at_rank(sorted, (uint64_t)ranks.low),
                             pdist_value_at_rank(sorted, (uint64_t)ranks.high)};
}

static struct interval quantile_interval(const struct sorted *sorted, double percent,
                                         struct estimate quantile, double alpha)
{
    struct interval by_rank = order_statistics(sorted, percent, quantile.inflation, alpha);
    if (quantile.basis != FROM_RUNS || (!isnan(by_rank.low) && quantile.df >= MANY_RUNS))
        return by_rank;
    /* An interval from ranks cannot extend beyond the few runs that were seen. So it is widened to
     * Student's interval from the spread of the runs' own quantiles. */
    if (isnan(by_rank.low))
        by_rank = order_statistics(sorted, percent, (struct uncertainty){1, quantile.df}, alpha);
    if (isnan(by_rank.low))
        return by_rank;
    double margin = pdist_margin_of_error(quantile, alpha), at = pdist_percentile(sorted, percent);
    double least = sorted->values[0] >= 0 ? 0 : -INFINITY;
    return (struct interval){greater(lesser(by_rank.low, at - margin), least),
                             greater(by_rank.high, at + margin)};
}

struct interval pdist_evidence_mean_interval(const struct evidence *evidence,
                                             const struct moments *moments, struct estimate mean,
                                             double alpha)
{
    struct interval interval = mean_interval(&evidence->sorted, moments, mean, alpha);
    if (!evidence->buckets)
        return interval;
    struct bounded bounds = pdist_evidence_mean(evidence);
    double least = evidence->lows.values[0] >= 0 ? 0 : -INFINITY;
    return (struct interval){greater(least, interval.low - (bounds.value - bounds.low)),
                             interval.high + (bounds.high - bounds.value)};
}

struct interval pdist_evidence_quantile_interval(const struct evidence *evidence, double percent,
                                                 struct estimate quantile, double alpha)
{
    if (!evidence->buckets)
        return quantile_interval(&evidence->sorted, percent, quantile, alpha);
    return (struct interval){quantile_interval(&evidence->lows, percent, quantile, alpha).low,
                             quantile_interval(&evidence->highs, percent, quantile, alpha).high};
}

void pdist_order_intervals(struct interval *of_lower, struct interval *of_higher)
{
    if (of_lower->high > of_higher->high)
        of_lower->high = of_higher->high;
    if (of_higher->low < of_lower->low)
        of_higher->low = of_lower->low;
}

/* ---- Where some attempts are only lower bounds ---- */

double pdist_percent_of_samples(const struct sorted *samples, const struct censoring *censoring,
                                double percent)
{
    if (censoring->stopped.n == 0)
        return percent;
    double value = pdist_censored_percentile(samples, censoring, percent, 7).value;
    return lesser(100 * ((double)pdist_count_below(samples, value) + 0.5) / (double)samples->n,
                  100);
}

struct interval pdist_censored_quantile_interval(const struct evidence *evidence,
                                                 const struct censoring *censoring, double percent,
                                                 struct estimate quantile, double alpha)
{
    const struct sorted *samples = &evidence->sorted,
                        *lows = evidence->buckets ? &evidence->lows : samples,
                        *highs = evidence->buckets ? &evidence->highs : samples;
    uint64_t last = attempt_count(samples, censoring) - 1;
    struct censored_figure at = pdist_censored_percentile(samples, censoring, percent, 7);
    struct uncertainty inflation = quantile.inflation;
    if (inflation.variance <= 1) /* Greenwood's factor rests on all attempts */
        inflation.df = greater((double)last, 1);
    inflation.variance *= pdist_greenwood_inflation(samples, censoring, percent);
    struct interval ranks = limits_in_rank((double)last + 1, percent, inflation,
                                           pdist_rank_error_at(samples, percent), alpha);
    struct interval found = {NAN, at.is_lower_bound ? INFINITY : NAN};
    if (ranks.low >= 0)
        found.low = lesser(
            pdist_censored_at_rank(lows, censoring, (uint64_t)lesser(ranks.low, (double)last))
                .value,
            at.value);
    if (!at.is_lower_bound && ranks.high >= 0) {
        struct censored_figure end =
            pdist_censored_at_rank(highs, censoring, (uint64_t)lesser(ranks.high, (double)last));
        found.high = end.is_lower_bound ? INFINITY : ranks.high > (double)last ? NAN : end.value;
    }
    if (quantile.basis != FROM_RUNS || quantile.df >= MANY_RUNS)
        return found;
    /* As in quantile_interval, but an end that is unknown or open stays so. */
    double margin = pdist_margin_of_error(quantile, alpha);
    if (at.value - margin < found.low)
        found.low = greater(at.value - margin, least_of(samples) >= 0 ? 0 : -INFINITY);
    if (at.value + margin > found.high)
        found.high = at.value + margin < censoring->cap ? at.value + margin : INFINITY;
    return found;
}

/* ---- Heavy tails ---- */

/* Hill's estimate uses the greatest tenth of the samples, but no more than 50. More would reach
 * down into the body, or across the gap below a slow mode, and with 50 its error is already only a
 * seventh of its value. */
enum { TAIL_DIVISOR = 10, MOST_IN_TAIL = 50, FEWEST_IN_TAIL = 2 };

double pdist_hill_estimate(const struct sorted *sorted, double tick)
{
    uint64_t count =
        sorted->n / TAIL_DIVISOR < MOST_IN_TAIL ? sorted->n / TAIL_DIVISOR : MOST_IN_TAIL;
    if (count < FEWEST_IN_TAIL)
        return NAN;
    double origin = lesser(least_of(sorted), 0), sum = 0;
    /* The samples above the threshold's tick are those that passed its upper edge. */
    double threshold = pdist_value_at_rank(sorted, sorted->n - 1 - count) + tick / 2 - origin;
    if (!(threshold > 0))
        return NAN;
    for (uint64_t i = 1; i <= count; i++)
        sum += log(greater((pdist_value_at_rank(sorted, sorted->n - i) - origin) / threshold, 1));
    return sum / (double)count;
}
