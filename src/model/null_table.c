#include "model/null_table.h"

#include <math.h>

/* Each runs from the family's least shape to its most. */
static const double *shape_nodes(const struct family *family)
{
    static const double exgauss[NULL_SHAPE_COUNT] = {0.05, 0.3, 0.6, 1,   1.7,  3,  6,
                                                     12,   25,  60,  200, 1000, 1e4},
                        lognormal[NULL_SHAPE_COUNT] = {0.02, 0.04, 0.08, 0.15, 0.3, 0.5, 0.8,
                                                       1.2,  1.7,  2.4,  3.2,  4,   5},
                        weibull[NULL_SHAPE_COUNT] = {0.2, 0.26, 0.35, 0.5, 0.7, 1,  1.4,
                                                     2,   3,    5,    10,  30,  100},
                        gamma_or_beta[NULL_SHAPE_COUNT] = {0.2, 0.26, 0.35, 0.5, 0.7, 1,  1.5,
                                                           2.3, 4,    8,    20,  80,  500};
    return family == &pdist_exgauss     ? exgauss
           : family == &pdist_lognormal ? lognormal
           : family == &pdist_weibull   ? weibull
                                        : gamma_or_beta;
}

size_t pdist_null_form_count(const struct family *family)
{
    size_t count = 1;
    for (size_t i = 0; i < family->shape_count; i++)
        count *= NULL_SHAPE_COUNT;
    return count;
}

struct component pdist_null_form(const struct family *family, size_t index)
{
    const double *nodes = shape_nodes(family);
    return pdist_standard_form(
        family, (double[]){nodes[index % NULL_SHAPE_COUNT], nodes[index / NULL_SHAPE_COUNT]});
}

/* The distribution changes too fast to interpolate at a spike, where refits run into the least
 * shape, and for a beta with a steep rise at both ends. */
static const double SPIKE_SHAPE = 0.26, STEEP_SHAPE = 0.7;

bool pdist_null_is_tabulated(const struct component *fitted, double n)
{
    const struct family *family = fitted->family;
    const double *shapes = fitted->shape.value;
    if (n < NULL_SIZES[0])
        return false;
    if (family == &pdist_beta)
        return lesser(shapes[0], shapes[1]) >= SPIKE_SHAPE &&
               greater(shapes[0], shapes[1]) >= STEEP_SHAPE;
    return (family != &pdist_gamma && family != &pdist_weibull) || shapes[0] >= SPIKE_SHAPE;
}

/* A place along one direction of the grid. */
struct place {
    size_t node, rows_a_node;
    double onward; /* the share of the way to the next node, on a log scale */
};

static struct place place_among(const double *nodes, size_t count, size_t rows_a_node, double x)
{
    size_t node = 0;
    while (node + 2 < count && nodes[node + 1] <= x)
        node++;
    return (struct place){node, rows_a_node,
                          clamp(log(x / nodes[node]) / log(nodes[node + 1] / nodes[node]), 0, 1)};
}

struct null_quantiles pdist_null_quantiles(const struct component *fitted, double n)
{
    const struct family *family = fitted->family;
    size_t first_row = 0, directions = 1 + family->shape_count;
    for (size_t i = 0; i < FAMILY_COUNT && pdist_families[i] != family; i++)
        first_row += pdist_null_form_count(pdist_families[i]) * NULL_SIZE_COUNT;
    struct place places[1 + MAX_SHAPES] = {place_among(NULL_SIZES, NULL_SIZE_COUNT, 1, n)};
    for (size_t i = 1, rows = NULL_SIZE_COUNT; i < directions; i++, rows *= NULL_SHAPE_COUNT)
        places[i] =
            place_among(shape_nodes(family), NULL_SHAPE_COUNT, rows, fitted->shape.value[i - 1]);

    struct null_quantiles null = {{0}};
    for (size_t corner = 0; corner < (size_t)1 << directions; corner++) {
        size_t row = first_row;
        double weight = 1;
        for (size_t i = 0; i < directions; i++) {
            size_t next = corner >> i & 1;
            row += (places[i].node + next) * places[i].rows_a_node;
            weight *= next ? places[i].onward : 1 - places[i].onward;
        }
        for (size_t k = 0; k < NULL_LEVEL_COUNT; k++)
            null.distances[k] += weight * pdist_null_rows[row][k];
    }
    for (size_t k = 0; k < NULL_LEVEL_COUNT; k++)
        null.distances[k] = null.distances[k] / NULL_UNITS / sqrt(n) - BOLSHEV_BIAS / n;
    return null;
}

/* Between levels, the normal score of p is nearly linear in the distance. */
double pdist_null_p(const struct null_quantiles *null, double distance)
{
    const double *at = null->distances;
    if (distance < at[0])
        return 1 - (1 - NULL_LEVELS[0]) * distance / at[0];
    for (size_t k = 1; k < NULL_LEVEL_COUNT; k++) {
        if (distance >= at[k])
            continue;
        double onward = (distance - at[k - 1]) / (at[k] - at[k - 1]);
        return pdist_normal_cdf((1 - onward) * pdist_normal_quantile(NULL_LEVELS[k - 1]) +
                                onward * pdist_normal_quantile(NULL_LEVELS[k]));
    }
    return NULL_LEVELS[NULL_LEVEL_COUNT - 1];
}
