#include "model/model.h"

#include <math.h>

struct component pdist_standard_form(const struct family *family, const double *shapes)
{
    struct component component = {family, {.spread = 1}, 0, 1, 1};
    for (size_t i = 0; i < family->shape_count; i++)
        component.shape.value[i] = clamp(shapes[i], family->least_shape, family->most_shape);
    if (family->prepare)
        family->prepare(&component.shape);
    return component;
}

/* Quantiles are sought in a variable t that covers the support once as it covers the line. */
static double point_of(enum support support, double t)
{
    return support == WHOLE_LINE ? sinh(t) : support == ABOVE_ZERO ? exp(t) : 1 / (1 + exp(-t));
}

static double variable_of(enum support support, double z)
{
    return support == WHOLE_LINE ? asinh(z) : support == ABOVE_ZERO ? log(z) : log(z / (1 - z));
}

static double point_slope(enum support support, double z)
{
    return support == WHOLE_LINE ? sqrt(1 + z * z) : support == ABOVE_ZERO ? z : z * (1 - z);
}

/* The bracket of t. Its points are still doubles above 0, and their squares finite; at 37, a share
 * has rounded to 1. */
static const double LEAST_T = -700, MOST_T = 300, MOST_T_OF_SHARE = 37;
/* A last Newton step squares the error of the score, which leaves about that of the bracket. */
static const double SCORE_TOLERANCE = 1e-7, NARROWEST_BRACKET = 1e-14;
enum { MOST_QUANTILE_STEPS = 200 }; /* bisection alone needs 57 */

/* Newton's method on the normal score of the CDF, which is nearly linear in t. It bisects instead
 * whenever a step would leave the bracket. */
double pdist_standard_quantile(const struct component *component, double score, double guess)
{
    enum support support = component->family->support;
    double low = LEAST_T, high = support == ZERO_TO_ONE ? MOST_T_OF_SHARE : MOST_T;
    double t = variable_of(support, guess);
    if (!isfinite(t))
        t = variable_of(support, component->shape.anchor + component->shape.spread);
    for (int step = 0; step < MOST_QUANTILE_STEPS; step++) {
        double z = point_of(support, t);
        struct density at = standard_density(component, z);
        double found = pdist_normal_quantile(at.cdf);
        *(found < score ? &low : &high) = t;
        double move =
            (score - found) * pdist_normal_pdf(found) / (at.pdf * point_slope(support, z));
        if (fabs(found - score) < SCORE_TOLERANCE)
            return point_of(support, isfinite(move) ? t + move : t);
        t = t + move > low && t + move < high ? t + move : (low + high) / 2;
        if (high - low < NARROWEST_BRACKET)
            break;
    }
    return point_of(support, t);
}

double pdist_cdf(const struct model *model, double x)
{
    double cdf = 0;
    for (const struct component *c = model->components; c < model->components + model->count; c++)
        cdf += c->weight * standard_density(c, (x - c->location) / c->scale).cdf;
    return lesser(cdf, 1);
}

static double standard_survival(const struct component *component, double z)
{
    enum support support = component->family->support;
    if (support != WHOLE_LINE && z <= 0)
        return 1;
    if (support == ZERO_TO_ONE && z >= 1)
        return 0;
    return component->family->survival(&component->shape, clamp(z, -LARGEST_Z, LARGEST_Z));
}

double pdist_survival(const struct model *model, double x)
{
    double survival = 0;
    for (const struct component *c = model->components; c < model->components + model->count; c++)
        survival += c->weight * standard_survival(c, (x - c->location) / c->scale);
    return lesser(survival, 1);
}

/* A mixture's quantile lies between those of its components. */
double pdist_quantile(const struct model *model, double share)
{
    double score = pdist_normal_quantile(share), low = INFINITY, high = -INFINITY;
    for (const struct component *c = model->components; c < model->components + model->count; c++) {
        double x = c->location + c->scale * pdist_standard_quantile(c, score, NAN);
        low = lesser(low, x);
        high = greater(high, x);
    }
    for (double middle; (middle = low + (high - low) / 2) > low && middle < high;)
        *(pdist_cdf(model, middle) < share ? &low : &high) = middle;
    return high;
}

double pdist_component_median(const struct component *component)
{
    return component->location + component->scale * pdist_standard_quantile(component, 0, NAN);
}

size_t pdist_parameter_count(const struct model *model)
{
    size_t count = model->count - 1;
    for (size_t i = 0; i < model->count; i++)
        count += 2 + model->components[i].family->shape_count;
    return count;
}

/* Shapes come first, as in SciPy; but one that is a length follows the other two lengths. */
static size_t location_index(const struct family *family)
{
    return family->shape_is_length ? 0 : family->shape_count;
}

static size_t shape_index(const struct family *family, size_t shape)
{
    return family->shape_is_length ? 2 + shape : shape;
}

struct parameters pdist_parameters_of(const struct component *component)
{
    const struct family *family = component->family;
    struct parameters parameters = {.count = 2 + family->shape_count};
    size_t at = location_index(family);
    parameters.keys[at] = family->location_key;
    parameters.values[at] = component->location;
    parameters.keys[at + 1] = family->scale_key;
    parameters.values[at + 1] = component->scale;
    for (size_t i = 0; i < family->shape_count; i++) {
        parameters.keys[shape_index(family, i)] = family->shape_keys[i];
        parameters.values[shape_index(family, i)] =
            component->shape.value[i] * (family->shape_is_length ? component->scale : 1);
    }
    return parameters;
}

struct component pdist_component_from(const struct family *family, const double *values)
{
    double scale = values[location_index(family) + 1], shapes[MAX_SHAPES] = {0};
    for (size_t i = 0; i < family->shape_count; i++)
        shapes[i] = values[shape_index(family, i)] / (family->shape_is_length ? scale : 1);
    struct component component = pdist_standard_form(family, shapes);
    component.location = values[location_index(family)];
    component.scale = scale;
    return component;
}

/* A shape within this factor of a bound is at it. A choice, because a fit may stop just short. */
static const double NEAR_BOUND = 1.001;

const char *pdist_boundary_form(const struct component *component)
{
    const struct family *family = component->family;
    for (size_t i = 0; i < family->shape_count; i++) {
        if (component->shape.value[i] <= family->least_shape * NEAR_BOUND)
            return family->at_least_shape;
        if (component->shape.value[i] >= family->most_shape / NEAR_BOUND)
            return family->at_most_shape;
    }
    return NULL;
}
