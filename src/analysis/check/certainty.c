#include "analysis/check/certainty.h"

#include <float.h>

#include "stats/failure_share.h"
#include "stats/intervals.h"
#include "stats/statistic.h"

struct excess pdist_excess_of(const struct check *check, const struct evidence *evidence,
                              bool upper)
{
    uint64_t n = evidence->sorted.n;
    double share = check->figure.percent / 100;
    /* All of a bucket that the bound cuts may be past it, but not one that only a rounded edge
     * takes across. */
    double bound = upper ? check->bounds.upper : check->bounds.lower;
    double rounding = evidence->buckets ? 4 * DBL_EPSILON * fabs(bound) : 0;
    struct bounded_count past =
        upper ? pdist_evidence_count_above(evidence, bound + rounding)
              : pdist_evidence_count_up_to(evidence, nextafter(bound - rounding, -INFINITY));
    return (struct excess){{evidence->buckets ? past.high : past.value, n},
                           upper ? 1 - share : share};
}

/* A percentile is within a bound if few enough samples are past it. That is a binomial count, which
 * needs no samples beyond the percentile to be exact. Runs must also agree on the value. */
static bool shows_percentile(const struct check *check, const struct checked_series *s,
                             struct estimate estimate, uint64_t slow)
{
    double alpha = s->options->alpha;
    double margin = estimate.basis == FROM_RUNS ? pdist_margin_of_error(estimate, 2 * alpha) : 0;
    if (check->value + margin > check->bounds.upper || check->value - margin < check->bounds.lower)
        return margin == 0;
    for (int upper = 0; upper < 2; upper++) {
        if (isnan(upper ? check->bounds.upper : check->bounds.lower))
            continue;
        struct excess excess = pdist_excess_of(check, s->evidence, upper);
        struct attempt_tally tally = {excess.tally.failed + (upper ? slow : 0),
                                      excess.tally.attempts + slow};
        if (pdist_p_of_so_few(tally, estimate.inflation.variance, excess.allowed) > alpha)
            return false;
    }
    return true;
}

static bool shows_mean(const struct check *check, const struct checked_series *s,
                       struct estimate estimate)
{
    const struct moments *moments = &s->description->moments;
    struct interval interval =
        pdist_evidence_mean_interval(s->evidence, moments, estimate, 2 * s->options->alpha);
    double moved = check->value - moments->mean; /* by slow failures */
    return !isnan(interval.high) && !(interval.high + moved > check->bounds.upper) &&
           !(interval.low + moved < check->bounds.lower);
}

static bool shows_share(const struct check *check, const struct checked_series *s)
{
    struct share share = pdist_share_of_failures(s->evidence, s->failures);
    /* "None may fail" is a statement about these attempts, which no number of them could extend. */
    return !(check->bounds.upper > 0) ||
           pdist_p_of_so_few(share.tally, greater(share.within, share.between),
                             check->bounds.upper) <= s->options->alpha;
}

/* The other figures, such as the maximum, are facts about these samples and estimate nothing. One
 * figure alone, as a harness prints it, is likewise taken at its word unless the gate is strict. */
bool pdist_doubt_if_uncertain(struct check *check, const struct checked_series *series,
                              uint64_t slow)
{
    const struct checked_series *s = series;
    struct figure figure = check->figure;
    uint64_t n = s->description->n;
    bool is_mean = figure.kind == FIGURE_MEAN,
         is_percentile = figure.kind == FIGURE_PERCENTILE && figure.percent < 100;
    double needed = pdist_samples_to_reach(figure.percent);
    bool shown = figure.kind != FIGURE_FAILED_SHARE || shows_share(check, s);
    if ((is_mean || is_percentile) && (n > 1 || needed > 1 || s->strict)) {
        struct statistic statistic = {is_mean ? STATISTIC_MEAN : STATISTIC_QUANTILE, figure.percent,
                                      true};
        struct estimate estimate;
        if (!pdist_estimate_statistic(s->evidence, statistic, s->options->quantile_type, &estimate))
            return false;
        shown =
            is_mean ? shows_mean(check, s, estimate) : shows_percentile(check, s, estimate, slow);
    }
    if (shown)
        return true;
    check->doubt_code = REASON_UNDECIDED;
    if ((double)n < needed)
        pdist_append(&check->doubt,
                     "it takes %s samples to reach that percentile, and there %s only %s.",
                     pdist_say_whole(needed).text, n == 1 ? "is" : "are", pdist_say_count(n).text);
    else
        pdist_append(&check->doubt,
                     "%s sample%s too few to show that it is not by chance. Take more.",
                     pdist_say_count(n).text, n == 1 ? " is" : "s are");
    return true;
}
