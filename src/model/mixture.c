#include "model/mixture.h"

#include <math.h>

#include "model/distance.h"
#include "model/estimate.h"
#include "model/likelihood.h"

/* Each way of adding a component is followed this far before the best is chosen. */
enum { STEPS_TO_COMPARE = 10 };

double pdist_bic(const struct cells *cells, const struct model *model, double log_likelihood)
{
    return (double)pdist_parameter_count(model) * log(cells->total) - 2 * log_likelihood;
}

/* Cells from `first` to `last`, with the shares that they hold and that the model gives them. */
struct stretch {
    size_t first, last;
    double seen, expected;
};

/* What giving a stretch its true share would gain in log likelihood, per sample. */
static double likelihood_gain(struct stretch s)
{
    double expected = s.expected + 1e-3 * s.seen;
    return s.seen * log(s.seen / expected) + (1 - s.seen) * log((1 - s.seen) / (1 - expected));
}

static double excess_share(struct stretch s)
{
    return s.seen - s.expected;
}

/* The stretch of closed cells that holds more than the model expects, and most so by `misfit`. */
static struct stretch worst_stretch(const struct cells *cells, const struct evaluation *fit,
                                    double (*misfit)(struct stretch))
{
    struct stretch worst = {1, cells->edge_count - 1, 0, 0};
    double most = 0;
    for (size_t first = 1; first < cells->edge_count; first++) {
        /* The worst stretch cannot start or end with a cell that is short of samples. */
        if (cells->counts[first] <= cells->total * fit->probabilities[first])
            continue;
        for (struct stretch s = {first, first, 0, 0}; s.last < cells->edge_count; s.last++) {
            double seen = cells->counts[s.last] / cells->total;
            s.seen += seen;
            s.expected += fit->probabilities[s.last];
            if (seen > fit->probabilities[s.last] && s.seen > s.expected && misfit(s) > most) {
                most = misfit(s);
                worst = s;
            }
        }
    }
    return worst;
}

/* A component with its middle half between two values, leaning right if their `middle` is low. */
static struct component component_between(double low, double middle, double high)
{
    double lean = (high - middle) / greater(middle - low, 1e-3 * (high - low));
    struct component c = pdist_standard_form(&pdist_exgauss, (double[]){lean > 1.3 ? 6 : 1});
    double low_z = pdist_standard_quantile(&c, -0.67, NAN);
    c.scale = (high - low) / (pdist_standard_quantile(&c, 0.67, NAN) - low_z);
    c.location = low - c.scale * low_z;
    return c;
}

static struct model add_over(const struct cells *cells, struct model model, struct stretch s)
{
    double quartiles[3], passed = 0;
    for (size_t i = 0, cell = s.first; i < 3; i++) {
        double wanted = s.seen * cells->total * (double)(i + 1) / 4;
        for (; cell < s.last && passed + cells->counts[cell] < wanted; cell++)
            passed += cells->counts[cell];
        double part = (wanted - passed) / greater(cells->counts[cell], 1);
        quartiles[i] =
            cells->edges[cell - 1] + part * (cells->edges[cell] - cells->edges[cell - 1]);
    }
    struct component added = component_between(quartiles[0], quartiles[1], quartiles[2]);
    added.weight = clamp(1.5 * excess_share(s), 0.005, 0.5);
    for (size_t i = 0; i < model.count; i++)
        model.components[i].weight *= 1 - added.weight;
    model.components[model.count++] = added;
    return model;
}

static struct model split_heaviest(struct model model)
{
    struct component *heaviest = model.components;
    for (struct component *c = heaviest; c < model.components + model.count; c++)
        heaviest = c->weight > heaviest->weight ? c : heaviest;
    static const double scores[] = {-1.15, -0.67, -0.32, 0.32, 0.67, 1.15}; /* of the eighths */
    double at[COUNT_OF(scores)], weight = heaviest->weight / 2;
    for (size_t i = 0; i < COUNT_OF(scores); i++)
        at[i] = heaviest->location +
                heaviest->scale * pdist_standard_quantile(heaviest, scores[i], NAN);
    struct component *added = &model.components[model.count++];
    *heaviest = component_between(at[0], at[1], at[2]);
    *added = component_between(at[3], at[4], at[5]);
    heaviest->weight = added->weight = weight;
    return model;
}

/* Returns the log likelihood with one more component. */
static double add_component(const struct cells *cells, struct model *mixture)
{
    struct evaluation fit = {.model = pdist_to_cell_units(cells, *mixture)};
    pdist_evaluate(cells, &fit);
    const struct model candidates[] = {
        add_over(cells, fit.model, worst_stretch(cells, &fit, likelihood_gain)),
        add_over(cells, fit.model, worst_stretch(cells, &fit, excess_share)),
        split_heaviest(fit.model),
    };
    double best = -INFINITY;
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        struct model candidate = pdist_from_cell_units(cells, candidates[i]);
        double log_likelihood = pdist_refine(cells, &candidate, STEPS_TO_COMPARE);
        if (log_likelihood > best) {
            best = log_likelihood;
            *mixture = candidate;
        }
    }
    return isfinite(best) ? pdist_refine(cells, mixture, STEPS_TO_CONVERGE) : best;
}

static void order_components(struct model *mixture)
{
    struct component *components = mixture->components;
    for (size_t i = 1; i < mixture->count; i++) {
        struct component moving = components[i];
        size_t at = i;
        for (; at > 0 &&
               pdist_component_median(&components[at - 1]) > pdist_component_median(&moving);
             at--)
            components[at] = components[at - 1];
        components[at] = moving;
    }
}

double pdist_grow_mixture(const struct cells *cells, const struct sorted *sorted,
                          double close_enough, struct model *mixture)
{
    double log_likelihood = pdist_estimate(cells, &pdist_exgauss, mixture);
    if (!isfinite(log_likelihood))
        return INFINITY;
    double bic = pdist_bic(cells, mixture, log_likelihood);
    /* A component brings four unknowns, and the cells must outnumber them. */
    while (mixture->count < MAX_COMPONENTS &&
           pdist_parameter_count(mixture) + 4 < cells->edge_count &&
           pdist_largest_gap(mixture, sorted).size > close_enough) {
        struct model grown = *mixture;
        log_likelihood = add_component(cells, &grown);
        double grown_bic = pdist_bic(cells, &grown, log_likelihood);
        if (!(grown_bic < bic))
            break;
        *mixture = grown;
        bic = grown_bic;
    }
    order_components(mixture);
    return bic;
}
