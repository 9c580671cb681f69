/* Ranks, quantiles, counts and the mean, with how exactly each kind of evidence knows them. */
#include "sample/evidence.h"

static struct bounded exactly(double value)
{
    return (struct bounded){value, value, value};
}

/* Where buckets overlap, rounding their pieces to whole samples can put a value just outside. */
static struct bounded between(double value, double low, double high)
{
    return (struct bounded){clamp(value, low, high), low, high};
}

static bool has_bounds(const struct evidence *evidence)
{
    return evidence->lows.n > 0;
}

/* The least or the greatest sample, or NaN where it is not known. */
static double extreme(const struct evidence *evidence, bool greatest)
{
    const struct sorted *sorted = &evidence->sorted;
    if (evidence->kind != EVIDENCE_BUCKETS)
        return sorted->values[greatest ? sorted->length - 1 : 0];
    return evidence->factor *
           (greatest ? evidence->series->exact.max : evidence->series->exact.min);
}

struct bounded pdist_evidence_at_rank(const struct evidence *evidence, uint64_t rank)
{
    const struct sorted *sorted = &evidence->sorted;
    if (sorted->n == 0)
        return exactly(NAN);
    rank = rank < sorted->n ? rank : sorted->n - 1;
    if ((rank == 0 || rank == sorted->n - 1) && !isnan(extreme(evidence, rank > 0)))
        return exactly(extreme(evidence, rank > 0));
    double value = pdist_value_at_rank(sorted, rank);
    if (!has_bounds(evidence))
        return exactly(value);
    return between(value, pdist_value_at_rank(&evidence->lows, rank),
                   pdist_value_at_rank(&evidence->highs, rank));
}

/* A quantile never falls when a sample rises. So it is least with every sample on the lower edge of
 * its bucket, and greatest with each on the upper one, however the buckets overlap. */
struct bounded pdist_evidence_quantile(const struct evidence *evidence, double percent, size_t type)
{
    const struct sorted *sorted = &evidence->sorted;
    if (sorted->n <= 1 || percent <= 0 || percent >= 100)
        return pdist_evidence_at_rank(evidence, percent <= 0 ? 0 : UINT64_MAX);
    double value = pdist_percentile_of_type(sorted, percent, type);
    if (!has_bounds(evidence))
        return exactly(value);
    return between(value, pdist_percentile_of_type(&evidence->lows, percent, type),
                   pdist_percentile_of_type(&evidence->highs, percent, type));
}

static double mean_of_edges(const struct sorted *edges)
{
    double first = edges->values[0], last = edges->values[edges->length - 1];
    return isinf(first) ? first : isinf(last) ? last : pdist_moments(edges, 1).mean;
}

struct bounded pdist_evidence_mean(const struct evidence *evidence)
{
    const struct sorted *sorted = &evidence->sorted;
    if (sorted->n == 0)
        return exactly(NAN);
    if (evidence->kind != EVIDENCE_BUCKETS || !isnan(sorted->stated_mean))
        return exactly(pdist_moments(sorted, 1).mean);
    return (struct bounded){pdist_moments(sorted, 1).mean, mean_of_edges(&evidence->lows),
                            mean_of_edges(&evidence->highs)};
}

/* The sd is a norm. So by the triangle inequality, that of the samples differs from that of their
 * buckets' middles by no more than the root mean square of the half-widths. */
struct bounded pdist_evidence_sd(const struct evidence *evidence)
{
    double n = (double)evidence->sorted.n,
           sd = n > 1 ? pdist_moments(&evidence->sorted, 1).sd : NAN;
    if (evidence->kind != EVIDENCE_BUCKETS || isnan(sd))
        return exactly(sd);
    long double sum = 0, squares = 0, widths = 0;
    for (size_t i = 0; i < evidence->length; i++)
        sum += (long double)evidence->counts[i] * evidence->values[i];
    for (size_t i = 0; i < evidence->length; i++) {
        long double count = evidence->counts[i];
        squares += count * square(evidence->values[i] - (double)(sum / n));
        widths += count * square((evidence->buckets[i].high - evidence->buckets[i].low) / 2);
    }
    double middle = (double)sqrtl(squares / (n - 1)), reach = (double)sqrtl(widths / (n - 1));
    return between(sd, greater(middle - reach, 0), middle + reach);
}

struct bounded_count pdist_evidence_count_up_to(const struct evidence *evidence, double x)
{
    uint64_t count = pdist_count_up_to(&evidence->sorted, x);
    if (!has_bounds(evidence))
        return (struct bounded_count){count, count, count};
    return (struct bounded_count){count, pdist_count_up_to(&evidence->highs, x),
                                  pdist_count_up_to(&evidence->lows, x)};
}

struct bounded_count pdist_evidence_count_above(const struct evidence *evidence, double x)
{
    struct bounded_count up_to = pdist_evidence_count_up_to(evidence, x);
    uint64_t n = evidence->sorted.n;
    return (struct bounded_count){n - up_to.value, n - up_to.high, n - up_to.low};
}
