#include "analysis/check/judgement.h"

#include <float.h>

#include "analysis/check/residual_pattern.h"

void pdist_invalidate(struct check *check, enum reason_code code, const char *reason)
{
    check->standing = INVALID;
    check->code = code;
    check->reason.length = 0;
    pdist_append(&check->reason, "%s", reason);
}

/* Bounds are inclusive, also where converting or multiplying has rounded them. */
static bool is_within(double value, struct reference bounds)
{
    double slack = 4 * DBL_EPSILON * fmax(fabs(value), fabs(bounds.value));
    return !(value < bounds.lower - slack) && !(value > bounds.upper + slack);
}

/* Whether a percentile lies nearer to an end than a sketch's ranks are known. */
static bool is_beyond_sketch(const struct description *d, struct figure figure)
{
    return figure.kind == FIGURE_PERCENTILE && figure.percent < 100 &&
           lesser(figure.percent, 100 - figure.percent) < 100 * d->rank_error;
}

void pdist_judge_figure(struct check *check, const struct description *description,
                        const struct analysis_options *options)
{
    const struct description *d = description;
    check->value = pdist_value_of_figure(check->figure, d, options);
    check->code = REASON_PAST_BOUND;
    if (d->series->failed > 0 && d->series->total == 0)
        pdist_invalidate(check, REASON_NO_SAMPLES, "Every sample failed.");
    else if (isnan(check->value) || d->n == 0)
        pdist_invalidate(check, d->n == 0 ? REASON_NO_SAMPLES : REASON_TOO_FEW_SAMPLES,
                         "There are too few samples for this figure.");
    else if (is_beyond_sketch(d, check->figure))
        pdist_invalidate(
            check, REASON_TOO_FEW_SAMPLES,
            "A sketch cannot place a percentile so far out. Check max, or the samples themselves.");
    else
        check->standing = !check->bounds.given                     ? RECORDED
                          : is_within(check->value, check->bounds) ? PASS
                                                                   : MISS;
}

void pdist_judge_shape(struct check *check, const struct fit *fit,
                       const struct analysis_options *options)
{
    const struct candidate *candidate = fit->selection.candidates;
    check->model = candidate->name;
    if (candidate->verdict == UNTESTABLE) {
        pdist_invalidate(check, REASON_TOO_FEW_SAMPLES,
                         "There are too few samples or distinct values to test a shape.");
        return;
    }
    check->value = candidate->test.gap.size;
    check->p = candidate->test.p;
    check->code = REASON_WRONG_SHAPE;
    check->standing = candidate->verdict == REJECTED ? MISS : PASS;
    if (check->standing == MISS)
        pdist_say_residual_pattern(fit, candidate, options, &check->reason);
    else if (candidate->test.weak && check->value > options->tolerance)
        pdist_invalidate(check, REASON_TOO_FEW_SAMPLES,
                         "The distance is past the tolerance, but the test is too weak to tell. "
                         "Take more samples.");
}
