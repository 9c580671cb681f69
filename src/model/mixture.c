#include "model/mixture.h"

#include <math.h>

#include "model/distance.h"
#include "model/estimate.h"
#include "model/likelihood.h"

/* Each way of adding a component is followed this far before the best is chosen. A choice, to spend
 * most of the work on the winner. */
enum { STEPS_TO_COMPARE = 10 };
enum { UNKNOWNS_A_COMPONENT = 4 }; /* mu, sigma, tau and a weight */

/* The normal scores of 5/8, 6/8 and 7/8. */
static const double FIFTH_OCTILE = 0.32, UPPER_QUARTILE = 0.67, SEVENTH_OCTILE = 1.15;

/* These are choices of a new component's starting values, which the estimator then refines. It
 * starts with a long tail if the third quarter of its samples is SKEWED times as wide as the
 * second. */
static const double SKEWED = 1.3, SKEWED_SHAPE = 6, SYMMETRIC_SHAPE = 1;
static const double NARROWEST_QUARTER = 1e-3; /* of the middle half, so that ties give a ratio */
/* It takes more than the excess, since the others had stretched to cover some of its samples. */
static const double WEIGHT_OVER_EXCESS = 1.5, LEAST_NEW_WEIGHT = 0.005, MOST_NEW_WEIGHT = 0.5;

double pdist_bic(const struct cells *cells, const struct model *model, double log_likelihood)
{
    return (double)pdist_parameter_count(model) * log(cells->total) - 2 * log_likelihood;
}

/* Cells from `first` to `last`, with the shares that they hold and that the model gives them. */
struct stretch {
    size_t first, last;
    double seen, expected;
};

/* What giving a stretch its true share would gain in log likelihood, per sample; or 0 where that
 * cannot exceed `to_beat`. As a share rises from e to s, the gain is at most (s - e)^2 / 2 over the
 * least of p (1 - p) on the way, which saves most of the logarithms. */
static double likelihood_gain(struct stretch s, double to_beat)
{
    double expected = s.expected + CONTAMINATION * s.seen;
    if (square(s.seen - expected) <
        2 * to_beat * lesser(expected * (1 - expected), s.seen * (1 - s.seen)))
        return 0;
    return s.seen * log(s.seen / expected) + (1 - s.seen) * log((1 - s.seen) / (1 - expected));
}

static double excess_share(struct stretch s, double to_beat)
{
    (void)to_beat;
    return s.seen - s.expected;
}

/* The stretch of closed cells that holds more than the model expects, and most so by `misfit`. */
static struct stretch worst_stretch(const struct cells *cells, const struct evaluation *fit,
                                    double (*misfit)(struct stretch, double to_beat))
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
            double size =
                seen > fit->probabilities[s.last] && s.seen > s.expected ? misfit(s, most) : 0;
            if (size > most) {
                most = size;
                worst = s;
            }
        }
    }
    return worst;
}

/* A component with its middle half between two values, skewed right if their `middle` is low. */
static struct component component_between(double low, double middle, double high)
{
    double skew = (high - middle) / greater(middle - low, NARROWEST_QUARTER * (high - low));
    struct component c = pdist_standard_form(
        &pdist_exgauss, (double[]){skew > SKEWED ? SKEWED_SHAPE : SYMMETRIC_SHAPE});
    double low_z = pdist_standard_quantile(&c, -UPPER_QUARTILE, NAN);
    c.scale = (high - low) / (pdist_standard_quantile(&c, UPPER_QUARTILE, NAN) - low_z);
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
    added.weight =
        clamp(WEIGHT_OVER_EXCESS * (s.seen - s.expected), LEAST_NEW_WEIGHT, MOST_NEW_WEIGHT);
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
    const double scores[] = {-SEVENTH_OCTILE, -UPPER_QUARTILE, -FIFTH_OCTILE,
                             FIFTH_OCTILE,    UPPER_QUARTILE,  SEVENTH_OCTILE};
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

enum { WAYS_TO_ADD = 3 };

/* Starting values with one more component, in the cells' units. */
static void propose_additions(const struct cells *cells, const struct model *mixture,
                              struct model candidates[WAYS_TO_ADD])
{
    struct evaluation fit = {.model = pdist_to_cell_units(cells, *mixture)};
    pdist_evaluate(cells, &fit);
    candidates[0] = add_over(cells, fit.model, worst_stretch(cells, &fit, likelihood_gain));
    candidates[1] = add_over(cells, fit.model, worst_stretch(cells, &fit, excess_share));
    candidates[2] = split_heaviest(fit.model);
}

/* Returns the log likelihood with one more component. */
static double add_component(const struct cells *cells, struct model *mixture)
{
    struct model candidates[WAYS_TO_ADD];
    propose_additions(cells, mixture, candidates);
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

/* For another component. The cells must outnumber the unknowns. */
static bool has_room(const struct cells *cells, const struct model *mixture)
{
    return mixture->count < MAX_COMPONENTS &&
           pdist_parameter_count(mixture) + UNKNOWNS_A_COMPONENT < cells->edge_count;
}

double pdist_grow_mixture(const struct cells *cells, const struct sorted *sorted,
                          double close_enough, struct model *mixture)
{
    double log_likelihood = pdist_estimate(cells, &pdist_exgauss, mixture);
    if (!isfinite(log_likelihood))
        return INFINITY;
    double bic = pdist_bic(cells, mixture, log_likelihood);
    while (has_room(cells, mixture) && pdist_largest_gap(mixture, sorted).size > close_enough) {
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

/* ---- A second search, for a mixture that is still too far ---- */

/* A choice, which bounds the work. Most searches end in the first round. */
enum { MOST_ROUNDS = 3 };
/* The median of Kolmogorov's distribution: the true model is this far over sqrt(n) half the time.
 */
static const double DISTANCE_BY_CHANCE = 0.83;

struct attempt {
    struct model model;
    double bic, distance;
};

struct search {
    const struct cells *cells;
    const struct sorted *sorted;
    double close_enough, bic_to_beat;
    struct attempt best;
};

/* Of two that are close enough, the likelier is better; otherwise the closer. */
static void attempt(struct search *search, struct model model)
{
    double log_likelihood = pdist_refine(search->cells, &model, STEPS_TO_CONVERGE);
    double bic = pdist_bic(search->cells, &model, log_likelihood);
    if (!(bic < search->bic_to_beat))
        return;
    double distance = pdist_largest_gap(&model, search->sorted).size;
    if (greater(distance, search->best.distance) <= search->close_enough
            ? bic < search->best.bic
            : distance < search->best.distance)
        search->best = (struct attempt){model, bic, distance};
}

static void attempt_additions(struct search *search, const struct model *mixture)
{
    struct model candidates[WAYS_TO_ADD];
    propose_additions(search->cells, mixture, candidates);
    for (size_t i = 0; i < WAYS_TO_ADD; i++)
        attempt(search, pdist_from_cell_units(search->cells, candidates[i]));
}

static struct model without_component(struct model mixture, size_t index)
{
    mixture.components[index] = mixture.components[--mixture.count];
    double total = 0;
    for (size_t i = 0; i < mixture.count; i++)
        total += mixture.components[i].weight;
    for (size_t i = 0; i < mixture.count; i++)
        mixture.components[i].weight /= total;
    return mixture;
}

double pdist_rearrange_mixture(const struct cells *cells, const struct sorted *sorted,
                               double close_enough, double bic, double bic_to_beat,
                               struct model *mixture)
{
    struct search search = {cells,
                            sorted,
                            greater(close_enough, DISTANCE_BY_CHANCE / sqrt(cells->total)),
                            bic_to_beat,
                            {*mixture, bic, pdist_largest_gap(mixture, sorted).size}};
    for (int round = 0; round < MOST_ROUNDS && search.best.distance > search.close_enough;
         round++) {
        struct attempt start = search.best;
        if (has_room(cells, &start.model))
            attempt_additions(&search, &start.model);
        for (size_t i = 0; i < start.model.count; i++) {
            struct model rest = without_component(start.model, i);
            if (isfinite(pdist_refine(cells, &rest, STEPS_TO_COMPARE)))
                attempt_additions(&search, &rest);
        }
        if (!(search.best.distance < start.distance))
            break;
    }
    /* Likelihood is given up only for a mixture that does come close enough. */
    if (search.best.distance > search.close_enough && search.best.bic > bic)
        return bic;
    *mixture = search.best.model;
    order_components(mixture);
    return search.best.bic;
}
