/* The sum of many small causes: F(z) = Phi(z). */
#include "model/family_lanes.h"

static struct density density(const struct shape *shape, double z)
{
    (void)shape;
    return (struct density){pdist_normal_cdf(z), pdist_normal_pdf(z)};
}

static double survival(const struct shape *shape, double z)
{
    (void)shape;
    return pdist_normal_cdf(-z);
}

LANEWISE struct lane_density density_in_lanes(const struct shape *shape, lanes z)
{
    (void)shape;
    return lane_normal(z);
}

DEFINE_DENSITIES(density_in_lanes, WHOLE_LINE)

const struct family pdist_normal = {
    .name = "normal",
    .location_key = "mu",
    .scale_key = "sigma",
    .support = WHOLE_LINE,
    .density = density,
    .densities = densities,
    .survival = survival,
};
