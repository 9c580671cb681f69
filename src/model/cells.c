/* On ticks or buckets, edges are their boundaries and cells hold their counts. Otherwise edges are
 * order statistics, and a cell counts the gaps between samples that it spans, n + 1 in all: the
 * likelihood is then a product of spacings (Cheng and Amin 1983), which estimates a shift without
 * bias where the ordinary likelihood is unbounded. */
#include "model/cells.h"

#include <math.h>

/* Boundaries within this share of half a tick differ only by rounding. A choice: far above
 * rounding, and far below a tick. */
static const double SAME_BOUNDARY = 1e-3;
/* In the cells' units. The derivatives multiply two edges, which must not overflow. */
static const double FARTHEST_EDGE = 1e100;

/* The rank of the `index`-th of `edges` cuts, spaced by a smooth step. */
static uint64_t rank_of_cut(uint64_t n, size_t index, size_t edges)
{
    double t = (double)index / (double)(edges - 1), size = lesser((double)n, REFERENCE_SIZE);
    double place = round(1 + (size - 1) * t * t * (3 - 2 * t));
    return (uint64_t)round(place * ((double)n + 1) / (size + 1)) - 1;
}

/* Until the end, `counts` holds the count below each edge. */
static void add_edge(struct cells *cells, double edge, uint64_t below)
{
    if (cells->edge_count > 0 && edge <= cells->edges[cells->edge_count - 1])
        return;
    cells->edges[cells->edge_count] = edge;
    cells->counts[cells->edge_count++] = (double)below;
}

static void add_edges(const struct sorted *sorted, size_t edges, struct cells *cells)
{
    double half_tick = sorted->tick / 2;
    for (size_t i = 0; i < edges; i++) {
        size_t entry = pdist_entry_of_rank(sorted, rank_of_cut(sorted->n, i, edges));
        double value = sorted->values[entry];
        /* Each cut takes its tick's outer boundary, and the two middle ones both. A neighbour's
         * boundary is the same one, to within rounding. */
        bool lower = half_tick > 0 && i <= edges / 2, upper = half_tick == 0 || i + 1 >= edges / 2;
        if (lower && (i == 0 || value - sorted->tick > cells->edges[cells->edge_count - 1] -
                                                           SAME_BOUNDARY * half_tick))
            add_edge(cells, value - half_tick, samples_before(sorted, entry));
        if (upper)
            add_edge(cells, value + half_tick,
                     samples_before(sorted, pdist_next_distinct(sorted, entry)));
    }
}

/* As for ticks; but an open bucket has only its inner edge, and the outermost cell is open too. */
static void add_bucket_edges(const struct sorted *sorted, size_t edges, struct cells *cells)
{
    for (size_t i = 0; i < edges; i++) {
        size_t entry = pdist_entry_of_rank(sorted, rank_of_cut(sorted->n, i, edges));
        struct bucket bucket = sorted->buckets[entry];
        if (isfinite(bucket.low) && (i <= edges / 2 || isinf(bucket.high)))
            add_edge(cells, bucket.low, samples_before(sorted, entry));
        if (isfinite(bucket.high) && (i + 1 >= edges / 2 || isinf(bucket.low)))
            add_edge(cells, bucket.high, samples_before(sorted, entry + 1));
    }
}

static void find_inner_edges(struct fences fences, struct cells *cells)
{
    size_t low = 0, high = cells->edge_count - 1;
    while (low < high && (cells->counts[low] == 0 || cells->edges[low] < fences.low))
        low++;
    while (high > low && (cells->counts[high] == cells->total || cells->edges[high] > fences.high))
        high--;
    cells->lowest = low;
    cells->highest = high;
}

size_t pdist_cut_cells(const struct sorted *sorted, struct fences fences, size_t edges,
                       struct cells *cells)
{
    cells->edge_count = 0;
    cells->total = (double)sorted->n + (is_grouped(sorted) ? 0 : 1);
    (sorted->buckets ? add_bucket_edges : add_edges)(sorted, edges, cells);
    find_inner_edges(fences, cells);

    cells->origin = cells->edges[cells->lowest];
    cells->unit = cells->edges[(cells->lowest + 2 * cells->highest + 2) / 3] - cells->origin;
    if (!(cells->unit > 0))
        cells->unit = sorted->tick > 0 ? sorted->tick : 1;
    for (size_t i = 0; i < cells->edge_count; i++)
        cells->edges[i] =
            clamp((cells->edges[i] - cells->origin) / cells->unit, -FARTHEST_EDGE, FARTHEST_EDGE);

    size_t filled = 0;
    cells->counts[cells->edge_count] = cells->total;
    for (size_t i = cells->edge_count + 1; i-- > 0;) {
        cells->counts[i] -= i > 0 ? cells->counts[i - 1] : 0;
        filled += cells->counts[i] > 0;
    }
    return filled;
}

void pdist_discount_cells(struct cells *cells, double share)
{
    cells->total *= share;
    for (size_t i = 0; i <= cells->edge_count; i++)
        cells->counts[i] *= share;
}

struct model pdist_to_cell_units(const struct cells *cells, struct model model)
{
    for (struct component *c = model.components; c < model.components + model.count; c++) {
        c->location = (c->location - cells->origin) / cells->unit;
        c->scale /= cells->unit;
    }
    return model;
}

struct model pdist_from_cell_units(const struct cells *cells, struct model model)
{
    for (struct component *c = model.components; c < model.components + model.count; c++) {
        c->location = cells->origin + c->location * cells->unit;
        c->scale *= cells->unit;
    }
    return model;
}
