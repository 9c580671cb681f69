/* A floor plus memoryless waiting: F(z) = 1 - exp(-z). */
#include <math.h>

#include "model/family_lanes.h"

static struct density density(const struct shape *shape, double z)
{
    (void)shape;
    double cdf = -expm1(-z);
    return (struct density){cdf, 1 - cdf};
}

static double survival(const struct shape *shape, double z)
{
    (void)shape;
    return exp(-z);
}

LANEWISE struct lane_density density_in_lanes(const struct shape *shape, lanes z)
{
    (void)shape;
    lanes above = lane_exp(-z);
    return (struct lane_density){1 - above, above};
}

DEFINE_DENSITIES(density_in_lanes, ABOVE_ZERO)

const struct family pdist_exponential = {
    .name = "exponential",
    .location_key = "shift",
    .scale_key = "scale",
    .has_closed_form = true,
    .support = ABOVE_ZERO,
    .density = density,
    .densities = densities,
    .survival = survival,
};
