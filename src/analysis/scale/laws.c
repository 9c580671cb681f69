#include "analysis/scale/laws.h"

#include <math.h>
#include <stdlib.h>

#include "numeric/special.h"

/* A law that misses its points by more than this share is a poor fit. A lower limit would blame the
 * law for the ordinary noise of timings. */
static const double POOR_GROWTH_FIT = 0.1;

/* Rounding alone can leave a fit through the origin below zero, by up to this share of the values.
 */
static const double ROUNDING_ERROR = 1e-9;

/* An overhead is clearly negative once it is this many standard errors below zero. */
static const double CLEAR_IN_ERRORS = 2;

static void note(const struct scaling *s, enum note_code code, struct finding finding)
{
    pdist_note(&s->curve->notes, code, finding);
}

/* ---- Predictions ---- */

/* Whether a location lies outside the points. The first axis on which it does gets a note. */
static bool note_extrapolation(const struct scaling *s, const struct location *at)
{
    for (size_t axis = 0; axis < s->curves->axis_count; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < s->fitted_count; i++) {
            low = lesser(low, axis ? s->second[i] : s->fitted[i].x);
            high = greater(high, axis ? s->second[i] : s->fitted[i].x);
        }
        if (at->x[axis] < low || at->x[axis] > high) {
            note(s, NOTE_EXTRAPOLATION,
                 FINDING("prediction_beyond_sizes", NAME("param", s->curves->axes[axis]),
                         NUMBER("at", at->x[axis]), NUMBER("low", low), NUMBER("high", high)));
            return true;
        }
    }
    return false;
}

/* Adds the next prediction that was asked for, given what the law says there. */
static void add_prediction(const struct scaling *s, struct growth_laws *laws, double value,
                           struct interval interval)
{
    size_t index = laws->prediction_count++;
    bool extrapolated = note_extrapolation(s, &s->wanted[index]);
    /* A law may cross zero, but a cost that was never negative will not. */
    double least = 0;
    for (size_t i = 0; i < s->fitted_count; i++)
        least = s->fitted[i].y < 0 ? -INFINITY : least;
    if (!isfinite(value) || value < least - ROUNDING_ERROR * fabs(s->points[s->count - 1].y)) {
        value = interval.low = interval.high = NAN;
        note(s, NOTE_NO_INTERVAL,
             FINDING("impossible_prediction", NAME("at", s->asked->predict.at[index])));
    }
    interval.low = interval.low < least ? least : interval.low;
    laws->predictions[index] = (struct prediction){s->wanted[index], value < least ? least : value,
                                                   interval, extrapolated};
}

/* ---- One axis: the straight line, the growth class, and the regimes ---- */

/* A stretch of sizes that one law describes. */
struct regime {
    const struct point *points;
    size_t count;
    struct growth growth;
};

struct regimes {
    struct regime at[MAX_BREAKS + 1];
    size_t count;
};

static size_t count_sizes(const struct scaling *s)
{
    size_t sizes = 0;
    for (size_t i = 0; i < s->count; i++)
        sizes += i == 0 || s->points[i].x != s->points[i - 1].x;
    return sizes;
}

static void note_line(const struct scaling *s, const struct line_fit *line)
{
    if (line->pattern_p < s->options->alpha)
        note(s, NOTE_RESIDUAL_PATTERN, FINDING("residuals_bend", NUMBER("p", line->pattern_p)));
    else if (line->normality_p < s->options->alpha)
        note(s, NOTE_NOT_NORMAL, FINDING("residuals_not_normal", NUMBER("p", line->normality_p)));
    if (line->intercept < -ROUNDING_ERROR * fabs(s->points[s->count - 1].y))
        note(s, NOTE_NEGATIVE_OVERHEAD,
             FINDING("negative_line_overhead", NUMBER("overhead", line->intercept),
                     FLAG("is_clear", -line->intercept > CLEAR_IN_ERRORS * line->intercept_error),
                     NAME("unit", s->curve->first->unit)));
}

/* Breaks are sought only where no two points have the same size. */
static void find_regimes(const struct scaling *s, const struct growth *whole,
                         struct regimes *regimes)
{
    size_t starts[MAX_BREAKS + 1] = {0};
    bool distinct = count_sizes(s) == s->count;
    regimes->count =
        1 + (distinct ? pdist_find_breaks(s->points, s->count, s->workspace, starts) : 0);
    const struct point *at = s->fitted, *end = at + s->fitted_count;
    for (size_t i = 0; i < regimes->count; i++) {
        struct regime *regime = &regimes->at[i];
        *regime = (struct regime){at, 0, *whole};
        for (; at < end && (i + 1 == regimes->count || at->x < s->points[starts[i]].x); at++)
            regime->count++;
        if (regimes->count > 1)
            pdist_find_growth(regime->points, regime->count, s->options->alpha, s->workspace,
                              &regime->growth);
    }
}

static const struct regime *regime_at(const struct regimes *regimes, double x)
{
    const struct regime *regime = regimes->at + regimes->count - 1;
    while (regime > regimes->at && x < regime->points[0].x)
        regime--;
    return regime;
}

static double fitted_at(const void *regimes, double x)
{
    const struct growth *growth = &regime_at(regimes, x)->growth;
    return pdist_law_at(&growth->laws[growth->best], x);
}

static struct fitted_law figures_of(const struct law *law, size_t point_count)
{
    bool fitted = isfinite(law->solution.squares);
    return (struct fitted_law){.name = pdist_growth_name(law->growth_class),
                               .overhead = fitted ? law->solution.coefficients[0] : NAN,
                               .coefficient = fitted ? law->solution.coefficients[1] : NAN,
                               .exponent =
                                   fitted && law->growth_class == POWER ? law->exponent : NAN,
                               .error = sqrt(law->solution.squares / (double)point_count)};
}

static void list_laws(const struct scaling *s, const struct growth *whole,
                      const struct regimes *regimes, struct growth_fit *fit)
{
    fit->best = pdist_growth_name(whole->best);
    for (enum growth_class c = CONSTANT; c < GROWTH_CLASSES; c++)
        fit->classes[fit->class_count++] =
            (struct class_fit){figures_of(&whole->laws[c], s->fitted_count), whole->plausible[c]};
    for (const struct regime *r = regimes->at; r < regimes->at + regimes->count; r++) {
        if (r > regimes->at)
            fit->breaks[fit->break_count++] = r->points[0].x;
        fit->regimes[fit->regime_count++] =
            (struct regime_fit){r->points[0].x, r->points[r->count - 1].x,
                                figures_of(&r->growth.laws[r->growth.best], r->count)};
    }
}

static void note_rivals(const struct scaling *s, const struct growth *growth)
{
    struct buffer rivals = {0};
    for (enum growth_class c = CONSTANT; c < GROWTH_CLASSES; c++)
        if (growth->plausible[c] && c != growth->best)
            pdist_append(&rivals, "%s%s", rivals.text ? ", " : "", pdist_growth_name(c));
    s->curve->notes.failed |= rivals.failed;
    if (rivals.text)
        note(s, NOTE_AMBIGUOUS_GROWTH,
             FINDING("ambiguous_growth", NAME("best", pdist_growth_name(growth->best)),
                     NAME("rivals", rivals.text)));
    free(rivals.text);
}

/* The fit is judged on one point for each size, even under --stat all, so that the noise among
 * samples does not count against the law. */
static void note_fit(const struct scaling *s, const struct regimes *regimes)
{
    double squares = 0;
    for (size_t i = 0; i < s->count; i++) {
        double y = s->points[i].y, fitted = fitted_at(regimes, s->points[i].x);
        squares += square(y > 0 && fitted > 0
                              ? log(y / fitted)
                              : (y - fitted) / pdist_relative_spread(s->points, s->count, i));
    }
    double error = sqrt(squares / (double)s->count), last = s->points[s->count - 1].y;
    if (!s->curve->first->higher_is_better && last > 0 && last < s->points[0].y / 2)
        note(s, NOTE_POOR_FIT,
             FINDING("cost_falls", NAME("param", s->curves->axes[0]),
                     NUMBER("first", s->points[0].y), NUMBER("last", last),
                     NUMBER("from", s->points[0].x), NUMBER("to", s->points[s->count - 1].x),
                     NAME("unit", s->curve->first->unit)));
    else if (error > POOR_GROWTH_FIT)
        note(s, NOTE_POOR_FIT, FINDING("poor_growth_fit", NUMBER("error", error)));
}

static bool fit_one_axis(const struct scaling *s, struct growth_laws *laws)
{
    struct growth_fit *fit = laws->growth = NEW_ARRAY(s->scratch, struct growth_fit, 1);
    if (!fit)
        return false;
    size_t sizes = count_sizes(s);
    fit->has_line = sizes >= 2;
    if (fit->has_line) {
        if (!pdist_fit_line(s->fitted, s->fitted_count, s->options->seed, s->workspace, &fit->line))
            return false;
        note_line(s, &fit->line);
    }
    if (sizes < FEWEST_FOR_GROWTH) {
        note(s, NOTE_TOO_FEW_SAMPLES,
             FINDING("too_few_sizes", COUNT("count", sizes), COUNT("needed", FEWEST_FOR_GROWTH)));
        return true;
    }
    struct growth whole;
    struct regimes regimes;
    pdist_find_growth(s->fitted, s->fitted_count, s->options->alpha, s->workspace, &whole);
    find_regimes(s, &whole, &regimes);
    list_laws(s, &whole, &regimes, fit);
    if (regimes.count == 1)
        note_rivals(s, &whole);
    note_fit(s, &regimes);
    for (size_t i = 0; i < s->asked->predict.count; i++) {
        double x = s->wanted[i].x[0];
        const struct regime *regime = regime_at(&regimes, x);
        add_prediction(s, laws, fitted_at(&regimes, x),
                       pdist_predict_growth(regime->points, regime->count, &regime->growth, x,
                                            s->options->alpha, s->workspace));
    }
    laws->plot = pdist_plot_law(s->points, s->count, fitted_at, &regimes, s->scratch);
    return true;
}

/* ---- Two axes: the bilinear law, fitted with relative errors ---- */

static void describe_bilinear(const struct scaling *s, const struct solution *solution,
                              struct bilinear_fit *fit)
{
    struct buffer product = {0};
    pdist_append(&product, "%s*%s", s->curves->axes[0], s->curves->axes[1]);
    s->scratch->failed |= product.failed;
    fit->term_names[1] = s->curves->axes[0];
    fit->term_names[2] = s->curves->axes[1];
    fit->term_names[3] = product.failed ? NULL : pdist_arena_copy(s->scratch, product.text);
    free(product.text);
    for (size_t k = 0; k < MAX_TERMS; k++) {
        fit->coefficients[k] = solution->coefficients[k];
        fit->standard_errors[k] = sqrt(solution->covariance[k][k]);
    }
    fit->error = sqrt(solution->squares / (double)s->fitted_count);

    if (solution->df == 0)
        note(s, NOTE_TOO_FEW_SAMPLES, FINDING("exact_bilinear_fit"));
    if (fit->error > POOR_GROWTH_FIT)
        note(s, NOTE_POOR_FIT, FINDING("poor_bilinear_fit", NUMBER("error", fit->error)));
    if (fit->coefficients[0] <
        -CLEAR_IN_ERRORS * fit->standard_errors[0] - ROUNDING_ERROR * fabs(s->points[0].y))
        note(s, NOTE_NEGATIVE_OVERHEAD, FINDING("negative_bilinear_overhead"));
}

/* The plot's x is the product of the axes. The law is not a function of that product alone, so it
 * is shown only where there are points. */
static struct law_plot plot_bilinear(const struct scaling *s, const struct solution *solution)
{
    struct law_plot plot = {.x = NEW_ARRAY(s->scratch, double, s->count),
                            .y = NEW_ARRAY(s->scratch, double, s->count),
                            .scattered = true};
    double low = INFINITY, high = 0;
    for (size_t i = 0; plot.x && plot.y && i < s->fitted_count; i++) {
        double a = s->fitted[i].x, b = s->second[i];
        if (i > 0 && a == s->fitted[i - 1].x && b == s->second[i - 1])
            continue;
        plot.x[plot.count] = a * b;
        plot.y[plot.count++] = pdist_fitted_value(solution, (double[]){1, a, b, a * b});
        low = lesser(a * b, low);
        high = greater(a * b, high);
    }
    plot.logarithmic = is_wide_range(low, high);
    return plot;
}

static bool fit_two_axes(const struct scaling *s, struct growth_laws *laws)
{
    struct bilinear_fit *fit = laws->bilinear = NEW_ARRAY(s->scratch, struct bilinear_fit, 1);
    if (!fit)
        return false;
    pdist_regression_start(s->workspace, MAX_TERMS);
    for (size_t i = 0; i < s->fitted_count; i++) {
        double a = s->fitted[i].x, b = s->second[i];
        pdist_regression_add(s->workspace, (double[]){1, a, b, a * b}, s->fitted[i].y,
                             pdist_relative_spread(s->fitted, s->fitted_count, i));
    }
    struct solution solution;
    fit->is_solved = pdist_regression_solve(s->workspace, &solution);
    if (!fit->is_solved) {
        note(s, NOTE_TOO_FEW_SAMPLES,
             FINDING("confounded_params", NAME("first", s->curves->axes[0]),
                     NAME("second", s->curves->axes[1])));
        return true;
    }
    describe_bilinear(s, &solution, fit);
    for (size_t i = 0; i < s->asked->predict.count; i++) {
        const double *at = s->wanted[i].x, terms[] = {1, at[0], at[1], at[0] * at[1]};
        double value = pdist_fitted_value(&solution, terms);
        /* A new point varies by the error of the fit, and by its own relative noise. */
        double variance = pdist_fitted_variance(&solution, terms) +
                          square(value) * solution.squares / solution.df;
        double margin =
            pdist_student_quantile(1 - s->options->alpha / 2, solution.df) * sqrt(variance);
        add_prediction(s, laws, value, (struct interval){value - margin, value + margin});
    }
    laws->plot = plot_bilinear(s, &solution);
    return true;
}

bool pdist_fit_growth_laws(const struct scaling *scaling, struct growth_laws *laws)
{
    laws->predictions =
        NEW_ARRAY(scaling->scratch, struct prediction, scaling->asked->predict.count);
    return laws->predictions && (scaling->curves->axis_count == 2 ? fit_two_axes(scaling, laws)
                                                                  : fit_one_axis(scaling, laws));
}
