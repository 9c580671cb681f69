#include "model/likelihood.h"

#include <math.h>
#include <string.h>

#include "numeric/lanes.h"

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

/* The counts of the cells from `first` on. Past the last cell they are 0. */
LANEWISE lanes load_counts(const struct cells *cells, size_t first)
{
    lanes index = (lanes){0, 1, 2, 3} + (double)first;
    return choose_lanes(lanes_below(index, lanes_of((double)cells->edge_count + 1)),
                        load_lanes_within(cells->counts, first, cells->edge_count + 1),
                        lanes_of(0));
}

/* Turns a row's values at the edges into their rises over the cells. It starts from 0 and ends at
 * `end`; past the last cell the rises are 0. `rises` may be `row`. */
LANEWISE void take_rises(const struct cells *cells, const double *row, double end, double *rises)
{
    double count = (double)cells->edge_count, before = 0;
    lanes index = {0, 1, 2, 3};
    for (size_t j = 0; j <= cells->edge_count; j += LANES, index += LANES) {
        lanes upper = lanes_of(end);
        if (j < cells->edge_count)
            upper = choose_lanes(lanes_below(index, lanes_of(count)), load_lanes(row + j), upper);
        store_lanes(rises + j, upper - (lanes){before, upper[0], upper[1], upper[2]});
        before = upper[LANES - 1];
    }
}

LANEWISE void sum_cells_in_lanes(const struct cells *cells, struct evaluation *evaluation)
{
    const struct model *model = &evaluation->model;
    for (size_t j = 0; j < cells->edge_count; j += LANES) {
        lanes cdf = lanes_of(0);
        for (size_t i = 0; i < model->count; i++)
            cdf += model->components[i].weight * load_lanes(evaluation->cdfs[i] + j);
        store_lanes(evaluation->cdf + j, cdf);
    }
    take_rises(cells, evaluation->cdf, 1, evaluation->probabilities);
    lanes sum = lanes_of(0);
    double padding = CONTAMINATION / cells->total;
    for (size_t j = 0; j <= cells->edge_count; j += LANES) {
        /* An empty cell adds nothing to the likelihood, but needs a floor under its information. */
        lanes counts = load_counts(cells, j),
              probability = lanes_at_least(load_lanes(evaluation->probabilities + j), 0),
              padded = probability + padding * lanes_at_least(counts, 1);
        store_lanes(evaluation->probabilities + j, probability);
        store_lanes(evaluation->padded + j, padded);
        sum += counts * lane_log(padded);
    }
    evaluation->log_likelihood = sum_of_lanes(sum);
}

DEFINE_WIDE(sum_cells, sum_cells_in_lanes,
            (const struct cells *cells, struct evaluation *evaluation), (cells, evaluation))

void pdist_evaluate(const struct cells *cells, struct evaluation *evaluation)
{
    const struct model *model = &evaluation->model;
    evaluation->log_likelihood = -INFINITY;
    for (size_t i = 0; i < model->count; i++) {
        const struct component *c = &model->components[i];
        if (!covers_samples(cells, c))
            return;
        c->family->densities(c, cells->edges, cells->edge_count, evaluation->cdfs[i],
                             evaluation->pdfs[i]);
    }
    sum_cells(cells, evaluation);
}

/* The derivatives of the model's CDF at the edges in one shape of a component. The location and the
 * scale move with it, to hold the anchor and the spread. */
LANEWISE void slopes_in_shape(const struct cells *cells, const struct evaluation *evaluation,
                              size_t index, size_t shape, double *slopes)
{
    const struct component *c = &evaluation->model.components[index];
    const double *cdf = evaluation->cdfs[index], *pdf = evaluation->pdfs[index];
    size_t count = cells->edge_count;
    double step[FIRST_SHAPE + MAX_SHAPES] = {0}, unused[CELL_ROOM];
    bool room_above = c->shape.value[shape] * (1 + 2 * SHAPE_STEP) < c->family->most_shape;
    double change = step[FIRST_SHAPE + shape] = room_above ? SHAPE_STEP : -SHAPE_STEP;
    struct component moved = move_component(c, step);
    double factor = c->weight / change;
    if (shape > 0 || !c->family->shape_slopes) {
        c->family->densities(&moved, cells->edges, count, slopes, unused);
        for (size_t j = 0; j < count; j += LANES)
            store_lanes(slopes + j, factor * (load_lanes(slopes + j) - load_lanes(cdf + j)));
        return;
    }
    c->family->shape_slopes(c, cells->edges, count, pdf, slopes);
    double growth = moved.shape.value[0] - c->shape.value[0],
           stretch = 1 / moved.scale - 1 / c->scale,
           shift = (c->location - moved.location) / moved.scale;
    for (size_t j = 0; j < count; j += LANES) {
        lanes density = load_lanes(pdf + j),
              from_location = load_lanes_within(cells->edges, j, count) - c->location;
        store_lanes(slopes + j, factor * (growth * load_lanes(slopes + j) +
                                          density * from_location * stretch + density * shift));
    }
}

/* The derivatives of the cells' probabilities, in a row for each unknown of one component. */
LANEWISE void slopes_of_component(const struct cells *cells, const struct evaluation *evaluation,
                                  size_t index, double slopes[][CELL_ROOM])
{
    const struct component *c = &evaluation->model.components[index];
    const double *cdf = evaluation->cdfs[index];
    size_t unknowns = unknowns_of(&evaluation->model, index);
    double factor = -c->weight / c->scale, anchor = c->location + c->scale * c->shape.anchor;
    for (size_t j = 0; j < cells->edge_count; j += LANES) {
        lanes slope = factor * load_lanes(evaluation->pdfs[index] + j);
        store_lanes(slopes[ANCHOR] + j, slope);
        store_lanes(slopes[SPREAD] + j,
                    slope * (load_lanes_within(cells->edges, j, cells->edge_count) - anchor));
        if (index > 0)
            store_lanes(slopes[unknowns - 1] + j,
                        c->weight * (load_lanes(cdf + j) - load_lanes(evaluation->cdf + j)));
    }
    for (size_t shape = 0; shape < c->family->shape_count; shape++)
        slopes_in_shape(cells, evaluation, index, shape, slopes[FIRST_SHAPE + shape]);
    for (size_t k = 0; k < unknowns; k++)
        take_rises(cells, slopes[k], 0, slopes[k]);
}

LANEWISE void score_in_lanes(const struct cells *cells, const struct evaluation *evaluation,
                             double *gradient, struct matrix *information)
{
    const struct model *model = &evaluation->model;
    double slopes[MAX_UNKNOWNS][CELL_ROOM], inverses[CELL_ROOM], counts[CELL_ROOM],
        weighted[CELL_ROOM];
    size_t size = 0, last = cells->edge_count;
    for (size_t i = 0; i < model->count; size += unknowns_of(model, i++))
        slopes_of_component(cells, evaluation, i, slopes + size);
    for (size_t j = 0; j <= last; j += LANES) {
        store_lanes(inverses + j, 1 / load_lanes(evaluation->padded + j));
        store_lanes(counts + j, load_counts(cells, j));
    }
    information->size = size;
    for (size_t a = 0; a < size; a++) {
        lanes sum = lanes_of(0);
        for (size_t j = 0; j <= last; j += LANES) {
            lanes relative = load_lanes(slopes[a] + j) * load_lanes(inverses + j);
            store_lanes(weighted + j, relative);
            sum += relative * load_lanes(counts + j);
        }
        gradient[a] = sum_of_lanes(sum);
        /* Two entries at a time, whose sums need not wait for each other. */
        for (size_t b = 0; b <= a; b += 2) {
            size_t next = min_size(b + 1, a);
            lanes first = lanes_of(0), second = first;
            for (size_t j = 0; j <= last; j += LANES) {
                first += load_lanes(weighted + j) * load_lanes(slopes[b] + j);
                second += load_lanes(weighted + j) * load_lanes(slopes[next] + j);
            }
            information->at[a][b] = cells->total * sum_of_lanes(first);
            information->at[a][next] = cells->total * sum_of_lanes(second);
        }
    }
}

DEFINE_WIDE(score, score_in_lanes,
            (const struct cells *cells, const struct evaluation *evaluation, double *gradient,
             struct matrix *information),
            (cells, evaluation, gradient, information))

void pdist_score(const struct cells *cells, const struct evaluation *evaluation, double *gradient,
                 struct matrix *information)
{
    score(cells, evaluation, gradient, information);
}
