/* The basic figures in one call. */
#include <math.h>
#include <pdist.h>

#include "sample/moments.h"
#include "sample/series.h"
#include "sample/sort.h"

pdist_status pdist_summarize(const double *values, size_t n, pdist_summary *summary)
{
    bool valid = n > 0;
    for (size_t i = 0; i < n; i++)
        valid &= fabs(values[i]) <= MAX_MAGNITUDE;
    if (!valid)
        return PDIST_BAD_ARGUMENT;
    struct sorted sorted = plain_sorted(pdist_sorted_copy(values, n, 1), n);
    if (!sorted.values)
        return PDIST_NO_MEMORY;
    struct moments moments = pdist_moments(&sorted, 1);
    *summary = (pdist_summary){
        .n = n,
        .min = sorted.values[0],
        .max = sorted.values[n - 1],
        .mean = moments.mean,
        .variance = n > 1 ? moments.variance : 0,
        .p10 = pdist_percentile(&sorted, 10),
        .p50 = pdist_percentile(&sorted, 50),
        .p90 = pdist_percentile(&sorted, 90),
        .p95 = pdist_percentile(&sorted, 95),
        .floor = sorted.values[0],
        .scale = moments.excess,
    };
    pdist_sorted_free(&sorted);
    return PDIST_OK;
}
