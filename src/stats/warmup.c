/* Each value is scored by its rank, as -log(the share that is worse), which for steady values is a
 * standard exponential whatever the noise. Warm-up is the prefix whose scores most exceed the
 * rest's in likelihood ratio. These scores give one very slow first sample as much say as fifty
 * that are somewhat slow.
 *
 * Ranks cannot tell a start that is many times slower from the top of a wandering level, nor say
 * how much a long, faint remainder adds to the mean. Those two are judged by size. */
#include "stats/warmup.h"

#include <math.h>
#include <stdlib.h>

#include "sample/sort.h"
#include "stats/long_run.h"
#include "stats/outliers.h"
#include "stats/settling.h"

/* The thresholds here are choices. bench/calibration.py measures how often they find warm-up in
 * steady runs. */

/* Each closer search has a stride this many times shorter, so a million values take three. It is
 * run only if the warm-up so far found fits into its view ROOM_FOR_WARMUP times. */
enum { STRIDE_FACTOR = 32, ROOM_FOR_WARMUP = 4 };
/* A slow start of over a third of the run is a change of level, unless it begins cold. */
enum { LONGEST_WARMUP_DIVISOR = 3 };

/* The log likelihood ratio that chance reaches in about 1% of steady runs. */
static const double LEAST_LOG_RATIO = 4.6;
/* Ranks alone cannot tell a cold start, many times slower, from the mere slowest of a short run.
 * Only the far outliers that open the run get this: a later one may be any stall. */
static const double FAR_OUTLIER_BONUS = 4;
/* Warm-up scores this much on average: it lies mostly in the worst third of all samples. The
 * first part of a gentle drift does not. */
static const double CLEARLY_WORSE = 1.8;

static bool score_values(double *values, size_t count)
{
    struct sorted sorted = plain_sorted(pdist_sorted_copy(values, count, 1), count);
    if (!sorted.values)
        return false;
    double fence = pdist_find_fences(&sorted, count, 0).high;
    bool opening = true;
    for (size_t i = 0; i < count; i++) {
        uint64_t twice_rank =
            pdist_count_below(&sorted, values[i]) + pdist_count_up_to(&sorted, values[i]);
        opening &= values[i] > fence;
        values[i] =
            (opening ? FAR_OUTLIER_BONUS : 0) - log(1 - (double)twice_rank / (2 * (double)count));
    }
    pdist_sorted_free(&sorted);
    return true;
}

/* Far outliers at the start would carry ordinary samples with them, so what follows them must
 * convince by itself: k scores of mean m have a log likelihood ratio of k (m - 1 - log m). */
static size_t trim_to_far_outliers(const double *scores, size_t length)
{
    size_t far = 0;
    while (far < length && scores[far] > FAR_OUTLIER_BONUS)
        far++;
    if (far == 0 || far == length)
        return length;
    double k = (double)(length - far), mean = 0;
    for (size_t i = far; i < length; i++)
        mean += scores[i] / k;
    return k * (mean - 1 - log(mean)) >= LEAST_LOG_RATIO ? length : far;
}

static size_t worse_prefix(const double *scores, size_t count)
{
    double n = (double)count, total = 0, sum = 0, best_mean = 0, ratios[MAX_SEQUENCE / 2 + 1] = {0};
    size_t best = 0;
    for (size_t i = 0; i < count; i++)
        total += scores[i];
    for (size_t length = 1; length <= count / 2; length++) {
        sum += scores[length - 1];
        double k = (double)length, mean = sum / k * n / total, rest = (n - k * mean) / (n - k);
        ratios[length] = mean > 1 ? -k * log(mean) - (n - k) * log(rest) : 0;
        if (ratios[length] > ratios[best]) {
            best_mean = mean;
            best = length;
        }
    }
    if (ratios[best] < LEAST_LOG_RATIO || best_mean < CLEARLY_WORSE ||
        best > count / LONGEST_WARMUP_DIVISOR)
        return 0;
    /* Where the steady part wanders too, a slow start is worth only its independent samples. */
    double inflation = pdist_inflation(scores + best, count - best);
    for (size_t length = 1; length <= best; length++)
        if (ratios[length] / lesser(inflation, (double)length) >= LEAST_LOG_RATIO)
            return trim_to_far_outliers(scores, best);
    return 0;
}

/* Looks at every `stride`-th value from the start. */
static size_t search(const double *values, size_t length, size_t stride, double sign)
{
    double scores[MAX_SEQUENCE] = {0};
    size_t count = min_size(length / stride, MAX_SEQUENCE);
    for (size_t i = 0; i < count; i++)
        scores[i] = sign * values[i * stride];
    if (!score_values(scores, count))
        return SIZE_MAX;
    return worse_prefix(scores, count) * stride;
}

/* A long run is searched as a whole first, then ever more closely at its start, for as long as what
 * was found would fit well within the closer view. */
static size_t search_all_scales(const double *values, size_t length, double sign)
{
    size_t found = 0;
    for (size_t stride = (length - 1) / MAX_SEQUENCE + 1;;
         stride = (stride - 1) / STRIDE_FACTOR + 1) {
        size_t closer = search(values, length, stride, sign);
        found = closer > 0 ? closer : found;
        if (stride == 1 || found > stride * (MAX_SEQUENCE / STRIDE_FACTOR / ROOM_FOR_WARMUP))
            return found;
    }
}

/* Warm-up that fades has no one end: what is left after the `warmup` so far is sought again. */
static size_t extend_by_ranks(const double *values, size_t length, double sign, size_t warmup)
{
    while (length - warmup >= FEWEST_FOR_WARMUP) {
        size_t more = search_all_scales(values + warmup, length - warmup, sign);
        if (more == SIZE_MAX)
            return SIZE_MAX;
        if (more == 0 || warmup + more > length / LONGEST_WARMUP_DIVISOR)
            break;
        warmup += more;
    }
    return warmup;
}

size_t pdist_find_warmup(const double *values, size_t length, bool higher_is_better)
{
    double sign = higher_is_better ? -1 : 1;
    size_t warmup = pdist_cold_start(values, length, sign);
    if (warmup != SIZE_MAX)
        warmup = extend_by_ranks(values, length, sign, warmup);
    for (size_t more = warmup; more > 0 && warmup != SIZE_MAX;) {
        more = pdist_settling_time(values + warmup, length - warmup, length / 2 - warmup, sign);
        warmup = more == SIZE_MAX ? SIZE_MAX : warmup + more;
    }
    return warmup;
}
