/* Both CDFs rise, so their values at the two ends of a stretch of samples bound every gap within
 * it. Only stretches that could beat the largest gap so far are halved: about sqrt(n)
 * evaluations. */
#include "model/distance.h"

/* The first probes are a choice, and change only the speed. Each of up to 64 halvings adds one. */
enum { FIRST_STRETCHES = 16, MOST_PENDING = FIRST_STRETCHES + 64 };

struct search {
    const struct model *model;
    const struct sorted *sorted;
    double per_sample;
    struct gap largest;
};

/* The model's CDF at the lower and the upper boundary of an entry's tick or bucket. */
struct probe {
    size_t entry;
    double lower, upper;
};

static double share_before(const struct search *search, size_t entry)
{
    return (double)samples_before(search->sorted, entry) * search->per_sample;
}

static struct probe probe(struct search *search, size_t entry)
{
    struct bucket extent = extent_of(search->sorted, entry);
    double lower = isinf(extent.low) ? 0 : pdist_cdf(search->model, extent.low);
    double upper = isinf(extent.high)         ? 1
                   : extent.high > extent.low ? pdist_cdf(search->model, extent.high)
                                              : lower;
    double over = lower - share_before(search, entry),
           under = share_before(search, entry + 1) - upper;
    if (greater(over, under) > search->largest.size) {
        double edge = over > under ? extent.low : extent.high;
        search->largest = (struct gap){
            greater(over, under),
            search->sorted->buckets && isfinite(edge) ? edge : search->sorted->values[entry]};
    }
    return (struct probe){entry, lower, upper};
}

/* No entry strictly between two probes has a larger gap than this. */
static double bound_between(const struct search *search, struct probe left, struct probe right)
{
    if (right.entry - left.entry < 2)
        return 0;
    return greater(right.lower - share_before(search, left.entry + 1),
                   share_before(search, right.entry) - left.upper);
}

struct gap pdist_largest_gap(const struct model *model, const struct sorted *sorted)
{
    struct search search = {model, sorted, 1 / (double)sorted->n, {0, sorted->values[0]}};
    /* Probes in descending order: the top two bound the stretch that is next. */
    struct probe pending[MOST_PENDING];
    size_t count = 0, stretches = min_size(FIRST_STRETCHES, sorted->length);
    for (size_t i = stretches + 1; i-- > 0;)
        pending[count++] = probe(&search, (sorted->length - 1) * i / max_size(stretches, 1));
    while (count > 1) {
        struct probe left = pending[count - 1], right = pending[count - 2];
        if (bound_between(&search, left, right) > search.largest.size) {
            pending[count - 1] = probe(&search, left.entry + (right.entry - left.entry) / 2);
            pending[count++] = left;
        } else {
            count--;
        }
    }
    return search.largest;
}
