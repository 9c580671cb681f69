#include "stats/statistic.h"

#include <math.h>
#include <stdlib.h>

#include "numeric/special.h"
#include "sample/moments.h"
#include "sample/sort.h"

enum { BLOCKS = 6, FEWEST_A_BLOCK = 4 };

double pdist_statistic_of(const struct sorted *sorted, struct statistic statistic,
                          size_t quantile_type)
{
    if (statistic.kind == STATISTIC_MEAN)
        return pdist_moments(sorted, 1).mean;
    return pdist_percentile_of_type(sorted, statistic.percent, quantile_type);
}

bool pdist_has_runs(const struct evidence *evidence)
{
    return evidence->run_count > 1 && evidence->run_count < evidence->sorted.n;
}

size_t pdist_segment_count(const struct evidence *evidence)
{
    if (pdist_has_runs(evidence))
        return evidence->run_count;
    return evidence->ordered && evidence->length >= (size_t)BLOCKS * FEWEST_A_BLOCK ? BLOCKS : 0;
}

bool pdist_visit_segments(const struct evidence *evidence, segment_visitor *visit, void *shared)
{
    size_t count = pdist_segment_count(evidence);
    for (size_t i = 0; i < count; i++) {
        bool runs = pdist_has_runs(evidence);
        size_t start = runs ? evidence->run_starts[i] : evidence->length * i / count;
        size_t end = runs ? evidence->run_starts[i + 1] : evidence->length * (i + 1) / count;
        struct sorted segment;
        bool done = pdist_sort_part(evidence, start, end, 1, &segment);
        if (done)
            visit(shared, i, &segment);
        pdist_sorted_free(&segment);
        if (!done)
            return false;
    }
    return true;
}

struct gathering {
    struct statistic statistic;
    size_t quantile_type;
    double *values;
};

static void gather(void *shared, size_t index, const struct sorted *segment)
{
    struct gathering *g = shared;
    g->values[index] = pdist_statistic_of(segment, g->statistic, g->quantile_type);
}

double *pdist_segment_statistics(const struct evidence *evidence, struct statistic statistic,
                                 size_t quantile_type)
{
    struct gathering g = {statistic, quantile_type,
                          calloc(pdist_segment_count(evidence) + 1, sizeof(double))};
    if (g.values && pdist_visit_segments(evidence, gather, &g))
        return g.values;
    free(g.values);
    return NULL;
}

struct estimate pdist_mean_of(const double *values, size_t count)
{
    long double sum = 0, squares = 0, n = (long double)count;
    for (size_t i = 0; i < count; i++)
        sum += values[i] - values[0];
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - values[0] - sum / n) * (values[i] - values[0] - sum / n);
    return (struct estimate){(double)(values[0] + sum / n), (double)sqrtl(squares / (n - 1) / n),
                             (double)n - 1};
}

/* A quantile's error is that of the share below it, over the density there. The density comes from
 * two order statistics some two errors away (McKean and Schrader 1984); the gaps between them are
 * its degrees of freedom. For an extreme it is the mean gap among the nearest few samples. */
static struct estimate quantile_error(const struct sorted *sorted, double percent)
{
    double n = (double)sorted->n, p = percent / 100;
    double spread = greater(hypot(sqrt(n * p * (1 - p)), n * pdist_rank_error(sorted) / 2), 1);
    double low = clamp(round((n - 1) * p - 2 * spread + 0.49), 0, n - 2);
    double high = clamp(round((n - 1) * p + 2 * spread - 0.49), low + 1, n - 1);
    double width =
        pdist_value_at_rank(sorted, (uint64_t)high) - pdist_value_at_rank(sorted, (uint64_t)low);
    return (struct estimate){0, width / (high - low) * spread, lesser(2 * (high - low), n - 1)};
}

struct estimate pdist_estimate_mean(const struct sorted *sorted)
{
    struct moments moments = pdist_moments(sorted, 1);
    double n = (double)sorted->n;
    return (struct estimate){moments.mean, moments.sd / sqrt(n), n - 1};
}

static struct estimate if_independent(const struct sorted *sorted, struct statistic statistic,
                                      size_t quantile_type)
{
    if (statistic.kind == STATISTIC_MEAN)
        return pdist_estimate_mean(sorted);
    struct estimate estimate =
        sorted->n > 1 ? quantile_error(sorted, statistic.percent) : (struct estimate){0, NAN, 0};
    estimate.value = pdist_statistic_of(sorted, statistic, quantile_type);
    return estimate;
}

/* From one sample to a block of m, the variance fell r times less than independence would have it.
 * On real machines it goes on so, as a power of the length: over the whole run it is r^(log n / log
 * m) times too large. At worst the run is known no better than one block. */
static void allow_for_wander(struct estimate *estimate, struct estimate blocks, double n)
{
    double excess = square(blocks.error / estimate->error);
    if (!(excess > pdist_variance_ratio_limit(1.28, blocks.df)))
        return;
    double grown = estimate->error * pow(excess, log(n) / log(n / BLOCKS) / 2);
    estimate->error = lesser(grown, blocks.error * sqrt(BLOCKS));
    estimate->df = blocks.df;
}

bool pdist_estimate_statistic(const struct evidence *evidence, struct statistic statistic,
                              size_t quantile_type, struct estimate *estimate)
{
    *estimate = if_independent(&evidence->sorted, statistic, quantile_type);
    size_t count = pdist_segment_count(evidence);
    if (count == 0)
        return true;
    double *values = pdist_segment_statistics(evidence, statistic, quantile_type);
    if (!values)
        return false;
    struct estimate segments = pdist_mean_of(values, count);
    free(values);
    if (pdist_has_runs(evidence))
        *estimate = (struct estimate){segments.value, greater(segments.error, estimate->error),
                                      segments.df};
    else
        allow_for_wander(estimate, segments, (double)evidence->length);
    return true;
}

double pdist_log_ratio(double old, double new)
{
    return old > 0 && new > 0 ? log(new / old) : 50.0 * ((new > old) - (new < old));
}

struct estimate pdist_difference(struct estimate a, struct estimate b)
{
    double error = hypot(a.error, b.error), share = error > 0 ? square(a.error / error) : 0.5;
    return (struct estimate){b.value - a.value, error,
                             1 / (square(share) / a.df + square(1 - share) / b.df)};
}

double pdist_p_of_zero(struct estimate estimate)
{
    if (isnan(estimate.error))
        return NAN;
    return estimate.value == 0
               ? 1
               : pdist_student_two_sided_p(estimate.value / estimate.error, estimate.df);
}
