#include "stats/regimes.h"

#include <math.h>
#include <string.h>

#include "stats/law.h"

enum { FEWEST_A_REGIME = 3 }; /* a law has two coefficients, and one more point tests it */
/* Choices for speed: how many places a pass tries, in a usual regime and in a long one. */
enum { PLACES_AT_ONCE = 48, LONG_REGIME = 1000, FEW_PLACES = 8 };

static double best_squares(struct stretch s, size_t start, size_t end)
{
    struct stretch part = {s.points + start, end - start, s.workspace, s.quick};
    double best = INFINITY;
    for (enum growth_class c = CONSTANT; c < POWER; c++)
        best = lesser(pdist_fit_law(part, c, 0).solution.squares, best);
    return best;
}

/* The best place to cut a regime in two: among evenly spaced ones, then ever nearer to the best. */
static size_t best_cut(struct stretch s, size_t start, size_t end, double *gain)
{
    size_t best = 0;
    double least = INFINITY;
    *gain = 0;
    s.quick = true;
    if (end - start < (size_t)2 * FEWEST_A_REGIME)
        return 0;
    for (size_t low = start + FEWEST_A_REGIME, high = end - FEWEST_A_REGIME, step = 0; step != 1;) {
        step = (high - low) / (end - start > LONG_REGIME ? FEW_PLACES : PLACES_AT_ONCE) + 1;
        for (size_t cut = low; cut <= high; cut += step) {
            double squares = best_squares(s, start, cut) + best_squares(s, cut, end);
            best = squares < least || best == 0 ? cut : best;
            least = lesser(squares, least);
        }
        high = min_size(high, best + step);
        low = best > low + step ? best - step : low;
    }
    *gain = best_squares(s, start, end) - least;
    return best;
}

/* Cuts are added greedily, and judged only afterwards: with three regimes, one cut helps little. */
size_t pdist_find_breaks(const struct point *points, size_t count, struct regression *workspace,
                         size_t starts[MAX_BREAKS])
{
    struct stretch s = {points, count, workspace, false};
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
