#include "stats/law.h"

#include <math.h>

#include "numeric/special.h"

/* A fit that is off by more than this is refined on the log scale. Below it, a relative error and
 * its logarithm agree within 1.5%. */
static const double ROUGH = 0.03;
/* Choices: refining ends once the squares change by a share too small to sway a test. */
static const double SETTLED = 1e-3;
enum { MOST_REFINEMENTS = 8 };
/* The grid of exponents, in units of EXPONENT_STEP, and the halvings that bring it to 1.5e-8: the
 * root of a double's precision, which is all that a minimum can be placed to. */
enum { GRID_STEPS = 5, EXPONENT_HALVINGS = 24 };
/* Choices: a lower power passes for a logarithm, and no program is run at a higher one. */
static const double LEAST_EXPONENT = 0.1, MOST_EXPONENT = 6;

/* Choices for a long curve, whose exponent is known to about 0.001 at best. */
enum { SCOUTING_POINTS = 512, MOST_POLISHES = 12 };
static const double POLISHED = 1e-4;

/* No fit is believed to be closer than this, so exact points do not divide by zero. */
static const double LEAST_ERROR = 1e-9;

const char *pdist_growth_name(enum growth_class growth_class)
{
    return (const char *const[GROWTH_CLASSES]){
        "1", "log n", "n", "n log n", "n^2", "n^3", "power"}[growth_class];
}

double pdist_law_term(const struct law *law, double x)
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
    return pdist_fitted_value(&law->solution, (double[]){1, pdist_law_term(law, x)});
}

/* One Gauss-Newton step towards the least squares of log(y / law). Where `law` is not above 0, as
 * at the start, the logarithm is linearised about y itself. */
static bool improve(struct stretch s, struct law *law)
{
    pdist_regression_start(s.workspace, law->growth_class == CONSTANT ? 1 : 2);
    for (size_t i = 0; i < s.count; i++) {
        const double y = s.points[i].y, terms[] = {1, pdist_law_term(law, s.points[i].x)};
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
 * fit of positive values is refined, and judged, on the log scale; a close one is the same on
 * both. */
static void refine(struct stretch s, struct law *law)
{
    for (size_t i = 0; i < s.count; i++)
        if (!(s.points[i].y > 0))
            return;
    law->solution.squares = log_squares(s, law);
    struct law next = *law;
    for (int step = 0; step < MOST_REFINEMENTS && improve(s, &next); step++) {
        next.solution.squares = log_squares(s, &next);
        bool settled = fabs(next.solution.squares / law->solution.squares - 1) < SETTLED;
        *law = next.solution.squares < law->solution.squares ? next : *law;
        if (settled)
            break;
    }
}

struct law pdist_fit_law(struct stretch s, enum growth_class growth_class, double exponent)
{
    struct law law = {.growth_class = growth_class, .exponent = exponent};
    bool solved = improve(s, &law);
    if (solved && law.solution.squares > (double)s.count * square(ROUGH))
        refine(s, &law);
    law.solution.squares =
        solved ? greater(law.solution.squares, (double)s.count * square(LEAST_ERROR)) : INFINITY;
    return law;
}

/* The best exponent on a grid, refined by halving the step. */
static struct law search_exponent(struct stretch s)
{
    const double coarse = GRID_STEPS * EXPONENT_STEP;
    struct law best = pdist_fit_law(s, POWER, LEAST_EXPONENT);
    for (int i = 1; i * coarse <= MOST_EXPONENT; i++) {
        struct law law = pdist_fit_law(s, POWER, i * coarse);
        best = law.solution.squares < best.solution.squares ? law : best;
    }
    for (int halving = 1; halving <= EXPONENT_HALVINGS; halving++) {
        double centre = best.exponent;
        for (int side = -1; side <= 1; side += 2) {
            struct law law = pdist_fit_law(
                s, POWER,
                clamp(centre + side * ldexp(coarse, -halving), LEAST_EXPONENT, MOST_EXPONENT));
            best = law.solution.squares < best.solution.squares ? law : best;
        }
    }
    return best;
}

/* Steps to the lowest point of a parabola through the squares, or outwards where that is far. */
static struct law polish_exponent(struct stretch s, double exponent)
{
    struct law best = pdist_fit_law(s, POWER, exponent);
    double step = EXPONENT_STEP / GRID_STEPS;
    for (int round = 0; round < MOST_POLISHES && step > POLISHED; round++) {
        double centre = clamp(best.exponent, LEAST_EXPONENT + step, MOST_EXPONENT - step);
        struct law laws[] = {pdist_fit_law(s, POWER, centre - step),
                             centre == best.exponent ? best : pdist_fit_law(s, POWER, centre),
                             pdist_fit_law(s, POWER, centre + step), best};
        double left = laws[0].solution.squares, right = laws[2].solution.squares;
        double bend = left + right - 2 * laws[1].solution.squares;
        double move =
            clamp(bend > 0 ? step * (left - right) / (2 * bend) : copysign(1, left - right),
                  -GRID_STEPS * EXPONENT_STEP, GRID_STEPS * EXPONENT_STEP);
        if (isfinite(bend))
            laws[3] = pdist_fit_law(s, POWER, clamp(centre + move, LEAST_EXPONENT, MOST_EXPONENT));
        for (size_t i = 0; i < COUNT_OF(laws); i++)
            best = laws[i].solution.squares < best.solution.squares ? laws[i] : best;
        step = lesser(fabs(best.exponent - exponent) / 4, EXPONENT_STEP);
        exponent = best.exponent;
    }
    return best;
}

/* Of many points, evenly spaced ones find the neighbourhood, and all of them the exponent. */
struct law pdist_fit_power(struct stretch s)
{
    if (s.count <= (size_t)4 * SCOUTING_POINTS)
        return search_exponent(s);
    struct point few[SCOUTING_POINTS];
    for (size_t i = 0; i < SCOUTING_POINTS; i++)
        few[i] = s.points[i * (s.count - 1) / (SCOUTING_POINTS - 1)];
    return polish_exponent(
        s, search_exponent((struct stretch){few, SCOUTING_POINTS, s.workspace}).exponent);
}

/* With more degrees of freedom than this, only their product with the gain matters. */
static const double MOST_DF = 1e4;
/* The incomplete beta function takes only points strictly between 0 and 1. */
static const double JUST_ABOVE_ZERO = 1e-300, JUST_BELOW_ONE = 1 - 1e-16;

double pdist_p_of_gain(double simple_squares, double squares, double extra, double df)
{
    if (df < 1 || !(squares < simple_squares))
        return 1;
    double a = lesser(df, MOST_DF) / 2, b = extra / 2,
           left = pow(squares / simple_squares, df / (2 * a));
    double log_beta = pdist_log_gamma(a) + pdist_log_gamma(b) - pdist_log_gamma(a + b);
    return pdist_incomplete_beta(a, b, log_beta, clamp(left, JUST_ABOVE_ZERO, JUST_BELOW_ONE)).cdf;
}
