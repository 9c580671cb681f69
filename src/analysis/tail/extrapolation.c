/* Real tails hold mechanisms that a short run has not met, so the model is used only where nothing
 * speaks against it. bench/tails.py measures what these limits achieve together. */
#include "analysis/tail/extrapolation.h"

#include <math.h>
#include <stdlib.h>

#include "numeric/special.h"
#include "stats/failure_share.h"

/* With fewer independent excesses the shape's error is above 0.2, and every far interval is
 * endless. More than the most would only make the model look surer than it can be. */
enum { FEWEST_EXCESSES = 30, MOST_EXCESSES = 2000 };

/* The second threshold has this many times fewer samples beyond it. */
enum { STEP_TO_HIGHER = 4 };

/* The model is only the limit of real tails, so the excesses count for half. Without that, the
 * upper end was too low for 6 of 14 stable stretches of real timings; with it, for 1. */
static const double ALLOWANCE_FOR_MODEL = 2;

/* Signs against the model, as p-values. At the first, which a few percent of sound tails reach by
 * chance, the allowance is doubled. At the second, which hardly any reaches, the model is declined.
 */
static const double SUSPECT_P = 0.02, REFUTED_P = 1e-4;

/* Near a shape of 1 the mean is infinite, and the grid ends. */
static const double HEAVIEST_SHAPE = 0.8;

/* Values must be known to this share of the typical excess: four steps or so below the median. */
static const double COARSEST = 0.25;

/* A choice: three more nines than the samples reach. */
static const double FURTHEST_REACH = 1000;

/* n^(2/3) grows with n while its share shrinks, as the theory asks (de Haan and Ferreira 2006). */
double pdist_tail_share(uint64_t n)
{
    return lesser(floor(cbrt(square((double)n))), MOST_EXCESSES) / (double)n;
}

/* The sample that has `beyond` others past it. */
static struct bounded from_the_end(const struct evidence *evidence, double sign, uint64_t beyond)
{
    return pdist_evidence_at_rank(evidence, sign > 0 ? evidence->sorted.n - 1 - beyond : beyond);
}

/* Takes the `count` samples past the next, and returns that one's value. Clears *sharp unless they
 * are known finely enough. */
static double take_excesses(const struct evidence *evidence, double sign, size_t count,
                            double *excesses, bool *sharp)
{
    double threshold = from_the_end(evidence, sign, count).value;
    double median = sign * (from_the_end(evidence, sign, count / 2).value - threshold);
    size_t repeats = 0;
    for (size_t i = 0; i < count; i++) {
        struct bounded sample = from_the_end(evidence, sign, i);
        excesses[i] = sign * (sample.value - threshold);
        repeats = i > 0 && excesses[i] == excesses[i - 1] ? repeats + 1 : 0;
        bool capped = repeats == i && i >= STEP_TO_HIGHER;
        *sharp &= sample.high - sample.low <= COARSEST * greater(median, excesses[i]) && !capped &&
                  (double)repeats <= COARSEST * (double)count;
    }
    *sharp &= median > 0;
    return threshold;
}

/* The least chance, under the fit, of as many excesses passing the worst, the 4th worst, the 16th
 * and so on. */
static double p_of_worst_few(const struct pareto_fit *fit, const double *excesses, size_t count,
                             double inflation)
{
    double least = pdist_pareto_chance_above(fit, (double)count, excesses[0]);
    for (size_t few = STEP_TO_HIGHER; few <= count / STEP_TO_HIGHER; few *= STEP_TO_HIGHER) {
        double share = -log1p(-pdist_pareto_chance_above(fit, 1, excesses[few - 1]));
        least = lesser(
            pdist_p_of_so_few((struct attempt_tally){count - few, count}, inflation, 1 - share),
            least);
    }
    return least;
}

static enum obstacle find_obstacle(const struct evidence *evidence, double *excesses, size_t count,
                                   struct extrapolation *e)
{
    struct pareto_fit *fit = &e->fit;
    bool sharp = true;
    e->threshold = take_excesses(evidence, e->sign, count, excesses, &sharp);
    if (!sharp)
        return TOO_COARSE;
    if ((double)count < FEWEST_EXCESSES * e->inflation)
        return TOO_BURSTY;

    /* Excesses of excesses have the same shape. */
    size_t fewer = count / STEP_TO_HIGHER;
    double *higher = excesses + count;
    for (size_t i = 0; i < fewer; i++)
        higher[i] = excesses[i] - excesses[fewer];
    if (!(higher[fewer / 2] > 0) || !pdist_fit_pareto(higher, fewer, e->inflation, fit))
        return TOO_COARSE;
    double shape = fit->shape, error = fit->shape_error;

    if (!pdist_fit_pareto(excesses, count, e->inflation, fit))
        return STALLS_APART;
    double p_of_stalls = p_of_worst_few(fit, excesses, count, e->inflation);
    double p_of_shape = 2 * pdist_normal_cdf(-fabs(shape - fit->shape) / error);
    if (p_of_stalls < REFUTED_P)
        return STALLS_APART;
    /* A tail that gets lighter further out only makes the model cautious. */
    if (p_of_shape < REFUTED_P && shape > fit->shape)
        return SHAPE_CHANGES;
    if (fit->shape > HEAVIEST_SHAPE)
        return TOO_HEAVY;
    double allowance = lesser(p_of_stalls, p_of_shape) < SUSPECT_P ? square(ALLOWANCE_FOR_MODEL)
                                                                   : ALLOWANCE_FOR_MODEL;
    pdist_fit_pareto(excesses, count, allowance * e->inflation, fit);
    return NO_OBSTACLE;
}

struct extrapolation *pdist_extrapolate(const struct evidence *evidence, double inflation)
{
    uint64_t n = evidence->sorted.n;
    size_t count = n > 0 ? (size_t)round(pdist_tail_share(n) * (double)n) : 0;
    struct extrapolation *e = malloc(sizeof *e);
    double *excesses = calloc(2 * count + 1, sizeof *excesses);
    if (e && excesses) {
        e->sign = evidence->series->higher_is_better ? -1 : 1;
        e->share = (double)count / (double)n;
        e->inflation = inflation;
        e->limit = e->sign < 0 && n > 0 && evidence->sorted.values[0] >= 0 ? 0 : INFINITY;
        e->obstacle =
            count < FEWEST_EXCESSES ? TOO_FEW_SLOW : find_obstacle(evidence, excesses, count, e);
    } else {
        free(e);
        e = NULL;
    }
    free(excesses);
    return e;
}

bool pdist_reaches(const struct extrapolation *extrapolation, uint64_t n, double share)
{
    const double rounding = 1e-6; /* of a share that was a percentage */
    return extrapolation->obstacle == NO_OBSTACLE && share < extrapolation->share &&
           share * (double)n * FURTHEST_REACH > 1 - rounding;
}

static double value_of_excess(const struct extrapolation *e, double excess)
{
    return e->sign * lesser(e->sign * e->threshold + excess, e->limit) + 0.0;
}

double pdist_extrapolated_value(const struct extrapolation *extrapolation, double share,
                                double confidence)
{
    const struct extrapolation *e = extrapolation;
    return value_of_excess(e, pdist_pareto_level(&e->fit, share / e->share, confidence));
}

double pdist_extrapolated_worst(const struct extrapolation *extrapolation, double count,
                                double chance)
{
    const struct extrapolation *e = extrapolation;
    return value_of_excess(e, pdist_pareto_greatest(&e->fit, count * e->share, chance));
}

const char *pdist_say_obstacle(enum obstacle obstacle)
{
    static const char *const clauses[OBSTACLES] = {
        [NO_OBSTACLE] = "it lies over a thousand times further out than the samples reach",
        [TOO_FEW_SLOW] = "there are too few samples to show how the tail thins out",
        [TOO_COARSE] = "ticks, buckets or a cap hide the shape of the tail",
        [TOO_BURSTY] = "the slow samples came in a few bursts, which say little about the next",
        [STALLS_APART] = "the worst samples are far beyond what the others lead up to",
        [SHAPE_CHANGES] = "the tail gets heavier further out",
        [TOO_HEAVY] = "the tail hardly thins out",
    };
    return clauses[obstacle];
}
