#include "analysis/explain/slow_attempts.h"

#include <stdlib.h>

#include "base/units.h"

struct stamping {
    double to_seconds; /* 0 where the values are no durations on the clock of the times */
    bool marks_ends;
};

/* No log says whether it stamps the start of a request or its end. But it is written as requests
 * end, so the ends are the more orderly of the two; and where one sample follows another, the gap
 * after a start, or before an end, is as long as the sample. */
static bool stamps_ends(const struct sequence *sequence, const double *times, double to_seconds)
{
    enum { ENOUGH = 1 << 15 };
    const double clearly = 0.99; /* where nothing tells them apart, stamps are starts */
    const double *values = sequence->peaks;
    double misfit_as_start = 0, misfit_as_end = 0;
    for (size_t i = 1; i < min_size(sequence->length, ENOUGH); i++) {
        double gap = times[i] - times[i - 1], growth = (values[i] - values[i - 1]) * to_seconds;
        misfit_as_start += fabs(gap + growth) + greater(values[i - 1] * to_seconds - gap, 0);
        misfit_as_end += fabs(gap) + greater(values[i] * to_seconds - gap, 0);
    }
    return misfit_as_end < clearly * misfit_as_start;
}

static struct stamping stamping_of(const struct sequence *sequence)
{
    double to_seconds;
    if (!sequence->times || sequence->sign < 0 ||
        !pdist_unit_factor(sequence->evidence->series->unit, "s", &to_seconds))
        return (struct stamping){0, false};
    return (struct stamping){to_seconds, !is_of_intervals(sequence) &&
                                             !sequence->has_spread_times &&
                                             stamps_ends(sequence, sequence->times, to_seconds)};
}

static struct slow_attempt attempt_at(struct stamping stamping, double stamp, double value,
                                      double score, size_t point)
{
    double length = greater(value * stamping.to_seconds, 0),
           start = stamp - (stamping.marks_ends ? length : 0);
    return (struct slow_attempt){start, start + length, value, score, point, false};
}

/* The longest stalls may show only as timeouts. */
static void add_failures(const struct sequence *sequence, const struct slowness *slowness,
                         const struct failures *failures, struct stamping stamping, double limit,
                         struct slow_attempts *slow)
{
    for (const struct failed_attempt *f = failures->each; f < failures->each + failures->length;
         f++) {
        double stamp = sequence->times ? f->time : (double)f->position,
               score = (f->duration - slowness->median) / slowness->reach;
        if (f->is_kept || !(score > limit) || isnan(stamp))
            continue;
        slow->at[slow->count] = attempt_at(stamping, stamp, f->duration, score,
                                           min_size(f->position, sequence->length - 1));
        slow->at[slow->count++].failed = true;
    }
}

static int by_start(const void *a, const void *b)
{
    const struct slow_attempt *x = a, *y = b;
    return x->start != y->start ? (x->start > y->start) - (x->start < y->start)
                                : (x->point > y->point) - (x->point < y->point);
}

bool pdist_list_slow_attempts(const struct sequence *sequence, const struct slowness *slowness,
                              double limit, struct slow_attempts *slow)
{
    struct stamping stamping = stamping_of(sequence);
    struct failures failures;
    const float *scores = slowness->scores, least = (float)limit;
    size_t count = 0;
    for (size_t point = 0; point < sequence->length; point++)
        count += scores[point] > least;
    bool has_failures = pdist_failures_open(&failures, sequence->evidence);
    *slow = (struct slow_attempts){
        has_failures ? calloc(count + failures.length + 1, sizeof *slow->at) : NULL, 0,
        stamping.to_seconds > 0};
    for (size_t point = 0; slow->at && point < sequence->length; point++)
        if (scores[point] > least)
            slow->at[slow->count++] =
                attempt_at(stamping, sequence->times ? sequence->times[point] : (double)point,
                           sequence->peaks[point], scores[point], point);
    if (slow->at && !sequence->entries && sequence->sign > 0)
        add_failures(sequence, slowness, &failures, stamping, limit, slow);
    if (slow->at)
        qsort(slow->at, slow->count, sizeof *slow->at, by_start);
    pdist_failures_free(&failures);
    return slow->at != NULL;
}
