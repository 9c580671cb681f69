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

/* ---- The same search in rounds, each of which takes its CDFs in one call ---- */

static size_t middle_of(struct unprobed stretch)
{
    return (stretch.left + stretch.right) / 2;
}

/* Here `left` and `right` count entries from 1, so that 0 and length + 1 are the open ends. */
double pdist_quick_gap(const struct component *component, const struct sorted *sorted,
                       struct gap_room *room)
{
    struct unprobed *open = room->open, *halves = room->halves;
    double per_sample = 1 / (double)sorted->n, largest = 0;
    size_t second = is_grouped(sorted), count = 1;
    open[0] = (struct unprobed){0, sorted->length + 1, 0, 1};
    while (count > 0) {
        for (size_t i = 0; i < count; i++) {
            struct bucket extent = extent_of(sorted, middle_of(open[i]) - 1);
            room->points[i] = extent.low;
            room->points[i + second * count] = extent.high;
        }
        component->family->densities(component, room->points, count << second, room->cdf,
                                     room->pdf);
        for (size_t i = 0; i < count; i++) {
            size_t middle = middle_of(open[i]);
            double lower = room->cdf[i], upper = room->cdf[i + second * count];
            largest = greater(
                largest, greater(lower - (double)samples_before(sorted, middle - 1) * per_sample,
                                 (double)samples_before(sorted, middle) * per_sample - upper));
            halves[2 * i] = (struct unprobed){open[i].left, middle, open[i].from, lower};
            halves[2 * i + 1] = (struct unprobed){middle, open[i].right, upper, open[i].to};
        }
        size_t kept = 0;
        for (const struct unprobed *s = halves; s < halves + 2 * count; s++) {
            double bound =
                greater(s->to - (double)samples_before(sorted, s->left) * per_sample,
                        (double)samples_before(sorted, s->right - 1) * per_sample - s->from);
            open[kept] = *s;
            kept += (size_t)(s->right - s->left > 1) & (size_t)(bound > largest);
        }
        count = kept;
    }
    return largest;
}
