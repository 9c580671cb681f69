/* The length of a vector of three normals: F(z) = erf(z / sqrt 2) - 2 z phi(z). */
#include <math.h>

#include "model/family_lanes.h"

/* Near zero the difference cancels, and its series takes over. Here the first term left out, z^4 /
 * 35, is 3e-10 of the sum. */
static const double SERIES_BELOW = 0.01;

static struct density density(const struct shape *shape, double z)
{
    (void)shape;
    double term = 2 * z * pdist_normal_pdf(z);
    double cdf = z < SERIES_BELOW ? term * z * z / 3 * (1 + z * z / 5) : erf(z * M_SQRT1_2) - term;
    return (struct density){cdf, z * term};
}

/* S(z) = erfc(z / sqrt 2) + 2 z phi(z) */
static double survival(const struct shape *shape, double z)
{
    (void)shape;
    return erfc(z * M_SQRT1_2) + 2 * z * pdist_normal_pdf(z);
}

LANEWISE struct lane_density density_in_lanes(const struct shape *shape, lanes z)
{
    (void)shape;
    struct lane_density at = lane_normal(z);
    lanes term = 2 * z * at.pdf;
    return (struct lane_density){2 * at.cdf - 1 - term, z * term};
}

DEFINE_DENSITIES(density_in_lanes, ABOVE_ZERO)

const struct family pdist_maxwell = {
    .name = "maxwell",
    .location_key = "shift",
    .scale_key = "scale",
    .support = ABOVE_ZERO,
    .density = density,
    .densities = densities,
    .survival = survival,
};
