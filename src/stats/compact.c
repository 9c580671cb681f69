#include "stats/compact.h"

#include <math.h>

/* Choices: an error under a tenth of the scale misleads nobody, and at three standard errors the
 * five checks together seldom fail true exponential noise. */
static const double TOLERATED_ERROR = 0.1, CHANCE_SCORE = 3;

/* In units of mean - min, exponential noise has its quantile at -log(1 - p). */
static double quantile_error(double above_min, double percent)
{
    return fabs(above_min + log1p(-percent / 100));
}

/* Two numbers are enough where the standard quantiles and the sd are what they imply, within a
 * tenth of the scale and three standard errors. For exponential noise with its scale estimated,
 * n * variance is p / (1 - p) - log(1 - p)^2 for a quantile's error, and 1 for sd / scale. */
static bool is_adequate(const struct sorted *sorted, double excess, double sd_ratio)
{
    static const double percents[] = {10, 50, 90, 95};
    double chance = CHANCE_SCORE / sqrt((double)sorted->n);
    for (size_t i = 0; i < COUNT_OF(percents); i++) {
        double p = percents[i] / 100, spread = sqrt(p / (1 - p) - square(log1p(-p)));
        double above_min = (pdist_percentile(sorted, percents[i]) - least_of(sorted)) / excess;
        if (quantile_error(above_min, percents[i]) > TOLERATED_ERROR + chance * spread)
            return false;
    }
    return fabs(sd_ratio - 1) <= TOLERATED_ERROR + chance;
}

struct compact pdist_judge_compact(const struct sorted *sorted, const struct moments *moments,
                                   const struct percentiles *reported, const double *quantiles)
{
    bool enough = sorted->n >= FEWEST_FOR_COMPACT;
    if (!(moments->excess > 0))
        return (struct compact){NAN, NAN, enough};
    struct compact compact = {.sd_ratio = moments->sd / moments->excess};
    for (size_t i = 0; i < reported->count && reported->at[i] < 100; i++) {
        double above_min = (quantiles[i] - least_of(sorted)) / moments->excess;
        compact.quantile_error =
            greater(compact.quantile_error, quantile_error(above_min, reported->at[i]));
    }
    compact.adequate = enough && is_adequate(sorted, moments->excess, compact.sd_ratio);
    return compact;
}
