#include "stats/growth.h"

#include <math.h>
#include <string.h>

#include "numeric/special.h"

/* A freer law must win by a test this strict, since several are tried; and the simpler one must be
 * off by more than MATTERS, since real machines follow no law to the last digit. */
static const double CLEAR_P = 0.003, MATTERS = 0.01;
static const double ROUGH = 0.03;
static const double LEAST_EXPONENT = 0.1, MOST_EXPONENT = 6, EXPONENT_STEP = 0.05;
/* No fit is believed to be closer than this, so exact points do not divide by zero. */
static const double LEAST_ERROR = 1e-9;

const char *pdist_growth_name(enum growth_class growth_class)
{
    return (const char *const[GROWTH_CLASSES]){
        "1", "log n", "n", "n log n", "n^2", "n^3", "power"}[growth_class];
}

static double term_of(const struct law *law, double x)
{
    switch (law->growth_class) {
    case LOGARITHMIC:
        return log2(x);
    case LINEAR:
        return x;
    case LINEARITHMIC:
        return x == 0 ? 0 : x * log2(x);
    case QUADRATIC:
        return x * x;
    case CUBIC:
        return x * x * x;
    case POWER:
        return pow(x, law->exponent);
    default:
        return 0;
    }
}

double pdist_law_at(const struct law *law, double x)
{
    return pdist_fitted_value(&law->solution, (double[]){1, term_of(law, x)});
}

struct stretch {
    const struct point *points;
    size_t count;
    struct regression *workspace;
    bool quick; /* rough fits are not refined */
};

/* One Gauss-Newton step towards the least squares of log(y / law). Where `law` is not above 0, as
 * at the start, the logarithm is linearised about y itself. */
static bool improve(struct stretch s, struct law *law)
{
    pdist_regression_start(s.workspace, law->growth_class == CONSTANT ? 1 : 2);
    for (size_t i = 0; i < s.count; i++) {
        const double y = s.points[i].y, terms[] = {1, term_of(law, s.points[i].x)};
        double fitted = pdist_fitted_value(&law->solution, terms);
        if (fitted > 0)
            pdist_regression_add(s.workspace, terms, fitted * (1 + log(y / fitted)), fitted);
        else
            pdist_regression_add(s.workspace, terms, y,
                                 pdist_relative_spread(s.points, s.count, i));
    }
    return pdist_regression_solve(s.workspace, &law->solution);
}

static double log_squares(struct stretch s, const struct law *law)
{
    double squares = 0;
    for (const struct point *p = s.points; p < s.points + s.count; p++)
        squares += square(log(greater(pdist_law_at(law, p->x) / p->y, LEAST_ERROR)));
    return squares;
}

/* An error relative to y is never over 100% for a law that lies too low, however low. So a rough
 * fit of positive values is refined, and judged, on the log scale; a close one is the same on both.
 */
static void refine(struct stretch s, struct law *law)
{
    for (size_t i = 0; i < s.count; i++)
        if (!(s.points[i].y > 0))
            return;
    law->solution.squares = log_squares(s, law);
    struct law next = *law;
    for (int step = 0; step < 8 && improve(s, &next); step++) {
        next.solution.squares = log_squares(s, &next);
        bool settled = fabs(next.solution.squares / law->solution.squares - 1) < 1e-3;
        *law = next.solution.squares < law->solution.squares ? next : *law;
        if (settled)
            break;
    }
}

static struct law fit_law(struct stretch s, enum growth_class growth_class, double exponent)
{
    struct law law = {.growth_class = growth_class, .exponent = exponent};
    bool solved = improve(s, &law);
    if (solved && !s.quick && law.solution.squares > (double)s.count * square(ROUGH))
        refine(s, &law);
    law.solution.squares =
        solved ? greater(law.solution.squares, (double)s.count * square(LEAST_ERROR)) : INFINITY;
    return law;
}

/* The best exponent on a grid, refined by halving the step. */
static struct law fit_power(struct stretch s)
{
    const double coarse = 5 * EXPONENT_STEP;
    struct law best = fit_law(s, POWER, LEAST_EXPONENT);
    for (int i = 1; i * coarse <= MOST_EXPONENT; i++) {
        struct law law = fit_law(s, POWER, i * coarse);
        best = law.solution.squares < best.solution.squares ? law : best;
    }
    for (int halving = 1; halving <= 24; halving++) {
        double centre = best.exponent;
        for (int side = -1; side <= 1; side += 2) {
            struct law law = fit_law(
                s, POWER,
                clamp(centre + side * ldexp(coarse, -halving), LEAST_EXPONENT, MOST_EXPONENT));
            best = law.solution.squares < best.solution.squares ? law : best;
        }
    }
    return best;
}

/* The F-test of a fit with `extra` more parameters, which leaves `df` degrees of freedom. */
static double p_of_gain(double simple_squares, double squares, double extra, double df)
{
    if (df < 1 || !(squares < simple_squares))
        return 1;
    /* With more degrees of freedom than this, only their product with the gain matters. */
    double a = lesser(df, 1e4) / 2, b = extra / 2,
           left = pow(squares / simple_squares, df / (2 * a));
    double log_beta = pdist_log_gamma(a) + pdist_log_gamma(b) - pdist_log_gamma(a + b);
    return pdist_incomplete_beta(a, b, log_beta, clamp(left, 1e-300, 1 - 1e-16)).cdf;
}

static bool is_off(double squares, size_t count)
{
    return squares > (double)count * square(MATTERS);
}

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
    return law->solution.squares <= greater(count, 4 * best->solution.squares) &&
           isfinite(law->solution.squares) &&
           p_of_gain(law->solution.squares, best->solution.squares, 1, df_of(best)) >= alpha;
}

void pdist_find_growth(const struct point *points, size_t count, double alpha,
                       struct regression *workspace, struct growth *growth)
{
    struct stretch s = {points, count, workspace, false};
    struct law *laws = growth->laws;
    for (enum growth_class c = CONSTANT; c < POWER; c++)
        laws[c] = fit_law(s, c, 0);
    laws[POWER] = fit_power(s);

    enum growth_class best = best_named(laws);
    double squares = laws[best].solution.squares, flat = laws[CONSTANT].solution.squares;
    /* Among few or ragged points no test is strict, so a plain rise that a law explains must do. */
    bool plainly = is_off(flat / 100, count) && squares < flat / 4;
    bool grows = plainly || p_of_gain(flat, squares, 1, df_of(&laws[best])) < CLEAR_P;
    bool is_power = is_off(squares, count) && p_of_gain(squares, laws[POWER].solution.squares, 1,
                                                        df_of(&laws[POWER])) < CLEAR_P;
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
    double variance = pdist_fitted_variance(solution, (double[]){1, term_of(law, x)}) +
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
        for (int doubling = -8; doubling <= 5; doubling++) {
            struct law law = fit_law((struct stretch){points, count, workspace, false}, POWER,
                                     power->exponent + side * ldexp(EXPONENT_STEP, doubling));
            if (!is_plausible(&law, power, alpha))
                break;
            widen_by(&interval, &law, x, alpha);
        }
    }
    return interval;
}

/* ---- Regimes ---- */

enum { FEWEST_A_REGIME = 3, PLACES_AT_ONCE = 48, LONG_REGIME = 1000, FEW_PLACES = 8 };

static double best_squares(struct stretch s, size_t start, size_t end)
{
    struct stretch part = {s.points + start, end - start, s.workspace, s.quick};
    double best = INFINITY;
    for (enum growth_class c = CONSTANT; c < POWER; c++)
        best = lesser(fit_law(part, c, 0).solution.squares, best);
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
    double accepted_squares = lesser(best_squares(s, 0, count), fit_power(s).solution.squares);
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

        /* A regime has a class, two coefficients and a start, which could have been at any point.
         */
        double added = (double)(cuts - accepted), df = (double)count - 3 * (double)cuts - 2;
        if (p_of_gain(accepted_squares, squares, 3 * added, df) * pow((double)count, added) <
            CLEAR_P) {
            accepted = cuts;
            accepted_squares = squares;
            memcpy(starts, bounds + 1, cuts * sizeof *starts);
        }
    }
    return accepted;
}
