#include "stats/regimes.h"

#include <math.h>
#include <string.h>

#include "stats/law.h"

enum { FEWEST_A_REGIME = 3 };   /* a law has two coefficients, and one more point tests it */
enum { PLACES_AT_ONCE = 1024 }; /* that a pass tries: a choice, for which the stack has room */

static double best_squares(struct stretch s, size_t start, size_t end)
{
    struct stretch part = {s.points + start, end - start, s.workspace};
    double best = INFINITY;
    for (enum growth_class c = CONSTANT; c < POWER; c++)
        best = lesser(pdist_fit_law(part, c, 0).solution.squares, best);
    return best;
}

/* Weighted least squares of y on 1 and g(x) for each class, one point at a time, by Gentleman's
 * (1973) rotations. A sweep so gives the squares of every regime that starts where it did. */
struct running_fits {
    double weight, mean_y;
    struct running_fit {
        double mean, spread, slope, squares; /* the first two of g(x) */
    } classes[POWER];
};

static void add_point(struct running_fits *fits, struct stretch s, size_t index)
{
    double weight = 1 / square(pdist_relative_spread(s.points, s.count, index));
    double share = weight / (fits->weight + weight), left = fits->weight * share;
    double dy = s.points[index].y - fits->mean_y;
    fits->weight += weight;
    fits->mean_y += share * dy;
    for (enum growth_class c = CONSTANT; c < POWER; c++) {
        struct running_fit *fit = &fits->classes[c];
        double dg = pdist_law_term(&(struct law){.growth_class = c}, s.points[index].x) - fit->mean;
        double spread = fit->spread + left * square(dg), residual = dy - fit->slope * dg;
        fit->mean += share * dg;
        fit->squares += left * (spread > 0 ? fit->spread / spread : 1) * square(residual);
        fit->slope += spread > 0 ? left * dg * residual / spread : 0;
        fit->spread = spread;
    }
}

/* A class that has no value at some size, as log n at 0, has no finite mean. */
static double least_squares_of(const struct running_fits *fits)
{
    double least = INFINITY;
    for (const struct running_fit *fit = fits->classes; fit < fits->classes + POWER; fit++)
        least = isfinite(fit->mean) && fit->squares < least ? fit->squares : least;
    return least;
}

/* The best place to cut a regime in two: among evenly spaced ones, then ever nearer to the best. */
static size_t best_cut(struct stretch s, size_t start, size_t end, double *gain)
{
    size_t best = 0;
    double least = INFINITY, before[PLACES_AT_ONCE] = {0};
    *gain = 0;
    if (end - start < (size_t)2 * FEWEST_A_REGIME)
        return 0;
    for (size_t low = start + FEWEST_A_REGIME, high = end - FEWEST_A_REGIME, step = 0; step != 1;) {
        step = (high - low) / PLACES_AT_ONCE + 1;
        struct running_fits front = {0}, back = {0};
        for (size_t i = start; i < end; add_point(&front, s, i++))
            if (i >= low && i <= high && (i - low) % step == 0)
                before[(i - low) / step] = least_squares_of(&front);
        for (size_t cut = end; cut-- > low;) {
            add_point(&back, s, cut);
            if (cut > high || (cut - low) % step != 0)
                continue;
            double squares = before[(cut - low) / step] + least_squares_of(&back);
            best = squares <= least || best == 0 ? cut : best;
            least = lesser(squares, least);
        }
        high = min_size(high, best + step);
        low = best > low + step ? best - step : low;
        *gain = least_squares_of(&front) - least;
    }
    return best;
}

/* Cuts are added greedily, and judged only afterwards: with three regimes, one cut helps little. */
size_t pdist_find_breaks(const struct point *points, size_t count, struct regression *workspace,
                         size_t starts[MAX_BREAKS])
{
    struct stretch s = {points, count, workspace};
    size_t bounds[MAX_BREAKS + 2] = {0, count}, accepted = 0;
    double accepted_squares =
        lesser(best_squares(s, 0, count), pdist_fit_power(s).solution.squares);
    for (size_t cuts = 1; cuts <= MAX_BREAKS && is_off(accepted_squares, count); cuts++) {
        size_t place = 0, regime = 0;
        double most = 0, gain, squares = 0;
        for (size_t i = 0; i < cuts; i++) {
            size_t cut = best_cut(s, bounds[i], bounds[i + 1], &gain);
            if (gain > most) {
                most = gain;
                place = cut;
                regime = i;
            }
        }
        if (place == 0)
            break;
        memmove(bounds + regime + 2, bounds + regime + 1, (cuts - regime) * sizeof *bounds);
        bounds[regime + 1] = place;
        /* An earlier cut may have been a compromise between two. */
        for (size_t i = 1; i <= cuts; i++)
            bounds[i] = best_cut(s, bounds[i - 1], bounds[i + 1], &gain);
        for (size_t i = 0; i <= cuts; i++)
            squares += best_squares(s, bounds[i], bounds[i + 1]);

        /* A regime has a class, two coefficients and a start, which could have been at any
         * point. */
        double added = (double)(cuts - accepted), df = (double)count - 3 * (double)cuts - 2;
        if (pdist_p_of_gain(accepted_squares, squares, 3 * added, df) * pow((double)count, added) <
            CLEAR_P) {
            accepted = cuts;
            accepted_squares = squares;
            memcpy(starts, bounds + 1, cuts * sizeof *starts);
        }
    }
    return accepted;
}
