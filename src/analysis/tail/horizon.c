#include "analysis/tail/horizon.h"

#include <math.h>

/* The samples themselves answer while this many lie beyond the answer. */
static const double FEWEST_BEYOND = 5;

/* The worst of `samples` passes a value with `chance` if each passes it with 1 - (1 - chance)^(1 /
 * samples). */
static double passed_with(const struct evidence *evidence, const struct extrapolation *e,
                          double samples, double chance)
{
    uint64_t n = evidence->sorted.n;
    double share = -expm1(log1p(-chance) / samples), beyond = share * (double)n;
    if (beyond < FEWEST_BEYOND && share < e->share &&
        pdist_reaches(e, n, lesser(1 / samples, e->share / 2)))
        return pdist_extrapolated_worst(e, samples, chance);
    if (beyond < 1)
        return NAN;
    /* An end of the interval takes the outer edge of its bucket, and an open bucket has no middle.
     */
    struct bounded at =
        pdist_evidence_quantile(evidence, 100 * (e->sign > 0 ? 1 - share : share), 7);
    double value = chance == 0.5                     ? (isfinite(at.high - at.low) ? at.value : NAN)
                   : (chance < 0.5) == (e->sign > 0) ? at.high
                                                     : at.low;
    return isfinite(value) ? value : NAN;
}

/* Slow samples that come in bursts give fewer chances of a record, so the near end counts each
 * burst once. The far end counts every sample, which errs on the safe side. */
struct worst pdist_predict_worst(const struct evidence *evidence,
                                 const struct extrapolation *extrapolation, double samples,
                                 double alpha)
{
    const struct extrapolation *e = extrapolation;
    double near = passed_with(evidence, e, greater(samples / e->inflation, 1), 1 - alpha / 2),
           far = passed_with(evidence, e, samples, alpha / 2);
    /* Whatever the tail, the worst so far stays the worst with the chance n / (n + samples). */
    double n = (double)evidence->sorted.n,
           so_far = pdist_evidence_quantile(evidence, e->sign > 0 ? 100 : 0, 7).value;
    if (n / (n + samples) > alpha / 2 && e->sign * near > e->sign * so_far)
        near = so_far;
    return (struct worst){samples, passed_with(evidence, e, samples, 0.5),
                          e->sign > 0 ? (struct interval){near, far}
                                      : (struct interval){far, near}};
}
