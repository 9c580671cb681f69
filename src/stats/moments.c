#include "stats/moments.h"

#include <math.h>

#include "base/threads.h"

/* Sums are taken in short blocks and carried in long double, so their error does not grow with n.
 * Slices are fixed by the length alone, so that the threads change no digit. */
enum { BLOCK = 512, SLICES = 32, FEWEST_A_SLICE = 1 << 16 };

struct power_sums {
    long double first, second, third;
};

struct summing {
    const struct sorted *sorted;
    double pivot, scale;
    size_t slice_count;
    struct power_sums slices[SLICES];
};

/* Of (value - pivot) * scale, over the entries from `start` up to `end`. */
static struct power_sums sum_powers(const struct sorted *sorted, size_t start, size_t end,
                                    double pivot, double scale)
{
    struct power_sums sums = {0};
    for (; start < end; start += BLOCK) {
        double first = 0, second = 0, third = 0;
        for (size_t i = start, stop = min_size(start + BLOCK, end); i < stop; i++) {
            double x = (sorted->values[i] - pivot) * scale, weighted = x;
            if (sorted->cumulative)
                weighted *= (double)(sorted->cumulative[i] - samples_before(sorted, i));
            first += weighted;
            second += weighted * x;
            third += weighted * x * x;
        }
        sums = (struct power_sums){sums.first + first, sums.second + second, sums.third + third};
    }
    return sums;
}

static void sum_slice(void *shared, size_t slice, size_t worker)
{
    (void)worker;
    struct summing *s = shared;
    size_t length = s->sorted->length;
    s->slices[slice] = sum_powers(s->sorted, length * slice / s->slice_count,
                                  length * (slice + 1) / s->slice_count, s->pivot, s->scale);
}

/* One pass about the median is as good as two about the mean: the two lie within one standard
 * deviation of each other, so taking the square of the mean away cancels at most one bit. */
struct moments pdist_moments(const struct sorted *sorted, size_t threads)
{
    double min = sorted->values[0];
    int exponent;
    frexp(greater(sorted->values[sorted->length - 1] - min, 1e-300), &exponent);
    struct summing s = {.sorted = sorted,
                        .pivot = pdist_value_at_rank(sorted, sorted->n / 2),
                        .scale = ldexp(1, -exponent),
                        .slice_count = min_size(sorted->length / FEWEST_A_SLICE + 1, SLICES)};
    pdist_parallel(threads, s.slice_count, sum_slice, &s);

    long double n = (long double)sorted->n, mean = 0, second = 0, third = 0;
    for (size_t i = 0; i < s.slice_count; i++) {
        mean += s.slices[i].first;
        second += s.slices[i].second;
        third += s.slices[i].third;
    }
    mean /= n;
    long double spread = second / n - mean * mean;
    long double lean = third / n - 3 * mean * spread - mean * mean * mean;
    long double variance = sorted->n > 1 ? spread * n / (n - 1) : NAN;
    return (struct moments){
        .mean = (double)(s.pivot + mean / s.scale),
        .excess = (double)((long double)s.pivot - min + mean / s.scale),
        .variance = (double)(variance / s.scale / s.scale),
        .sd = (double)(sqrtl(variance) / s.scale),
        .skewness = spread > 0 ? (double)(lean / (spread * sqrtl(spread))) : 0,
    };
}

double pdist_sum_of_ranks(const struct sorted *sorted, uint64_t first, uint64_t end, double pivot)
{
    if (first >= end)
        return 0;
    size_t start = pdist_entry_of_rank(sorted, first), last = pdist_entry_of_rank(sorted, end - 1);
    long double sum = sum_powers(sorted, start, last + 1, pivot, 1).first;
    sum -= (double)(first - samples_before(sorted, start)) * (sorted->values[start] - pivot);
    sum -= (double)(samples_before(sorted, last + 1) - end) * (sorted->values[last] - pivot);
    return (double)sum;
}

/* In units of mean - min, exponential noise has its quantile at -log(1 - p). */
static double quantile_error(double above_min, double percent)
{
    return fabs(above_min + log1p(-percent / 100));
}

/* Two numbers are enough where the standard quantiles and the sd are what they imply, within a
 * tenth of the scale and three standard errors. For exponential noise with its scale estimated,
 * n * variance is p / (1 - p) - log(1 - p)^2 for a quantile's error, and 1 for sd / scale. */
static bool is_adequate(const struct sorted *sorted, double excess, double sd_ratio)
{
    static const double percents[] = {10, 50, 90, 95};
    double chance = 3 / sqrt((double)sorted->n);
    for (size_t i = 0; i < COUNT_OF(percents); i++) {
        double p = percents[i] / 100, spread = sqrt(p / (1 - p) - square(log1p(-p)));
        double above_min = (pdist_percentile(sorted, percents[i]) - sorted->values[0]) / excess;
        if (quantile_error(above_min, percents[i]) > 0.1 + chance * spread)
            return false;
    }
    return fabs(sd_ratio - 1) <= 0.1 + chance;
}

struct compact pdist_judge_compact(const struct sorted *sorted, const struct moments *moments,
                                   const struct percentiles *reported, const double *quantiles)
{
    bool enough = sorted->n >= FEWEST_FOR_COMPACT;
    if (!(moments->excess > 0))
        return (struct compact){NAN, NAN, enough};
    struct compact compact = {.sd_ratio = moments->sd / moments->excess};
    for (size_t i = 0; i < reported->count && reported->at[i] < 100; i++) {
        double above_min = (quantiles[i] - sorted->values[0]) / moments->excess;
        compact.quantile_error =
            greater(compact.quantile_error, quantile_error(above_min, reported->at[i]));
    }
    compact.adequate = enough && is_adequate(sorted, moments->excess, compact.sd_ratio);
    return compact;
}
