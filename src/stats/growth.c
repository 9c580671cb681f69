#include "stats/growth.h"

#include <math.h>

#include "numeric/special.h"

/* Ratios of sums of squares, which decide where points are too few or ragged for a test. Both are
 * choices: one law is clearly worse than another at twice its error, and points plainly rise where
 * a constant is off by ten times what MATTERS. */
static const double CLEARLY_WORSE = 4, PLAIN_RISE = 100;
/* The exponents tried about the best lie EXPONENT_STEP times 2 to these powers away: from 0.0002,
 * which no prediction shows, to 1.6, which is another law. */
enum { NEAREST_DOUBLING = -8, FARTHEST_DOUBLING = 5 };

/* The best of the classes that have a coefficient and no exponent; or the constant if none fits. */
static enum growth_class best_named(const struct law *laws)
{
    enum growth_class best = LINEAR;
    for (enum growth_class c = LOGARITHMIC; c < POWER; c++)
        best = laws[c].solution.squares < laws[best].solution.squares ? c : best;
    return isfinite(laws[best].solution.squares) ? best : CONSTANT;
}

static double df_of(const struct law *law)
{
    return law->solution.df - (law->growth_class == POWER);
}

/* Few points make a weak test, but a law that is out by a factor of e, and twice as far as the
 * best, needs none. */
static bool is_plausible(const struct law *law, const struct law *best, double alpha)
{
    double count = law->solution.df + (double)law->solution.term_count;
    return law->solution.squares <= greater(count, CLEARLY_WORSE * best->solution.squares) &&
           isfinite(law->solution.squares) &&
           pdist_p_of_gain(law->solution.squares, best->solution.squares, 1, df_of(best)) >= alpha;
}

void pdist_find_growth(const struct point *points, size_t count, double alpha,
                       struct regression *workspace, struct growth *growth)
{
    struct stretch s = {points, count, workspace};
    struct law *laws = growth->laws;
    for (enum growth_class c = CONSTANT; c < POWER; c++)
        laws[c] = pdist_fit_law(s, c, 0);
    laws[POWER] = pdist_fit_power(s);

    enum growth_class best = best_named(laws);
    double squares = laws[best].solution.squares, flat = laws[CONSTANT].solution.squares;
    /* Among few or ragged points no test is strict, so a plain rise that a law explains must do. */
    bool plainly = is_off(flat / PLAIN_RISE, count) && squares < flat / CLEARLY_WORSE;
    bool grows = plainly || pdist_p_of_gain(flat, squares, 1, df_of(&laws[best])) < CLEAR_P;
    bool is_power = is_off(squares, count) && pdist_p_of_gain(squares, laws[POWER].solution.squares,
                                                              1, df_of(&laws[POWER])) < CLEAR_P;
    growth->best = is_power ? POWER : grows ? best : CONSTANT;
    for (enum growth_class c = CONSTANT; c < GROWTH_CLASSES; c++)
        growth->plausible[c] =
            c == growth->best ||
            (growth->best != CONSTANT && c != POWER && !(plainly && c == CONSTANT) &&
             is_plausible(&laws[c], &laws[growth->best], alpha));
}

static void widen_by(struct interval *interval, const struct law *law, double x, double alpha)
{
    const struct solution *solution = &law->solution;
    double value = pdist_law_at(law, x);
    double variance = pdist_fitted_variance(solution, (double[]){1, pdist_law_term(law, x)}) +
                      square(value) * solution->squares / solution->df;
    double reach = pdist_student_quantile(1 - alpha / 2, df_of(law)) * sqrt(variance);
    *interval =
        (struct interval){fmin(interval->low, value - reach), fmax(interval->high, value + reach)};
}

struct interval pdist_predict_growth(const struct point *points, size_t count,
                                     const struct growth *growth, double x, double alpha,
                                     struct regression *workspace)
{
    struct interval interval = {NAN, NAN};
    for (enum growth_class c = CONSTANT; c < GROWTH_CLASSES; c++)
        if (growth->plausible[c])
            widen_by(&interval, &growth->laws[c], x, alpha);
    /* An exponent is uncertain too, which counts most far from the points. */
    const struct law *power = &growth->laws[POWER];
    for (int side = -1; side <= 1 && growth->best == POWER; side += 2) {
        for (int doubling = NEAREST_DOUBLING; doubling <= FARTHEST_DOUBLING; doubling++) {
            struct law law = pdist_fit_law((struct stretch){points, count, workspace}, POWER,
                                           power->exponent + side * ldexp(EXPONENT_STEP, doubling));
            if (!is_plausible(&law, power, alpha))
                break;
            widen_by(&interval, &law, x, alpha);
        }
    }
    return interval;
}
