/* The count of bad attempts is tested against the error budget, one-sidedly each way. Bad attempts
 * come in bursts, so both counts are first divided by the length of a burst. */
#include "analysis/check/objective.h"

#include "numeric/special.h"
#include "stats/failure_share.h"
#include "stats/statistic.h"

/* A run with this many bad attempts knows their share to 0.1%, so the rest is a tie. */
static const double MOST_BAD_TO_WAIT_FOR = 1e6;

/* Where the order is lost, a pass is doubted unless it would hold for bursts of this length. A
 * choice: one pause of a service under load. */
static const double USUAL_BURST = 30;

/* Some attempts may be either: those in a bucket across the bound, or with no real value. */
struct bad_attempts {
    uint64_t least, likely, most, attempts;
};

/* An edge is hardly ever met exactly, so a bound that is an edge leaves neither of its buckets in
 * doubt. */
static struct bounded_count count_bad_buckets(const struct evidence *evidence, double lower,
                                              double upper)
{
    bool is_upper = !isnan(upper);
    double bound = is_upper ? upper : lower, just_below = nextafter(bound, -INFINITY);
    struct bounded_count count = is_upper ? pdist_evidence_count_above(evidence, bound)
                                          : pdist_evidence_count_up_to(evidence, just_below);
    uint64_t least = is_upper ? pdist_evidence_count_above(evidence, just_below).low
                              : pdist_evidence_count_up_to(evidence, bound).low;
    count.low = least < count.high ? least : count.high;
    count.value = count.value > count.low ? count.value : count.low;
    return count;
}

/* Against "<", a sample equal to the bound is bad; against "<=" it is good. */
static struct bounded_count count_bad(const struct check *check, const struct evidence *evidence)
{
    bool inclusive = strchr(check->objective, '=');
    double upper = check->bounds.upper, lower = check->bounds.lower;
    if (evidence->kind == EVIDENCE_BUCKETS)
        return count_bad_buckets(evidence, lower, upper);
    if (!isnan(upper))
        return pdist_evidence_count_above(evidence,
                                          inclusive ? upper : nextafter(upper, -INFINITY));
    return pdist_evidence_count_up_to(evidence, inclusive ? nextafter(lower, -INFINITY) : lower);
}

static struct bad_attempts count_bad_attempts(const struct check *check,
                                              const struct checked_series *s)
{
    const struct failures *failures = s->failures;
    struct bounded_count samples = count_bad(check, s->evidence);
    uint64_t failed = 0, attempts = s->description->n, missing = 0;
    if (!s->options->ignore_failures) {
        /* Failures that were kept among the samples must not count twice. */
        failed = failures->all.failed -
                 (failures->kept > 0 ? count_bad(check, &failures->durations).value : 0);
        attempts = failures->all.attempts;
        missing = s->evidence->series->missing;
    }
    uint64_t unknown = missing + (isnan(check->bounds.upper) ? 0 : s->description->negative_times);
    attempts += missing;
    uint64_t most = samples.high + failed + unknown;
    return (struct bad_attempts){samples.low + failed, samples.value + failed,
                                 most < attempts ? most : attempts, attempts};
}

/* The longest bursts that are seen: of the bad samples, of the samples that the budget would allow,
 * which shows them even where none is bad yet, and of the failures. False if memory ran out. */
static bool find_inflation(const struct check *check, const struct checked_series *s, double budget,
                           double *inflation)
{
    struct share failed = pdist_share_of_failures(s->evidence, s->failures);
    *inflation = s->options->ignore_failures ? 1 : greater(failed.within, failed.between);
    double n = (double)s->description->n, bad = (double)count_bad(check, s->evidence).value;
    const double shares[] = {budget, bad > 0 && bad < n ? (bad - 0.5) / (n - 1) : budget};
    for (size_t i = 0; n > 0 && i < COUNT_OF(shares); i++) {
        struct statistic at = {STATISTIC_QUANTILE,
                               100 * (isnan(check->bounds.upper) ? shares[i] : 1 - shares[i]),
                               true};
        struct estimate estimate;
        if (!pdist_estimate_statistic(s->evidence, at, 7, &estimate))
            return false;
        *inflation = greater(estimate.inflation.variance, *inflation);
    }
    return true;
}

/* How many more attempts would decide it, if the share of bad ones stays as it is. With none bad,
 * that is when (1 - budget)^n falls to alpha; otherwise when the gap to the budget is as many
 * errors wide as the test needs. */
static double more_needed(struct bad_attempts bad, double budget, double inflation, double alpha)
{
    double n = (double)bad.attempts, share = (double)bad.likely / n;
    double needed = log(alpha) / log1p(-budget);
    if (share > 0)
        needed = greater(square(pdist_normal_quantile(alpha) / (share - budget)) * budget *
                                 (1 - budget) +
                             1 / fabs(share - budget),
                         share < budget ? needed : 0);
    return greater(ceil(needed * inflation - n), ceil(n / 10));
}

static void say_undecided(struct check *check, struct bad_attempts bad, double budget)
{
    check->standing = INVALID;
    check->code = REASON_NOT_SHOWN;
    if ((double)bad.least <= budget * (double)bad.attempts &&
        (double)bad.most > budget * (double)bad.attempts) {
        check->samples_needed = NAN;
        pdist_append(&check->reason,
                     " From %s to %s attempts may be bad, since not all values are known exactly.",
                     pdist_say_count(bad.least).text, pdist_say_count(bad.most).text);
    } else if (check->samples_needed * budget < MOST_BAD_TO_WAIT_FOR) {
        pdist_append(&check->reason, " About %s more would decide it.",
                     pdist_say_about(check->samples_needed).text);
    } else {
        check->samples_needed = NAN;
        pdist_append(&check->reason,
                     " It is so near the limit that more are unlikely to decide it.");
    }
}

bool pdist_judge_objective(struct check *check, const struct checked_series *series)
{
    const struct checked_series *s = series;
    struct bad_attempts bad = count_bad_attempts(check, s);
    double budget = 1 - check->figure.percent / 100, alpha = s->options->alpha, inflation;
    if (bad.attempts == 0) {
        pdist_invalidate(check, REASON_NO_SAMPLES, "There are no attempts.");
        return true;
    }
    if (!find_inflation(check, s, budget, &inflation))
        return false;
    check->good_share = 1 - (double)bad.likely / (double)bad.attempts;
    check->value = (double)bad.likely / (double)bad.attempts / budget;
    pdist_append(&check->reason, "%s%s of %s attempts %s bad, which is %s of the error budget.",
                 bad.least == bad.most ? "" : "Perhaps ", pdist_say_count(bad.likely).text,
                 pdist_say_count(bad.attempts).text, bad.likely == 1 ? "is" : "are",
                 pdist_say_share(check->value).text);
    check->code = REASON_PAST_BOUND;
    if (pdist_p_of_so_few((struct attempt_tally){bad.most, bad.attempts}, inflation, budget) <=
        alpha) {
        check->standing = PASS;
    } else if (pdist_p_of_so_few((struct attempt_tally){bad.attempts - bad.least, bad.attempts},
                                 inflation, 1 - budget) <= alpha) {
        check->standing = MISS;
    } else {
        check->samples_needed = more_needed(bad, budget, inflation, alpha);
        say_undecided(check, bad, budget);
    }
    if (check->standing == PASS && !s->options->ignore_failures &&
        s->evidence->series->failure_record != FAILURES_RECORDED) {
        check->doubt_code = REASON_LEFT_OUT;
        pdist_append(&check->doubt, "the file does not show every failure.");
    } else if (check->standing == PASS && pdist_ask_order(s->evidence) != LACKS_NOTHING &&
               pdist_p_of_so_few((struct attempt_tally){bad.most, bad.attempts},
                                 greater(inflation, USUAL_BURST), budget) > alpha) {
        check->doubt_code = REASON_UNDECIDED;
        pdist_append(&check->doubt, "only if slow attempts come one at a time, which samples "
                                    "without their order cannot show.");
    }
    return true;
}
