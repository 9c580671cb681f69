/* A large input is first dealt into buckets that fit the cache, on all threads. Each bucket is then
 * spread over about as many bins as it has values, which leaves an insertion sort almost nothing to
 * do. Bins always span the range that the values really have, so ties, outliers and a large offset
 * cost no extra passes. */
#include "sample/sort.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/threads.h"

enum {
    FEW = 32, /* left to insertion sort */
    MOST_BIN_BITS = 15,
    MOST_IN_CACHE = 1 << 16,
    SLOTS = 1 << 15, /* equal ranges of keys, which are grouped into buckets */
    MOST_BUCKETS = 2048,
    BUCKET_VALUES = 1 << 13,
    PROBES = 2048,
    HUGE_PAGE = 1 << 21
};

/* An integer that is ordered as the doubles are. */
static inline uint64_t key_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (-(bits >> 63) | UINT64_C(1) << 63);
}

static unsigned bit_length(uint64_t x)
{
    return x ? 64 - (unsigned)__builtin_clzll(x) : 0;
}

/* The shift that brings `span` below 2^bits. */
static unsigned shift_to_fit(uint64_t span, unsigned bits)
{
    return bit_length(span) > bits ? bit_length(span) - bits : 0;
}

/* ---- Within the cache ---- */

struct stretch {
    uint32_t start, count;
};

struct sorter {
    size_t capacity;
    uint32_t *bins;
    struct stretch *crowded; /* bins that are yet to be spread */
    double copy[];
};

static unsigned bin_bits(size_t count)
{
    return (unsigned)min_size(bit_length(count), MOST_BIN_BITS);
}

struct sorter *pdist_sorter_new(size_t capacity)
{
    capacity = min_size(capacity, MOST_IN_CACHE);
    size_t bins = (size_t)1 << bin_bits(capacity), stretches = capacity / FEW + 1;
    struct sorter *sorter = malloc(sizeof *sorter + capacity * sizeof(double) +
                                   stretches * sizeof(struct stretch) + bins * sizeof(uint32_t));
    if (sorter) {
        sorter->capacity = capacity;
        sorter->crowded = (struct stretch *)(sorter->copy + capacity);
        sorter->bins = (uint32_t *)(sorter->crowded + stretches);
    }
    return sorter;
}

/* Returns how far the highest key lies above the lowest. */
static uint64_t key_span(const double *values, size_t count, uint64_t *lowest)
{
    uint64_t low = UINT64_MAX, high = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = key_of(values[i]);
        low = key < low ? key : low;
        high = key > high ? key : high;
    }
    *lowest = low;
    return high - low;
}

/* Orders a stretch by bin, and adds its crowded bins to the `pending` ones. Returns their count. */
static size_t spread(struct sorter *sorter, double *all, struct stretch stretch, size_t pending)
{
    double *values = all + stretch.start;
    uint64_t low, span = key_span(values, stretch.count, &low);
    if (span == 0)
        return pending;
    unsigned shift = shift_to_fit(span, bin_bits(stretch.count));
    size_t bin_count = (size_t)(span >> shift) + 1;
    uint32_t *bins = memset(sorter->bins, 0, bin_count * sizeof *bins);
    const double *copy = memcpy(sorter->copy, values, stretch.count * sizeof *values);
    for (size_t i = 0; i < stretch.count; i++)
        bins[(key_of(copy[i]) - low) >> shift]++;
    uint32_t start = 0;
    for (size_t bin = 0; bin < bin_count; bin++) {
        uint32_t count = bins[bin];
        if (count > FEW)
            sorter->crowded[pending++] = (struct stretch){stretch.start + start, count};
        bins[bin] = start;
        start += count;
    }
    for (size_t i = 0; i < stretch.count; i++)
        values[bins[(key_of(copy[i]) - low) >> shift]++] = copy[i];
    return pending;
}

/* Returns the lesser of the two, and leaves the greater in *held. The two comparisons differ, so
 * that the compiler makes them min and max and not one branch. */
static inline double exchange(double *held, double value)
{
    double least = lesser(value, *held);
    *held = greater(value, *held);
    return least;
}

/* The three largest values so far stay in registers, so the usual short move costs no mispredicted
 * branch. They start as minus infinity, which the first three steps push out. */
static void insertion_sort(double *values, size_t count)
{
    enum { HELD = 3 };
    double first = -INFINITY, second = -INFINITY, third = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double value = exchange(&third, exchange(&second, exchange(&first, values[i])));
        if (i < HELD)
            continue;
        size_t at = i - HELD;
        for (; at > 0 && value < values[at - 1]; at--)
            values[at] = values[at - 1];
        values[at] = value;
    }
    const double last[HELD] = {first, second, third};
    for (size_t i = 0; i < min_size(count, HELD); i++)
        values[count - 1 - i] = last[i];
}

/* Moves the values with keys up to `middle` to the front, and returns how many they are. */
static size_t partition(double *values, size_t count, uint64_t middle)
{
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[front];
        values[front] = value;
        front += key_of(value) <= middle;
    }
    return front;
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves a span of 64 bits. */
void pdist_sort_in_place(struct sorter *sorter, double *values, size_t count)
{
    if (count > sorter->capacity) {
        uint64_t low, span = key_span(values, count, &low);
        if (span == 0)
            return;
        size_t front = partition(values, count, low + span / 2);
        pdist_sort_in_place(sorter, values, front);
        pdist_sort_in_place(sorter, values + front, count - front);
        return;
    }
    sorter->crowded[0] = (struct stretch){0, (uint32_t)count};
    for (size_t pending = count > FEW; pending > 0;)
        pending = spread(sorter, values, sorter->crowded[pending - 1], pending - 1);
    insertion_sort(values, count);
}

/* ---- Beyond the cache ---- */

/* What one thread knows of its part of the input. */
struct part {
    size_t slot_counts[SLOTS];
    size_t next[MOST_BUCKETS]; /* where its next value of each bucket goes */
    struct sorter *sorter;
};

struct dealing {
    const double *values;
    double *sorted;
    size_t count, part_count, bucket_count;
    uint64_t low_key;
    unsigned shift;
    uint16_t bucket_of_slot[SLOTS];
    size_t bucket_starts[MOST_BUCKETS + 1];
    struct part parts[];
};

static inline size_t slot_of(double value, uint64_t low_key, unsigned shift)
{
    uint64_t key = key_of(value), slot = (key > low_key ? key - low_key : 0) >> shift;
    return slot < SLOTS ? (size_t)slot : SLOTS - 1;
}

/* Spreads the slots over the bulk of the values; the first and the last take the outliers. */
static void choose_slots(struct dealing *dealing)
{
    double probes[PROBES];
    for (size_t i = 0; i < PROBES; i++)
        probes[i] = dealing->values[dealing->count / PROBES * i + i % 31];
    pdist_sort_in_place(dealing->parts[0].sorter, probes, PROBES);
    dealing->low_key = key_of(probes[1]);
    dealing->shift =
        shift_to_fit(key_of(probes[PROBES - 2]) - dealing->low_key, bit_length(SLOTS - 1));
}

static size_t part_start(const struct dealing *dealing, size_t part)
{
    return dealing->count * part / dealing->part_count;
}

static void count_part(void *shared, size_t part, size_t worker)
{
    (void)worker;
    struct dealing *dealing = shared;
    size_t *counts = dealing->parts[part].slot_counts, end = part_start(dealing, part + 1);
    const double *values = dealing->values;
    uint64_t low_key = dealing->low_key;
    unsigned shift = dealing->shift;
    for (size_t i = part_start(dealing, part); i < end; i++)
        counts[slot_of(values[i], low_key, shift)]++;
}

/* Groups neighbouring slots into buckets of about equal size. */
static void plan_buckets(struct dealing *dealing)
{
    size_t enough = max_size(BUCKET_VALUES, dealing->count / (MOST_BUCKETS - 1) + 1), placed = 0;
    for (size_t slot = 0; slot < SLOTS; dealing->bucket_count++) {
        size_t bucket = dealing->bucket_count;
        for (size_t size = 0; slot < SLOTS && size < enough; slot++) {
            dealing->bucket_of_slot[slot] = (uint16_t)bucket;
            for (size_t i = 0; i < dealing->part_count; i++) {
                dealing->parts[i].next[bucket] += dealing->parts[i].slot_counts[slot];
                size += dealing->parts[i].slot_counts[slot];
            }
        }
        for (size_t i = 0; i < dealing->part_count; i++) {
            size_t count = dealing->parts[i].next[bucket];
            dealing->parts[i].next[bucket] = placed;
            placed += count;
        }
        dealing->bucket_starts[bucket + 1] = placed;
    }
}

static void deal_part(void *shared, size_t part, size_t worker)
{
    (void)worker;
    struct dealing *dealing = shared;
    size_t *next = dealing->parts[part].next, end = part_start(dealing, part + 1);
    const double *values = dealing->values;
    double *sorted = dealing->sorted;
    uint64_t low_key = dealing->low_key;
    unsigned shift = dealing->shift;
    for (size_t i = part_start(dealing, part); i < end; i++) {
        /* Adding zero turns -0 into 0, whose order would otherwise depend on the threads. */
        double value = values[i];
        sorted[next[dealing->bucket_of_slot[slot_of(value, low_key, shift)]]++] = value + 0.0;
    }
}

static void sort_bucket(void *shared, size_t bucket, size_t worker)
{
    struct dealing *dealing = shared;
    const size_t *starts = dealing->bucket_starts + bucket;
    pdist_sort_in_place(dealing->parts[worker].sorter, dealing->sorted + starts[0],
                        starts[1] - starts[0]);
}

static bool sort_large(const double *values, double *sorted, size_t count, size_t threads)
{
    size_t parts = min_size(threads, count / (4 * (size_t)MOST_IN_CACHE) + 1);
    struct dealing *dealing = calloc(1, sizeof *dealing + parts * sizeof(struct part));
    if (!dealing)
        return false;
    dealing->values = values;
    dealing->sorted = sorted;
    dealing->count = count;
    dealing->part_count = parts;
    bool ready = true;
    for (size_t i = 0; i < parts; i++) {
        dealing->parts[i].sorter = pdist_sorter_new(MOST_IN_CACHE);
        ready = ready && dealing->parts[i].sorter;
    }
    if (ready) {
        choose_slots(dealing);
        pdist_parallel(parts, parts, count_part, dealing);
        plan_buckets(dealing);
        pdist_parallel(parts, parts, deal_part, dealing);
        pdist_parallel(parts, dealing->bucket_count, sort_bucket, dealing);
    }
    for (size_t i = 0; i < parts; i++)
        free(dealing->parts[i].sorter);
    free(dealing);
    return ready;
}

static bool sort_small(const double *values, double *sorted, size_t count)
{
    struct sorter *sorter = pdist_sorter_new(count);
    if (!sorter)
        return false;
    for (size_t i = 0; i < count; i++)
        sorted[i] = values[i] + 0.0;
    pdist_sort_in_place(sorter, sorted, count);
    free(sorter);
    return true;
}

/* Dealing writes all over the output at once; small pages would make each write miss the TLB. */
static double *allocate_output(size_t count)
{
    size_t size = max_size(count, 1) * sizeof(double);
    if (size < 2 * (size_t)HUGE_PAGE)
        return malloc(size);
    void *memory;
    if (posix_memalign(&memory, HUGE_PAGE, size) != 0)
        return NULL;
    madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

double *pdist_sorted_copy(const double *values, size_t count, size_t threads)
{
    double *sorted = allocate_output(count);
    if (sorted && (count > MOST_IN_CACHE ? sort_large(values, sorted, count, threads)
                                         : sort_small(values, sorted, count)))
        return sorted;
    free(sorted);
    return NULL;
}
