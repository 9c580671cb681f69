#include "stats/counting.h"

enum { LANES = 4 };

/* Adds the values from `start` on, lane by lane as the vector path does, and joins the lanes. */
static struct tallies finish(struct tallies tallies, double *sums, const double *values,
                             size_t start, size_t count, double pivot, const double *limits)
{
    for (size_t i = start; i < count; i++) {
        sums[i % LANES] += values[i] - pivot;
        for (size_t k = 0; k < LIMITS_AT_ONCE; k++)
            tallies.up_to[k] += values[i] <= limits[k];
    }
    tallies.sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    return tallies;
}

struct tallies pdist_tally_portably(const double *values, size_t count, double pivot,
                                    const double *limits)
{
    return finish((struct tallies){0}, (double[LANES]){0}, values, 0, count, pivot, limits);
}

#if defined(__x86_64__)
#include <immintrin.h>

__attribute__((target("avx2"))) static struct tallies
tally_with_avx2(const double *values, size_t count, double pivot, const double *limits)
{
    __m256d sum = _mm256_setzero_pd();
    __m256i found[LIMITS_AT_ONCE] = {0};
    size_t whole = count - count % LANES;
    for (size_t i = 0; i < whole; i += LANES) {
        __m256d x = _mm256_loadu_pd(values + i);
        sum = _mm256_add_pd(sum, _mm256_sub_pd(x, _mm256_set1_pd(pivot)));
        /* A true comparison is -1. */
#pragma GCC unroll 6
        for (size_t k = 0; k < LIMITS_AT_ONCE; k++)
            found[k] = _mm256_sub_epi64(found[k], _mm256_castpd_si256(_mm256_cmp_pd(
                                                      x, _mm256_set1_pd(limits[k]), _CMP_LE_OQ)));
    }
    struct tallies tallies = {0};
    double sums[LANES];
    _mm256_storeu_pd(sums, sum);
    for (size_t k = 0; k < LIMITS_AT_ONCE; k++)
        tallies.up_to[k] = (size_t)(found[k][0] + found[k][1] + found[k][2] + found[k][3]);
    return finish(tallies, sums, values, whole, count, pivot, limits);
}
#endif

struct tallies pdist_tally(const double *values, size_t count, double pivot, const double *limits)
{
#if defined(__x86_64__)
    if (count >= (size_t)4 * LANES && __builtin_cpu_supports("avx2"))
        return tally_with_avx2(values, count, pivot, limits);
#endif
    return pdist_tally_portably(values, count, pivot, limits);
}
