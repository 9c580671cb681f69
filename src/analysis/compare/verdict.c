#include "analysis/compare/verdict.h"

#include "numeric/special.h"

/* So many degrees of freedom make Student's t the normal. */
static const double MANY_DF = 1e6;

/* exp() of this is still finite. */
static const double LARGEST_EXPONENT = 700;

/* The share of such changes that a design must show, to be said to show them. Cohen's (1988)
 * custom. */
static const double POWER = 0.8;

/* With no spread on either side, the known is only that the samples fall in two clean groups:
 * one of all the ways to deal them out, or its mirror. */
static double p_without_spread(struct design design)
{
    double a = design.n[0], b = design.n[1];
    return lesser(
        2 * exp(pdist_log_gamma(a + 1) + pdist_log_gamma(b + 1) - pdist_log_gamma(a + b + 1)), 1);
}

/* Enough for an 80% chance to show the change that is seen, or that it is within the threshold.
 * One paired run already shows its whole error, so it needs no least number of runs. */
static double more_runs(struct design design, struct change change, double old, double threshold,
                        const struct analysis_options *options)
{

    double unit = change.is_logarithm ? 1 : fabs(old), seen = fabs(change.estimate.value);
    double margin =
        seen > threshold * unit ? seen : greater(threshold * unit - seen, threshold * unit / 2);
    double runs = design.runs;
    bool known = change.estimate.error > 0;
    double z = pdist_student_quantile(1 - options->alpha / 2, MANY_DF);
    /* z^2 / 4 is Guenther's allowance for estimating the spread from the runs themselves. */
    double needed =
        known ? runs * square((z + pdist_normal_quantile(POWER)) * change.estimate.error / margin) +
                    (runs > 1 ? z * z / 4 : 0)
              : 0;
    double fewest = known && options->paired && runs == 1 ? 1 : FEWEST_USEFUL_RUNS;
    return greater(ceil(greater(needed, fewest) - runs), 1);
}

static double p_of(struct design design, struct estimate e)
{
    return e.error == 0 && e.value != 0 ? p_without_spread(design) : pdist_p_of_zero(e);
}

/* That of the least change that the buckets allow; or of the estimate itself, as far as the counts
 * at the edges bear it out. */
static double p_of_change(struct design design, struct change change)
{
    struct estimate least = change.estimate;
    least.value = clamp(0, least.value - change.slack.down, least.value + change.slack.up);
    double p = p_of(design, least);
    if (!(change.shift_score * change.estimate.value > 0))
        return p;
    return lesser(
        p, greater(p_of(design, change.estimate), 2 * pdist_normal_cdf(-fabs(change.shift_score))));
}

void pdist_decide(const struct analysis_options *options, struct contrast *contrast)
{
    struct contrast *c = contrast;
    struct design design = c->design;
    struct change change = c->change;
    struct estimate e = change.estimate;
    c->outcome = INCONCLUSIVE;
    c->is_unresolved = false;
    c->more_runs = NAN;
    c->p = lesser(change.most_p, p_of_change(design, change));
    double reach = pdist_margin_of_error(e, options->alpha);
    if (e.error == 0 && e.value != 0 && c->p >= options->alpha)
        reach = NAN;
    /* As fractions of the old value. Of an old value of 0, any change is past the threshold. */
    double relative[] = {e.value - reach - change.slack.down, e.value,
                         e.value + reach + change.slack.up};
    if (change.shift_score != 0 && c->p < options->alpha) { /* its direction is known */
        double *nearer = &relative[e.value > 0 ? 0 : 2];
        *nearer = *nearer * e.value > 0 ? *nearer : 0;
    }
    for (size_t i = 0; i < COUNT_OF(relative); i++)
        relative[i] = change.is_logarithm ? expm1(lesser(LARGEST_EXPONENT, relative[i]))
                      : relative[i] == 0  ? 0
                                          : relative[i] / fabs(c->old);
    if (c->old > 0 && c->new >= 0) {
        c->ratio = options->paired ? 1 + relative[1] : c->new / c->old / exp(c->shared);
        c->interval = (struct interval){greater(0, 1 + relative[0]), 1 + relative[2]};
    }

    double threshold = design.threshold;
    if (c->p < options->alpha && fabs(relative[1]) > threshold)
        c->outcome = (e.value > 0) == design.higher_is_better ? BETTER : WORSE;
    else if (!isnan(reach) && relative[0] >= -threshold && relative[2] <= threshold)
        c->outcome = SAME;
    else if (greater(change.slack.down, change.slack.up) >
             threshold * (change.is_logarithm ? 1 : fabs(c->old)))
        c->is_unresolved = true;
    else if (e.basis != FROM_HISTORY)
        c->more_runs = more_runs(design, change, c->old, threshold, options);
}

double pdist_detectable(const struct contrast *c, double alpha)
{
    const struct change *change = &c->change;
    double threshold = c->design.threshold;
    if (c->is_exact)
        return threshold;
    bool falls = c->design.higher_is_better;
    double unit = change->is_logarithm ? 1 : fabs(c->old);
    double least = !change->is_logarithm ? threshold * unit
                   : falls               ? -log1p(-lesser(threshold, 1))
                                         : log1p(threshold);
    double margin = pdist_margin_of_error(change->estimate, alpha) +
                    (falls ? change->slack.up : change->slack.down);
    if (isnan(margin) || (change->estimate.error == 0 && p_without_spread(c->design) >= alpha))
        return NAN;
    double size = greater(margin, least) + c->masked +
                  change->estimate.error * pdist_student_quantile(POWER, change->estimate.df);
    return !change->is_logarithm ? size / unit
           : falls               ? -expm1(-size)
                                 : expm1(lesser(size, LARGEST_EXPONENT));
}
