/* A distribution with its parameters: one family's, or a weighted sum of several. */
#ifndef PDIST_MODEL_MODEL_H
#define PDIST_MODEL_MODEL_H

#include "model/family.h"

enum { MAX_COMPONENTS = 5 };

struct component {
    const struct family *family;
    struct shape shape;
    double location, scale, weight;
};

struct model {
    struct component components[MAX_COMPONENTS];
    size_t count;
};

/* A family's standard form, of weight 1. `shapes` are brought within the family's bounds. */
struct component pdist_standard_form(const struct family *family, const double *shapes);

/* A family may square z, so z is held to where that cannot overflow. */
static const double LARGEST_Z = 1e150;

/* At any z, within the support or not. */
static inline struct density standard_density(const struct component *component, double z)
{
    enum support support = component->family->support;
    if (support != WHOLE_LINE && z <= 0)
        return (struct density){0, 0};
    if (support == ZERO_TO_ONE && z >= 1)
        return (struct density){1, 0};
    return component->family->density(&component->shape, clamp(z, -LARGEST_Z, LARGEST_Z));
}

/* The z at which the standard form's CDF is Phi(score). `guess` is a nearby z, or NaN. */
double pdist_standard_quantile(const struct component *component, double score, double guess);

double pdist_cdf(const struct model *model, double x);
/* The share above x: 1 - pdist_cdf, but accurate in relative terms down to about 1e-300. */
double pdist_survival(const struct model *model, double x);
double pdist_quantile(const struct model *model, double share); /* 0 < share < 1 */

double pdist_component_median(const struct component *component);

/* How many parameters were free. */
size_t pdist_parameter_count(const struct model *model);

/* A component's parameters as results name them, in their order there. */
struct parameters {
    const char *keys[MAX_PARAMETERS];
    double values[MAX_PARAMETERS];
    size_t count;
};

struct parameters pdist_parameters_of(const struct component *component);
/* The inverse: `values` are in the order of the keys. */
struct component pdist_component_from(const struct family *family, const double *values);

/* What a component has become if a shape is at one of its bounds, such as "a normal"; or NULL. */
const char *pdist_boundary_form(const struct component *component);

#endif
