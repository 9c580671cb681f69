#include "model/likelihood.h"

#include <math.h>
#include <string.h>

/* Of the log, for a derivative by differences: long enough to keep 9 of the CDF's 14 digits. */
static const double SHAPE_STEP = 1e-5;

static struct component move_component(const struct component *from, const double *step)
{
    double shapes[MAX_SHAPES] = {0};
    for (size_t i = 0; i < from->family->shape_count; i++)
        shapes[i] = from->shape.value[i] * exp(step[FIRST_SHAPE + i]);
    struct component to = pdist_standard_form(from->family, shapes);
    to.scale = from->scale * from->shape.spread * exp(step[SPREAD]) / to.shape.spread;
    to.location = from->location + step[ANCHOR] +
                  (from->scale * from->shape.anchor - to.scale * to.shape.anchor);
    to.weight = from->weight;
    return to;
}

struct model pdist_move_model(const struct model *model, const double *step)
{
    struct model moved = {.count = model->count};
    double total = 0;
    for (size_t i = 0; i < model->count; step += unknowns_of(model, i++)) {
        moved.components[i] = move_component(&model->components[i], step);
        if (i > 0)
            moved.components[i].weight *= exp(step[unknowns_of(model, i) - 1]);
        total += moved.components[i].weight;
    }
    for (size_t i = 0; i < model->count; i++)
        moved.components[i].weight /= total;
    return moved;
}

static bool covers_samples(const struct cells *cells, const struct component *c)
{
    enum support support = c->family->support;
    return c->scale > 0 && isfinite(c->scale) && isfinite(c->location) &&
           (support == WHOLE_LINE || c->location < cells->edges[cells->lowest]) &&
           (support != ZERO_TO_ONE || c->location + c->scale > cells->edges[cells->highest]);
}

static void evaluate_edges(const struct cells *cells, const struct component *c, struct density *at)
{
    double per_scale = 1 / c->scale;
    for (size_t j = 0; j < cells->edge_count; j++)
        at[j] = standard_density(c, (cells->edges[j] - c->location) * per_scale);
}

/* An empty cell adds nothing to the likelihood, but needs a floor under its information. */
static double padded(const struct cells *cells, size_t cell, double probability)
{
    return probability + CONTAMINATION * greater(cells->counts[cell], 1) / cells->total;
}

void pdist_evaluate(const struct cells *cells, struct evaluation *evaluation)
{
    const struct model *model = &evaluation->model;
    evaluation->log_likelihood = -INFINITY;
    for (size_t i = 0; i < model->count; i++) {
        if (!covers_samples(cells, &model->components[i]))
            return;
        evaluate_edges(cells, &model->components[i], evaluation->at_edges[i]);
    }
    double sum = 0, below = 0;
    for (size_t j = 0; j <= cells->edge_count; j++) {
        double cdf = j == cells->edge_count;
        for (size_t i = 0; i < model->count && j < cells->edge_count; i++)
            cdf += model->components[i].weight * evaluation->at_edges[i][j].cdf;
        evaluation->probabilities[j] = greater(cdf - below, 0);
        sum += cells->counts[j] * log(padded(cells, j, evaluation->probabilities[j]));
        below = cdf;
    }
    evaluation->log_likelihood = sum;
}

/* A component with one shape moved a little, for that shape's derivative by differences. */
struct shape_difference {
    struct component moved;
    double per_scale, weight_over_step;
};

static struct shape_difference start_difference(const struct component *c, size_t shape)
{
    double step[FIRST_SHAPE + MAX_SHAPES] = {0};
    bool room_above = c->shape.value[shape] * (1 + 2 * SHAPE_STEP) < c->family->most_shape;
    double change = step[FIRST_SHAPE + shape] = room_above ? SHAPE_STEP : -SHAPE_STEP;
    struct component moved = move_component(c, step);
    return (struct shape_difference){moved, 1 / moved.scale, c->weight / change};
}

/* The derivatives in each unknown of the model's CDF at an edge, where it is `cdf`. */
static void slopes_at_edge(const struct cells *cells, const struct evaluation *evaluation,
                           struct shape_difference differences[][MAX_SHAPES], size_t edge,
                           double cdf, double *slopes)
{
    const struct model *model = &evaluation->model;
    double x = cells->edges[edge];
    for (size_t i = 0; i < model->count; slopes += unknowns_of(model, i++)) {
        const struct component *c = &model->components[i];
        struct density at = evaluation->at_edges[i][edge];
        slopes[ANCHOR] = -c->weight / c->scale * at.pdf;
        slopes[SPREAD] = slopes[ANCHOR] * (x - (c->location + c->scale * c->shape.anchor));
        for (size_t shape = 0; shape < c->family->shape_count; shape++) {
            const struct shape_difference *d = &differences[i][shape];
            double after = standard_density(&d->moved, (x - d->moved.location) * d->per_scale).cdf;
            slopes[FIRST_SHAPE + shape] = d->weight_over_step * (after - at.cdf);
        }
        if (i > 0)
            slopes[unknowns_of(model, i) - 1] = c->weight * (at.cdf - cdf);
    }
}

void pdist_score(const struct cells *cells, const struct evaluation *evaluation, double *gradient,
                 struct matrix *information)
{
    const struct model *model = &evaluation->model;
    struct shape_difference differences[MAX_COMPONENTS][MAX_SHAPES];
    for (size_t i = 0; i < model->count; i++)
        for (size_t shape = 0; shape < model->components[i].family->shape_count; shape++)
            differences[i][shape] = start_difference(&model->components[i], shape);
    size_t size = information->size = pdist_parameter_count(model);
    memset(gradient, 0, size * sizeof *gradient);
    memset(information->at, 0, size * sizeof information->at[0]);

    /* A cell's slopes are those at its upper edge less those at its lower. An open end has none. */
    double lower[MAX_UNKNOWNS] = {0}, upper[MAX_UNKNOWNS] = {0}, cdf = 0;
    for (size_t j = 0; j <= cells->edge_count; j++) {
        cdf += evaluation->probabilities[j];
        if (j < cells->edge_count)
            slopes_at_edge(cells, evaluation, differences, j, cdf, upper);
        else
            memset(upper, 0, sizeof upper);
        double inverse = 1 / padded(cells, j, evaluation->probabilities[j]), slope[MAX_UNKNOWNS];
        for (size_t a = 0; a < size; a++) {
            slope[a] = upper[a] - lower[a];
            lower[a] = upper[a];
            gradient[a] += cells->counts[j] * inverse * slope[a];
            double weighted = cells->total * inverse * slope[a];
            for (size_t b = 0; b <= a; b++)
                information->at[a][b] += weighted * slope[b];
        }
    }
}
