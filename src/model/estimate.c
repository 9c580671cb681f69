/* Fisher scoring with Levenberg-Marquardt damping. GSL's minimisers abort on the infinities at the
 * edge of a support, and would not use the information matrix, which here comes almost free. */
#include "model/estimate.h"

#include <math.h>

#include "model/likelihood.h"
#include "sample/moments.h"

/* A step that promises less than this in log likelihood is the last: the estimate is then within
 * a twentieth of its standard error. */
static const double NEGLIGIBLE_GAIN = 2e-3;
/* Among millions of samples, a wrong model can gain for ever in digits that nobody reads. */
static const double NEGLIGIBLE_GAIN_A_SAMPLE = 1e-8;

/* The rest are choices that shape the path to a maximum, and not where it lies. */

/* Added to the information's diagonal, so that a flat direction gets a modest step. An anchor has
 * no natural scale, so its ridge only keeps the matrix definite. */
static const double LOG_RIDGE = 0.05, ANCHOR_RIDGE = 1e-9;
/* One step changes a spread, shape or weight by a factor of 4.5 at most, and a shift's gap by
 * 55. */
static const double LONGEST_LOG_STEP = 1.5, LONGEST_LOG_GAP_STEP = 4;
/* Damping starts as good as absent, and after a poor step jumps to where it begins to tell. Past
 * the most, a step is too short to gain anything. */
static const double FIRST_DAMPING = 1e-6, LEAST_RAISED_DAMPING = 0.003, MOST_DAMPING = 1e6;
/* Its factors after a step that lost, that gave under POOR_GAIN of its promise, and that did
 * well. */
static const double RAISE_ON_LOSS = 8, RAISE_ON_POOR_GAIN = 3, LOWER_ON_GAIN = 6, POOR_GAIN = 0.3;

struct scoring {
    double gradient[MAX_UNKNOWNS];
    struct matrix information;
    bool is_logarithm[MAX_UNKNOWNS];
};

static void fix_unknown(struct scoring *scoring, size_t unknown)
{
    scoring->gradient[unknown] = 0;
    for (size_t i = 0; i < scoring->information.size; i++)
        scoring->information.at[max_size(i, unknown)][min_size(i, unknown)] = i == unknown;
}

/* Takes the slopes, and holds each shape that presses against its bound. */
static void take_derivatives(const struct cells *cells, const struct evaluation *here,
                             struct scoring *scoring)
{
    pdist_score(cells, here, scoring->gradient, &scoring->information);
    const struct model *model = &here->model;
    for (size_t i = 0, first = 0; i < model->count; first += unknowns_of(model, i++)) {
        const struct component *c = &model->components[i];
        for (size_t k = 0; k < unknowns_of(model, i); k++)
            scoring->is_logarithm[first + k] = k != ANCHOR;
        for (size_t k = 0; k < c->family->shape_count; k++) {
            double push = scoring->gradient[first + FIRST_SHAPE + k], shape = c->shape.value[k];
            if (push < 0 ? shape <= c->family->least_shape : shape >= c->family->most_shape)
                fix_unknown(scoring, first + FIRST_SHAPE + k);
        }
    }
}

/* Returns the gain in log likelihood that the step promises, or NaN if there is no step. */
static double propose_step(const struct scoring *scoring, double damping, double *step)
{
    struct matrix damped;
    size_t size = damped.size = scoring->information.size;
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j <= i; j++)
            damped.at[i][j] = scoring->information.at[i][j];
        damped.at[i][i] += scoring->is_logarithm[i] ? LOG_RIDGE : ANCHOR_RIDGE;
        damped.at[i][i] *= 1 + damping;
        step[i] = scoring->gradient[i];
    }
    if (!pdist_cholesky(&damped))
        return NAN;
    pdist_cholesky_solve(&damped, step);

    double shrink = 1, gain = 0;
    for (size_t i = 0; i < size; i++)
        if (scoring->is_logarithm[i])
            shrink = lesser(LONGEST_LOG_STEP / fabs(step[i]), shrink);
    for (size_t i = 0; i < size; i++) {
        step[i] *= shrink;
        gain += step[i] * scoring->gradient[i] / 2;
    }
    return gain;
}

/* A shift nears the lowest samples by factors, not by steps: there the likelihood goes as the
 * logarithm of the gap. */
static void limit_shift_step(const struct cells *cells, const struct model *model, double *step)
{
    const struct component *c = model->components;
    if (c->family->support == WHOLE_LINE || c->shape.anchor > 0 || step[ANCHOR] <= 0)
        return;
    double gap = cells->edges[cells->lowest] - c->location;
    step[ANCHOR] = -gap * expm1(-lesser(step[ANCHOR] / gap, LONGEST_LOG_GAP_STEP));
}

/* Moves `model`, in the cells' units, towards a maximum, and returns the log likelihood reached. An
 * evaluation is large, so each trial overwrites the last, whose derivatives have been taken by
 * then. */
static double maximise(const struct cells *cells, struct model *model, int most_steps)
{
    struct evaluation trial;
    trial.model = *model;
    pdist_evaluate(cells, &trial);
    double reached = trial.log_likelihood, damping = FIRST_DAMPING;
    for (int steps = 0; steps < most_steps && isfinite(reached); steps++) {
        struct scoring scoring;
        take_derivatives(cells, &trial, &scoring);
        double negligible = greater(NEGLIGIBLE_GAIN, NEGLIGIBLE_GAIN_A_SAMPLE * cells->total), gain;
        for (bool retry = false;; retry = true) {
            damping = retry ? greater(RAISE_ON_LOSS * damping, LEAST_RAISED_DAMPING) : damping;
            double step[MAX_UNKNOWNS] = {0};
            if (damping > MOST_DAMPING)
                return reached;
            gain = propose_step(&scoring, damping, step);
            if (isnan(gain))
                continue;
            limit_shift_step(cells, model, step);
            trial.model = pdist_move_model(model, step);
            pdist_evaluate(cells, &trial);
            if (trial.log_likelihood > reached)
                break;
            if (gain < negligible)
                return reached;
        }
        bool overshot = trial.log_likelihood - reached < POOR_GAIN * gain;
        damping = overshot ? greater(RAISE_ON_POOR_GAIN * damping, LEAST_RAISED_DAMPING)
                           : damping / LOWER_ON_GAIN;
        *model = trial.model;
        reached = trial.log_likelihood;
        if (gain < negligible)
            break;
    }
    return reached;
}

static struct cells mirror_cells(const struct cells *cells)
{
    struct cells mirrored = *cells;
    size_t last = cells->edge_count - 1;
    for (size_t i = 0; i <= last; i++)
        mirrored.edges[i] = -cells->edges[last - i];
    for (size_t i = 0; i <= cells->edge_count; i++)
        mirrored.counts[i] = cells->counts[cells->edge_count - i];
    mirrored.lowest = last - cells->highest;
    mirrored.highest = last - cells->lowest;
    return mirrored;
}

static struct model mirror_beta(const struct component *beta)
{
    struct model image = {.count = 1};
    struct component *mirrored = image.components;
    *mirrored =
        pdist_standard_form(beta->family, (double[]){beta->shape.value[1], beta->shape.value[0]});
    mirrored->location = -(beta->location + beta->scale);
    mirrored->scale = beta->scale;
    return image;
}

/* Below this b, a beta's density meets its ceiling with an infinite slope. */
static const double SHARP_END_SHAPE = 2;

/* Scoring copes with a sharp floor, but stalls at a sharp ceiling. So a beta that has one is
 * finished as its mirror image. Starts from `found`, in the cells' units. Returns the log
 * likelihood, and sets `model` in the samples' units. */
static double finish_fit(const struct cells *cells, struct model found, int most_steps,
                         struct model *model)
{
    double log_likelihood = maximise(cells, &found, most_steps);
    const struct component *c = found.components;
    if (isfinite(log_likelihood) && c->family->support == ZERO_TO_ONE &&
        c->shape.value[1] < lesser(c->shape.value[0], SHARP_END_SHAPE)) {
        struct cells mirrored = mirror_cells(cells);
        struct model image = mirror_beta(c);
        double reached = maximise(&mirrored, &image, most_steps);
        if (reached > log_likelihood) {
            log_likelihood = reached;
            found = mirror_beta(image.components);
        }
    }
    if (isfinite(log_likelihood))
        *model = pdist_from_cell_units(cells, found);
    return log_likelihood;
}

double pdist_refine(const struct cells *cells, struct model *model, int most_steps)
{
    return finish_fit(cells, pdist_to_cell_units(cells, *model), most_steps, model);
}

/* ---- Starting values ---- */

/* The first edge from `edge` on with `share` of the samples below it, and that share's score. */
static size_t edge_at_share(const struct cells *cells, size_t edge, size_t last, double share,
                            double *score)
{
    double below = 0;
    for (size_t i = 0; i <= edge; i++)
        below += cells->counts[i];
    while (edge < last && below < share * cells->total)
        below += cells->counts[++edge];
    *score = pdist_normal_quantile(below / cells->total);
    return edge;
}

/* Shifts and scales a standard form to pass through the empirical CDF at about two shares. */
static struct model match_shares(const struct cells *cells, struct component form,
                                 const double shares[2])
{
    double low_score, high_score;
    size_t low = edge_at_share(cells, cells->lowest, cells->highest - 1, shares[0], &low_score);
    size_t high = edge_at_share(cells, low + 1, cells->highest, shares[1], &high_score);
    double low_z = pdist_standard_quantile(&form, low_score, NAN);
    double high_z = pdist_standard_quantile(&form, high_score, NAN);
    form.scale = (cells->edges[high] - cells->edges[low]) / (high_z - low_z);
    form.location = cells->edges[low] - form.scale * low_z;
    return (struct model){{form}, 1};
}

/* The likeliest of the family's starting shapes, each placed in several ways. */
static struct model best_start(const struct cells *cells, const struct family *family)
{
    /* Choices: the bulk, the floor with the bulk, and all the samples whatever the support. */
    static const double share_pairs[][2] = {{0.2, 0.8}, {0, 0.7}, {0, 1}};
    struct model best = {.count = 0};
    double most = -INFINITY;
    struct evaluation start;
    for (size_t i = 0; i < MAX_STARTS && (i == 0 || family->starts[i][0] > 0); i++) {
        struct component form = pdist_standard_form(family, family->starts[i]);
        for (size_t j = 0; j < COUNT_OF(share_pairs); j++) {
            start.model = match_shares(cells, form, share_pairs[j]);
            pdist_evaluate(cells, &start);
            if (i + j == 0 || start.log_likelihood > most) {
                best = start.model;
                most = start.log_likelihood;
            }
        }
    }
    return best;
}

double pdist_estimate(const struct cells *cells, const struct family *family, struct model *model)
{
    if (cells->highest <= cells->lowest)
        return -INFINITY;
    return finish_fit(cells, best_start(cells, family), STEPS_TO_CONVERGE, model);
}

/* ---- The exponential's closed form ---- */

/* Samples are left out beyond where the noise reaches in one of this many series. The scale for
 * that comes from the upper quartile, which outliers cannot move, with a margin for its error. Both
 * are choices that err towards keeping samples. */
static const double SERIES_TO_AN_OUTLIER = 1000, SCALE_MARGIN = 1.5;

struct model pdist_estimate_exponential(const struct sorted *sorted, struct fences fences,
                                        double mean_excess)
{
    struct component fit = pdist_standard_form(&pdist_exponential, NULL);
    uint64_t first = pdist_count_below(sorted, fences.low), end = sorted->n;
    fit.location = pdist_value_at_rank(sorted, first);
    double most_scales = log(SERIES_TO_AN_OUTLIER * (double)sorted->n);
    double rough = SCALE_MARGIN * (pdist_percentile(sorted, 75) - fit.location) / log(4);
    if (rough > 0)
        end = pdist_count_up_to(sorted, fit.location + most_scales * rough);
    bool all = first == 0 && end == sorted->n;
    double sum = all ? 0 : pdist_sum_of_ranks(sorted, first, end, fit.location);
    fit.scale = all ? mean_excess : sum / (double)(end - first);
    return (struct model){{fit}, 1};
}
