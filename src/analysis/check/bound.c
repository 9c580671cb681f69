#include "analysis/check/bound.h"

#include <float.h>

#include "analysis/check/certainty.h"

/* Whether a < b by more than converting or multiplying could have rounded them. */
static bool is_below(double a, double b, struct reference bounds)
{
    return a < b - 4 * DBL_EPSILON * fmax(lesser(fabs(a), fabs(b)), fabs(bounds.value));
}

/* Bounds are inclusive. */
static bool is_within(double value, struct reference bounds)
{
    return !is_below(value, bounds.lower, bounds) && !is_below(bounds.upper, value, bounds);
}

/* Whether a percentile lies nearer to an end than a sketch's ranks are known. */
static bool is_beyond_ranks(const struct description *d, struct figure figure)
{
    return figure.kind == FIGURE_PERCENTILE && figure.percent < 100 &&
           lesser(figure.percent, 100 - figure.percent) < 100 * d->rank_error;
}

/* Whether it is not known in value either. */
static bool is_beyond_sketch(const struct checked_series *s, struct figure figure)
{
    if (!is_beyond_ranks(s->description, figure))
        return false;
    struct bounded range = pdist_bounds_of_figure(figure, s->evidence, s->options);
    return !is_within_value_error(range.low, range.high);
}

/* Whether the figure rises with the slowest samples, so that an attempt that is left out flatters
 * it. */
static bool follows_slow_samples(struct figure figure)
{
    return figure.kind == FIGURE_PERCENTILE || figure.kind == FIGURE_MEAN ||
           figure.kind == FIGURE_MAX;
}

/* The failed attempts that are not among the samples, and that the gate was not told to ignore. */
static uint64_t failures_left_out(const struct checked_series *s)
{
    return s->options->ignore_failures ? 0 : s->failures->all.failed - s->failures->kept;
}

/* Sets *value to the figure of `samples` with the `slow` longest failures among them. A mean starts
 * from *value. False if memory ran out. */
static bool join_failures(const struct check *check, const struct checked_series *s,
                          const struct sorted *samples, uint64_t slow, double *value)
{
    const struct sorted *durations = &s->failures->durations.sorted;
    if (check->figure.kind == FIGURE_MEAN) {
        if (isfinite(*value))
            *value += pdist_sum_of_ranks(durations, durations->n - slow, durations->n, *value) /
                      (double)(samples->n + slow);
        return true;
    }
    struct sorted both;
    bool done = pdist_join_above(samples, durations, check->bounds.upper, &both);
    if (done)
        *value = pdist_percentile_of_type(
            &both, check->figure.kind == FIGURE_MAX ? 100 : check->figure.percent,
            s->options->quantile_type);
    pdist_sorted_free(&both);
    return done;
}

/* An attempt that ran past the upper bound before it failed would have been past it in any case, so
 * it joins the samples. Sets *slow to how many did. False if memory ran out. */
static bool count_slow_failures(struct check *check, const struct checked_series *s, uint64_t *slow)
{
    const struct sorted *durations = &s->failures->durations.sorted;
    double upper = check->bounds.upper;
    bool counts = follows_slow_samples(check->figure) && !isnan(upper) && failures_left_out(s) > 0;
    *slow = counts ? durations->n - pdist_count_up_to(durations, upper) : 0;
    return *slow == 0 || join_failures(check, s, &s->evidence->sorted, *slow, &check->value);
}

/* Buckets pass a figure if all that it could be is within the bounds, and miss it if none is. A
 * bound on an edge decides too, since that is where a histogram's maker puts an objective: a sample
 * is not taken to lie exactly on it. False if memory ran out. */
static bool judge_buckets(struct check *check, const struct checked_series *s, uint64_t slow)
{
    struct bounded figure = pdist_bounds_of_figure(check->figure, s->evidence, s->options);
    if (figure.low == figure.high)
        return true;
    if (slow > 0 && !(join_failures(check, s, &s->evidence->lows, slow, &figure.low) &&
                      join_failures(check, s, &s->evidence->highs, slow, &figure.high)))
        return false;
    struct reference bounds = check->bounds;
    bool passes =
        !is_below(figure.low, bounds.lower, bounds) && !is_below(bounds.upper, figure.high, bounds);
    bool misses = (!isnan(bounds.upper) && !is_below(figure.low, bounds.upper, bounds)) ||
                  (!isnan(bounds.lower) && !is_below(bounds.lower, figure.high, bounds));
    check->value = clamp(figure.value, figure.low, figure.high);
    check->standing = passes ? PASS : misses ? MISS : INVALID;
    if (passes)
        return true;
    check->code = misses ? REASON_PAST_BOUND : REASON_CANNOT_SHOW;
    pdist_append(&check->reason, "%sThe buckets show only that it lies ", slow > 0 ? " " : "");
    pdist_append_bounds(&check->reason, figure,
                        pdist_unit_power(check->figure) == 1 ? check->facts.unit : NULL);
    pdist_append(&check->reason, "%s",
                 misses ? "." : ". Put the bound on an edge, or record with an edge at the bound.");
    return true;
}

/* A sketch decides a far percentile only if all that it could be is on one side of the bounds.
 * False if memory ran out. */
static bool judge_far_percentile(struct check *check, const struct checked_series *s, uint64_t slow)
{
    struct bounded figure = pdist_bounds_of_figure(check->figure, s->evidence, s->options);
    if (slow > 0 && !(join_failures(check, s, &s->evidence->lows, slow, &figure.low) &&
                      join_failures(check, s, &s->evidence->highs, slow, &figure.high)))
        return false;
    bool passes = check->standing == PASS;
    if (is_within(figure.low, check->bounds) != passes ||
        is_within(figure.high, check->bounds) != passes)
        pdist_invalidate(check, REASON_CANNOT_SHOW,
                         "It is too near the bound for a sketch, which is good to 0.1% in value. "
                         "Check the samples themselves.");
    return true;
}

/* Whether a figure that is within its bounds would leave them if some samples of unknown value were
 * all on the bad side. `inside` of those are among the samples, and `outside` are not; `slow`
 * failures are known to be there. */
static bool could_turn(const struct check *check, const struct evidence *evidence, uint64_t inside,
                       uint64_t outside, uint64_t slow)
{
    bool upper = !evidence->series->higher_is_better;
    if (inside + outside == 0 || pdist_unit_power(check->figure) == 0 ||
        isnan(upper ? check->bounds.upper : check->bounds.lower))
        return false;
    if (check->figure.kind != FIGURE_PERCENTILE)
        return check->figure.kind != (upper ? FIGURE_MIN : FIGURE_MAX);
    struct excess excess = pdist_excess_of(check, evidence, upper);
    return (double)(excess.tally.failed + inside + outside + slow) >
           excess.allowed * (double)(excess.tally.attempts + outside + slow);
}

/* Negative times only lower a figure of location, so a miss above the upper bound stands. A
 * negative bound says that the quantity has a sign. */
static bool rests_on_negative_times(const struct check *check, const struct checked_series *s,
                                    uint64_t slow)
{
    uint64_t count = s->description->negative_times;
    bool expected = check->bounds.lower < 0 || check->bounds.upper < 0;
    if (count == 0 || expected || pdist_unit_power(check->figure) == 0)
        return false;
    if (!follows_slow_samples(check->figure))
        return true;
    return check->standing == MISS ? check->value < check->bounds.lower
                                   : could_turn(check, s->evidence, count, 0, slow);
}

static bool find_doubt(struct check *check, const struct checked_series *s, uint64_t slow)
{
    /* Where sketches with and without --keep-failed were merged, some slow ones were kept. */
    uint64_t failed = failures_left_out(s) > slow ? failures_left_out(s) - slow : 0,
             missing = s->evidence->series->missing;
    if (is_about_failures(check->figure) &&
        s->evidence->series->failure_record != FAILURES_RECORDED) {
        check->doubt_code = REASON_LEFT_OUT;
        pdist_append(&check->doubt, "the file omits some kinds of failure.");
        return true;
    }
    if (!could_turn(check, s->evidence, 0, failed + missing, slow))
        return pdist_doubt_if_uncertain(check, s, slow);
    check->doubt_code = REASON_LEFT_OUT;
    pdist_append(&check->doubt,
                 "it leaves out %s %s, enough to turn it if they would have been slow.",
                 pdist_say_count(failed + missing).text,
                 missing == 0  ? (failed == 1 ? "failed attempt" : "failed attempts")
                 : failed == 0 ? (missing == 1 ? "empty cell" : "empty cells")
                               : "failed attempts and empty cells");
    return true;
}

/* Why the figure cannot be had at all, if it cannot. */
static bool can_judge(struct check *check, const struct checked_series *s)
{
    const struct description *d = s->description;
    if (d->series->failed > 0 && d->series->total == 0)
        pdist_invalidate(check, REASON_NO_SAMPLES, "Every sample failed.");
    else if (isnan(check->value) || d->n == 0)
        pdist_invalidate(check, d->n == 0 ? REASON_NO_SAMPLES : REASON_TOO_FEW_SAMPLES,
                         "There are too few samples for this figure.");
    else if (is_about_failures(check->figure) &&
             d->series->failure_record == FAILURES_NOT_RECORDED &&
             !(check->value > check->bounds.upper))
        pdist_invalidate(check, REASON_CANNOT_SHOW,
                         "This file does not say which attempts failed.");
    else if (is_beyond_sketch(s, check->figure))
        pdist_invalidate(check, REASON_CANNOT_SHOW,
                         "This sketch cannot place a percentile so far out. Check max, or the "
                         "samples themselves.");
    return check->standing != INVALID;
}

/* In a log of jobs, earlier ones make up neither for a last one that failed, nor for one that
 * missed the reference that its harness held it to. False where the last job settles nothing. */
static bool judge_last_job(struct check *check, const struct checked_series *s)
{
    const struct series *series = check->series;
    if (series->last_job.state == JOB_FAILED) {
        if (is_about_failures(check->figure) || s->options->ignore_failures)
            return false;
        pdist_invalidate(check, REASON_RUN_FAILED, "The last job failed.");
        return true;
    }
    if (!check->of_last_job || series->total == 1)
        return false;
    check->value = series->last_job.value;
    check->code = REASON_PAST_BOUND;
    check->standing = is_within(check->value, check->bounds) ? PASS : MISS;
    pdist_append(&check->reason, "That is the last job's figure.");
    return true;
}

bool pdist_judge_figure(struct check *check, const struct checked_series *series)
{
    const struct checked_series *s = series;
    check->value = pdist_value_of_figure(check->figure, s->description, s->options);
    if (!can_judge(check, s) || judge_last_job(check, s) || !check->bounds.given)
        return true;
    uint64_t slow;
    if (!count_slow_failures(check, s, &slow))
        return false;
    check->code = REASON_PAST_BOUND;
    check->standing = is_within(check->value, check->bounds) ? PASS : MISS;
    if (slow > 0)
        pdist_append(&check->reason,
                     "That counts %s failed attempt%s that took longer than the bound.",
                     pdist_say_count(slow).text, pdist_plural(slow));
    if (s->evidence->buckets && !judge_buckets(check, s, slow))
        return false;
    if (is_beyond_ranks(s->description, check->figure) && !judge_far_percentile(check, s, slow))
        return false;
    if (rests_on_negative_times(check, s, slow))
        pdist_invalidate(check, REASON_NEGATIVE_TIME,
                         "Times below zero could turn this figure. Remove them, or add "
                         "--allow-negative if they are real.");
    return check->standing != PASS || find_doubt(check, s, slow);
}
