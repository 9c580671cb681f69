#include "model/replicate.h"

#include <math.h>

#include "model/estimate.h"
#include "sample/moments.h"

void pdist_start_parent(struct parent *parent, const struct component *fitted, struct ticks ticks,
                        const struct sorted *layout)
{
    parent->fitted = *fitted;
    parent->layout = layout;
    parent->ticks = (struct ticks){ticks.size / fitted->scale,
                                   (ticks.origin - fitted->location) / fitted->scale};
    pdist_tabulate_quantiles(fitted, &parent->quantiles);
}

/* The bucket for `x`, of which `next` is the first entry that does not end below it. Empty buckets
 * are not kept, so where there are no samples they are taken to be as wide as their neighbour. */
static struct bucket bucket_for(const struct sorted *layout, size_t next, double x)
{
    double limit = next < layout->length ? layout->buckets[next].low : INFINITY;
    if (x >= limit)
        return layout->buckets[next];
    struct bucket neighbour = layout->buckets[next > 0 ? next - 1 : 0];
    double width = neighbour.high - neighbour.low, from = next > 0 ? neighbour.high : neighbour.low;
    double low = from + width * floor((x - from) / width);
    return isfinite(low) ? (struct bucket){low, lesser(low + width, limit)} : (struct bucket){x, x};
}

static struct sorted put_in_buckets(const struct parent *parent, struct replicate_room *room,
                                    size_t size)
{
    const struct component *fitted = &parent->fitted;
    const struct sorted *layout = parent->layout;
    double *values = room->values;
    struct sorted replicate = {values, room->cumulative, .n = size, .buckets = room->buckets};
    for (size_t i = 0, next = 0; i < size;) {
        double x = fitted->location + fitted->scale * values[i++];
        while (next < layout->length && layout->buckets[next].high < x)
            next++;
        struct bucket bucket = bucket_for(layout, next, x);
        bucket = (struct bucket){(bucket.low - fitted->location) / fitted->scale,
                                 (bucket.high - fitted->location) / fitted->scale};
        while (i < size && values[i] <= bucket.high)
            i++;
        values[replicate.length] = value_of_bucket(bucket);
        replicate.buckets[replicate.length] = bucket;
        replicate.cumulative[replicate.length++] = i;
    }
    return replicate;
}

/* Whether a value shares the tick of the one before is a toss-up, so no branch depends on it. */
static struct sorted put_on_ticks(struct ticks ticks, struct replicate_room *room, size_t size)
{
    double *values = room->values, per_tick = 1 / ticks.size, last = -INFINITY;
    size_t length = 0;
    for (size_t i = 0; i < size; i++) {
        double tick = ticks.origin + ticks.size * rint((values[i] - ticks.origin) * per_tick);
        length += i == 0 || tick > last;
        values[length - 1] = last = tick;
        room->cumulative[length - 1] = i + 1;
    }
    return (struct sorted){values, room->cumulative, length, size, .tick = ticks.size};
}

double pdist_replicate_distance(const struct parent *parent, const double *scores, size_t size,
                                struct replicate_room *room)
{
    pdist_values_of_scores(&parent->quantiles, scores, room->values, size);
    struct sorted replicate = parent->layout           ? put_in_buckets(parent, room, size)
                              : parent->ticks.size > 0 ? put_on_ticks(parent->ticks, room, size)
                                                       : plain_sorted(room->values, size);
    const struct fences none = {-INFINITY, INFINITY};
    struct model model = {{{parent->fitted.family, parent->fitted.shape, 0, 1, 1}}, 1};
    if (parent->fitted.family->has_closed_form && !is_grouped(&replicate)) {
        double excess = pdist_sum_of_ranks(&replicate, 0, size, replicate.values[0]);
        model = pdist_estimate_exponential(&replicate, none, excess / (double)size);
    } else {
        struct cells cells;
        pdist_cut_cells(&replicate, none, COARSE_EDGES, &cells);
        pdist_refine(&cells, &model, STEPS_TO_CONVERGE);
    }
    return pdist_quick_gap(model.components, &replicate, &room->gap);
}
