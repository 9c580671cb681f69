#include "stats/settling.h"

#include <math.h>
#include <stdlib.h>

#include "sample/sort.h"
#include "stats/long_run.h"

/* The constants here are choices, which bench/warmup.py measures. */

/* Stretches and views are tried at lengths this many times apart. */
enum { SCALE_FACTOR = 4 };
/* A cold start lies COLD_MARGIN times as far above the median stretch as the worst one in RARITY
 * does. So whatever the noise, a steady run starts with one less often than once in RARITY. The
 * first eighth of the run is no part of that reference, since it may be warm-up too. */
enum { RARITY = 100, LONGEST_STRETCH = 64, EARLY_DIVISOR = 8 };
static const double COLD_MARGIN = 2;

enum { LEAST_BATCH = 5, FEWEST_BATCHES = 8 };
/* The worst value in this many is capped, so that a lone stall does not prolong the warm-up. */
enum { VALUES_A_STALL = 200 };
/* A cut lies in the first half of a view. If it is past LATE_SHARE of the view, and one up to
 * LATER_SHARE is better still, the level has not settled. */
static const double LATE_SHARE = 0.45, LATER_SHARE = 0.6;
/* What is cut must be worse by LEAST_SCORE standard errors, and move the mean by LEAST_BIAS. */
static const double LEAST_SCORE = 2, LEAST_BIAS = 0.01;
/* In a steady drift, what is cut exceeds the rest by at most twice the fall between the rest's
 * halves. */
static const double LEAST_EXCESS_OVER_FALL = 2.5;

static double mean_of(const double *values, size_t count, double sign, double cap)
{
    double mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += lesser(sign * values[i], cap) / (double)count;
    return mean;
}

size_t pdist_cold_start(const double *values, size_t length, double sign)
{
    size_t early = length / EARLY_DIVISOR, later = length - early;
    for (size_t width = 1; width <= LONGEST_STRETCH && later / width >= RARITY;
         width *= SCALE_FACTOR) {
        double means[MAX_SEQUENCE];
        size_t count = min_size(later / width, MAX_SEQUENCE);
        for (size_t i = 0; i < count; i++)
            means[i] = mean_of(values + early + i * (later / count), width, sign, INFINITY);
        double *sorted = pdist_sorted_copy(means, count, 1);
        if (!sorted)
            return SIZE_MAX;
        double usual = sorted[count / 2], rare = sorted[count - count / RARITY];
        free(sorted);
        if (mean_of(values, width, sign, INFINITY) - usual > COLD_MARGIN * (rare - usual))
            return width;
    }
    return 0;
}

/* Averages `count` batches of `width` values, with stalls capped. False if memory ran out. */
static bool average_batches(const double *values, size_t count, size_t width, double sign,
                            double *batches)
{
    size_t length = count * width, picked = min_size(length, MAX_SEQUENCE);
    for (size_t i = 0; i < picked; i++)
        batches[i] = sign * values[(uint64_t)i * length / picked];
    double *sorted = pdist_sorted_copy(batches, picked, 1);
    if (!sorted)
        return false;
    double cap = sorted[picked - 2 - picked / VALUES_A_STALL];
    free(sorted);
    for (size_t i = 0; i < count; i++)
        batches[i] = mean_of(values + i * width, width, sign, cap);
    return true;
}

/* White's (1997) marginal standard error rule: the cut up to `latest` that minimises the kept
 * batches' sum of squared deviations over the square of their number. */
static size_t least_error_cut(const double *batches, size_t count, size_t latest)
{
    double mean = 0, squares = 0, least = INFINITY;
    size_t best = 0;
    for (size_t cut = count; cut-- > 0;) {
        double kept = (double)(count - cut), deviation = batches[cut] - mean;
        mean += deviation / kept;
        squares += deviation * (batches[cut] - mean);
        if (cut <= latest && squares / square(kept) <= least) {
            least = squares / square(kept);
            best = cut;
        }
    }
    return best;
}

/* The rule cuts something from a third of steady runs, so its cut is tested. */
static bool is_worth_cutting(const double *batches, size_t count, size_t cut)
{
    const double *rest = batches + cut;
    size_t kept = count - cut;
    double level = mean_of(rest, kept, 1, INFINITY);
    double excess = mean_of(batches, cut, 1, INFINITY) - level;
    double fall = 2 * (mean_of(rest, kept / 2, 1, INFINITY) - level), batch_variance = 0;
    for (size_t i = 0; i < kept; i++)
        batch_variance += square(rest[i] - level) / (double)(kept - 1);
    /* However the level wanders, a mean of batches varies no more than one batch does. */
    double of_kept = pdist_variance_of_mean(rest, kept).variance;
    double of_cut = lesser(of_kept * (double)kept / (double)cut, batch_variance);
    return excess > LEAST_SCORE * sqrt(of_kept + of_cut) &&
           excess > LEAST_EXCESS_OVER_FALL * fall &&
           excess * (double)cut > LEAST_BIAS * fabs(level) * (double)count;
}

/* A later step or drift hides the end of the warm-up, so ever shorter views are tried. */
size_t pdist_settling_time(const double *values, size_t length, size_t most, double sign)
{
    for (size_t view = length; view / LEAST_BATCH >= FEWEST_BATCHES; view /= SCALE_FACTOR) {
        double batches[MAX_SEQUENCE];
        size_t width = max_size((view - 1) / MAX_SEQUENCE + 1, LEAST_BATCH), count = view / width;
        if (!average_batches(values, count, width, sign, batches))
            return SIZE_MAX;
        size_t cut = least_error_cut(batches, count, count / 2);
        bool unsettled =
            (double)(cut + 1) > LATE_SHARE * (double)count &&
            least_error_cut(batches, count, (size_t)ceil(LATER_SHARE * (double)count)) > cut;
        if (cut > 0 && !unsettled && cut * width <= most && is_worth_cutting(batches, count, cut))
            return cut * width;
    }
    return 0;
}
