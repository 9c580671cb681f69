#include "stats/scalability.h"

#include <math.h>
#include <string.h>

#include "numeric/special.h"

static double denominator(const double *usl, double load)
{
    return 1 + (load - 1) * (usl[ALPHA] + usl[BETA] * load);
}

double pdist_usl_at(const double *usl, double load)
{
    return usl[GAMMA] * load / denominator(usl, load);
}

static void slopes_at(const double *usl, double load, double *slopes)
{
    slopes[GAMMA] = load / denominator(usl, load);
    slopes[ALPHA] = -pdist_usl_at(usl, load) * (load - 1) / denominator(usl, load);
    slopes[BETA] = slopes[ALPHA] * load;
}

struct problem {
    const struct point *points;
    size_t count;
    struct regression *workspace;
};

static double squares_of(struct problem problem, const double *usl)
{
    double squares = 0;
    for (const struct point *p = problem.points; p < problem.points + problem.count; p++)
        squares += denominator(usl, p->x) > 0 ? square(p->y - pdist_usl_at(usl, p->x)) : INFINITY;
    return squares;
}

/* The Gauss-Newton step in the terms that are free; the others' is 0. */
static bool linearise(struct problem problem, const double *usl, const bool *is_free,
                      struct solution *solution, double *step)
{
    pdist_regression_start(problem.workspace,
                           (size_t)is_free[GAMMA] + is_free[ALPHA] + is_free[BETA]);
    for (const struct point *p = problem.points; p < problem.points + problem.count; p++) {
        double slopes[USL_TERMS];
        slopes_at(usl, p->x, slopes);
        for (size_t k = 0, used = 0; k < USL_TERMS; k++)
            if (is_free[k])
                slopes[used++] = slopes[k];
        pdist_regression_add(problem.workspace, slopes, p->y - pdist_usl_at(usl, p->x), 1);
    }
    if (!pdist_regression_solve(problem.workspace, solution))
        return false;
    for (size_t k = 0, used = 0; k < USL_TERMS; k++)
        step[k] = is_free[k] ? solution->coefficients[used++] : 0;
    return true;
}

/* Steps are cut back to the bounds, and halved until they help. Returns the squares reached. */
static double descend(struct problem problem, const bool *is_free, double *usl)
{
    double squares = squares_of(problem, usl), step[USL_TERMS];
    struct solution solution;
    for (int steps = 0, halvings = 0;
         steps < 200 && halvings < 30 && linearise(problem, usl, is_free, &solution, step);
         steps++) {
        for (halvings = 0; halvings < 30; halvings++) {
            double trial[USL_TERMS];
            for (size_t k = 0; k < USL_TERMS; k++)
                trial[k] = clamp(usl[k] + ldexp(step[k], -halvings), 0, k == ALPHA ? 1 : INFINITY);
            double reached = squares_of(problem, trial);
            if (reached < squares) {
                squares = reached;
                memcpy(usl, trial, sizeof trial);
                break;
            }
        }
    }
    return squares;
}

/* The least lies inside the bounds or on one of their faces, so each is tried. */
static double minimise(struct problem problem, size_t terms, double *best)
{
    static const double starting_alphas[] = {0.05, 0, 1};
    const struct point *first = problem.points, *last = first + problem.count - 1;
    double least = INFINITY;
    for (size_t face = 0; face < 3 * (terms - 1); face++) {
        const bool is_free[USL_TERMS] = {true, face % 3 == 0, face >= 3};
        double usl[USL_TERMS] = {1, starting_alphas[face % 3],
                                 is_free[BETA] ? 0.5 / square(last->x) : 0};
        usl[GAMMA] = greater(first->y, last->y / last->x) / pdist_usl_at(usl, first->x);
        double squares = descend(problem, is_free, usl);
        /* A term that gains no more than rounding stays at its bound. */
        if (squares < least - 1e-20 * square(first->y)) {
            least = squares;
            memcpy(best, usl, sizeof usl);
        }
    }
    return least;
}

static void find_peak(const struct solution *solution, double t, struct usl *usl)
{
    const double *at = usl->at;
    double load = usl->peak_load = greater(sqrt((1 - at[ALPHA]) / at[BETA]), 1), slopes[USL_TERMS];
    usl->peak_throughput = pdist_usl_at(at, load);
    /* The throughput is level at its peak, so where that lies adds nothing to its error. */
    slopes_at(at, load, slopes);
    double reach = t * sqrt(pdist_fitted_variance(solution, slopes));
    usl->peak_throughput_interval =
        (struct interval){greater(0, usl->peak_throughput - reach), usl->peak_throughput + reach};
    /* 1 / load^2 = beta / (1 - alpha) is nearly linear, and may reach 0: then there may be no peak.
     */
    double inverse = at[BETA] / (1 - at[ALPHA]);
    reach = t * sqrt(pdist_fitted_variance(
                    solution, (double[]){0, inverse / (1 - at[ALPHA]), 1 / (1 - at[ALPHA])}));
    usl->peak_load_interval = (struct interval){greater(1, 1 / sqrt(inverse + reach)),
                                                greater(1, 1 / sqrt(inverse - reach))};
}

bool pdist_fit_usl(const struct point *points, size_t count, size_t terms, double alpha,
                   struct regression *workspace, struct usl *usl)
{
    struct problem problem = {points, count, workspace};
    const struct interval none = {NAN, NAN};
    *usl = (struct usl){{0}, {none, none, none}, NAN, NAN, none, none, NAN};
    double squares = minimise(problem, terms, usl->at), size = 0, step[USL_TERMS];
    struct solution solution;
    if (!isfinite(squares) || !(usl->at[GAMMA] > 0) ||
        !linearise(problem, usl->at, (bool[]){true, true, terms > BETA}, &solution, step))
        return false;
    for (size_t i = 0; i < count; i++)
        size += square(points[i].y);
    usl->relative_error = sqrt(squares / size);
    double t = solution.df > 0 ? pdist_student_quantile(1 - alpha / 2, solution.df) : NAN;
    for (size_t k = 0; k < terms; k++) {
        double reach = t * sqrt(solution.covariance[k][k]);
        usl->intervals[k] = (struct interval){
            greater(0, usl->at[k] - reach), lesser(k == ALPHA ? 1 : INFINITY, usl->at[k] + reach)};
    }
    if (usl->at[BETA] > 0)
        find_peak(&solution, t, usl);
    return true;
}

/* ---- Arrivals ----
 * N users leave at the rate X(N); one alone, or less than one on average, at the full rate gamma.
 */

/* The integral of N^power / X(N) from 0, for a power of 0 or 1: the time to drain N users, or the
 * user-time spent on it. */
static double drain_integral(const double *usl, double load, int power)
{
    double k = power + 1, below_one = pow(lesser(load, 1), k) / k;
    if (load <= 1)
        return below_one / usl[GAMMA];
    double first = power == 0 ? log(load) : load - 1;
    return (below_one + (1 - usl[ALPHA]) * first +
            (usl[ALPHA] - usl[BETA]) * (pow(load, k) - 1) / k +
            usl[BETA] * (pow(load, k + 1) - 1) / (k + 1)) /
           usl[GAMMA];
}

/* The time that a user takes on average to leave, from `load` + `burst` down to `load`. */
static double pace(const double *usl, double load, double burst)
{
    if (burst <= 1e-6 * load)
        return 1 / pdist_usl_at(usl, greater(load, 1));
    return (drain_integral(usl, load + burst, 0) - drain_integral(usl, load, 0)) / burst;
}

/* The load between the two at which the system just keeps up. */
static double balance(const double *usl, double rate, double burst, double behind, double ahead)
{
    for (int halving = 0; halving < 200; halving++) {
        double middle = (behind + ahead) / 2;
        *(pace(usl, middle, burst) * rate > 1 ? &behind : &ahead) = middle;
    }
    return ahead;
}

/* A group is drained before the next arrives where pace * rate <= 1. The pace falls to a least and
 * rises again, so that holds on one stretch of loads or none: the system settles at its lower end,
 * and beyond its upper end falls ever further behind. */
struct arrival pdist_usl_arrival(const struct usl *usl, double rate, double burst)
{
    const double *at = usl->at, endless = 1e15;
    double low = 0, best = isnan(usl->peak_load) ? endless : usl->peak_load;
    for (int step = 0; step < 200 && burst > 0 && best < endless; step++) {
        double third = (best - low) / 3;
        if (pace(at, low + third, burst) < pace(at, best - third, burst))
            best -= third;
        else
            low += third;
    }
    if (pace(at, best, burst) * rate > 1)
        return (struct arrival){false, NAN, NAN, NAN};

    double rest = pace(at, 0, burst) * rate > 1 ? balance(at, rate, burst, 0, best) : 0;
    double users =
        burst > 1e-6 * rest
            ? (drain_integral(at, rest + burst, 1) - drain_integral(at, rest, 1)) * rate / burst
        : rest > 0 ? rest
                   : rate / at[GAMMA];
    bool can_collapse = pace(at, endless, burst) * rate > 1;
    return (struct arrival){true, users, users / rate,
                            can_collapse ? balance(at, rate, burst, endless, best) + burst : NAN};
}
