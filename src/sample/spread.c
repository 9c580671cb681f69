#include "sample/spread.h"

#include <stdlib.h>

struct counted_bucket {
    struct bucket bucket;
    uint64_t count;
};

/* What is known at one edge. Whole buckets are counted apart from pieces, so that the count is
 * exact at every edge that cuts no bucket, however large it is. */
struct edge {
    double at, level;    /* `level` is the sharing's CDF there */
    uint64_t ending, on; /* samples of buckets that end here; of those that have no width */
    double in_pieces;    /* samples below it in the buckets that it cuts */
};

static int order_of(double a, double b)
{
    return (a > b) - (a < b);
}

static int compare_buckets(const void *left, const void *right)
{
    const struct bucket *a = left, *b = right;
    return a->low != b->low ? order_of(a->low, b->low) : order_of(a->high, b->high);
}

static int compare_edges(const void *left, const void *right)
{
    return order_of(((const struct edge *)left)->at, ((const struct edge *)right)->at);
}

/* Sorts the buckets and adds up equal ones. Returns how many there are then. */
static size_t list_distinct(struct bucket_list buckets, struct counted_bucket *distinct)
{
    for (size_t i = 0; i < buckets.length; i++)
        distinct[i] = (struct counted_bucket){buckets.at[i], buckets.counts[i]};
    qsort(distinct, buckets.length, sizeof *distinct, compare_buckets);
    size_t count = 0;
    for (size_t i = 0; i < buckets.length; i++)
        if (count > 0 && compare_buckets(&distinct[count - 1], &distinct[i]) == 0)
            distinct[count - 1].count += distinct[i].count;
        else
            distinct[count++] = distinct[i];
    return count;
}

static size_t list_edges(const struct counted_bucket *buckets, size_t bucket_count,
                         const struct sharing *sharing, struct edge *edges)
{
    for (size_t i = 0; i < bucket_count; i++) {
        edges[2 * i].at = buckets[i].bucket.low;
        edges[2 * i + 1].at = buckets[i].bucket.high;
    }
    qsort(edges, 2 * bucket_count, sizeof *edges, compare_edges);
    size_t count = 0;
    for (size_t i = 0; i < 2 * bucket_count; i++) {
        double at = edges[i].at;
        if (count == 0 || at != edges[count - 1].at)
            edges[count++] =
                (struct edge){.at = at,
                              .level = !sharing    ? 0
                                       : isinf(at) ? at > 0
                                                   : sharing->cdf(sharing->shared, at)};
    }
    return count;
}

/* The share of a bucket that lies below an edge within it. Without a CDF to go by, the samples of
 * an open bucket are in its open piece, so that they are never taken for known. */
static double share_below(const struct edge *low, const struct edge *edge, const struct edge *high)
{
    if (high->level > low->level)
        return clamp((edge->level - low->level) / (high->level - low->level), 0, 1);
    return isinf(low->at) ? 1 : (edge->at - low->at) / (high->at - low->at);
}

static void count_at_edges(const struct counted_bucket *buckets, size_t count, struct edge *low)
{
    for (const struct counted_bucket *b = buckets; b < buckets + count; b++) {
        while (low->at < b->bucket.low)
            low++;
        struct edge *high = low;
        while (high->at < b->bucket.high)
            high++;
        *(high == low ? &high->on : &high->ending) += b->count;
        for (struct edge *edge = low + 1; edge < high; edge++)
            edge->in_pieces += (double)b->count * share_below(low, edge, high);
    }
}

static void add_entry(struct sorted *sorted, struct bucket bucket, uint64_t up_to)
{
    if (up_to <= sorted->n)
        return;
    sorted->values[sorted->length] = value_of_bucket(bucket);
    sorted->buckets[sorted->length] = bucket;
    sorted->cumulative[sorted->length++] = sorted->n = up_to;
}

static bool fill_entries(const struct edge *edges, size_t count, struct sorted *sorted)
{
    sorted->values = calloc(2 * count + 1, sizeof *sorted->values);
    sorted->cumulative = calloc(2 * count + 1, sizeof *sorted->cumulative);
    sorted->buckets = calloc(2 * count + 1, sizeof *sorted->buckets);
    if (!sorted->values || !sorted->cumulative || !sorted->buckets)
        return false;
    uint64_t whole = 0, total = 0;
    for (size_t i = 0; i < count; i++)
        total += edges[i].ending + edges[i].on;
    for (const struct edge *edge = edges; edge < edges + count; edge++) {
        whole += edge->ending;
        uint64_t in_pieces = (uint64_t)round(edge->in_pieces), rest = total - whole - edge->on;
        in_pieces = in_pieces < rest ? in_pieces : rest;
        sorted->overlapped |= edge->in_pieces > 0;
        if (edge > edges)
            add_entry(sorted, (struct bucket){edge[-1].at, edge->at}, whole + in_pieces);
        whole += edge->on;
        add_entry(sorted, (struct bucket){edge->at, edge->at}, whole + in_pieces);
    }
    return true;
}

bool pdist_spread_buckets(struct bucket_list buckets, const struct sharing *sharing,
                          struct sorted *sorted)
{
    *sorted = (struct sorted){.stated_mean = NAN};
    struct counted_bucket *distinct = calloc(buckets.length + 1, sizeof *distinct);
    size_t count = distinct ? list_distinct(buckets, distinct) : 0;
    struct edge *edges = distinct ? calloc(2 * count + 1, sizeof *edges) : NULL;
    bool done = edges != NULL;
    if (done) {
        size_t edge_count = list_edges(distinct, count, sharing, edges);
        count_at_edges(distinct, count, edges);
        done = fill_entries(edges, edge_count, sorted);
    }
    free(distinct);
    free(edges);
    return done;
}
