/* A large input is first dealt into buckets that fit the cache, on all threads. Each bucket is then
 * sorted in place. */
#include <stdlib.h>
#include <sys/mman.h>

#include "base/threads.h"
#include "sample/sort.h"
#include "sample/sort_keys.h"

enum {
    SLOTS = 1 << 15,     /* equal ranges of keys, which are grouped into buckets */
    MOST_BUCKETS = 2048, /* a choice: a cache line of each stays in cache while values are dealt */
    BUCKET_VALUES = 1 << 13, /* a choice: well within MOST_IN_CACHE */
    PROBES = 2048,           /* so that about one value in 500 lies outside the slots */
    PROBE_JITTER = 31,       /* a prime, so that the probes do not keep step with a pattern */
    FEWEST_A_PART = 4 * MOST_IN_CACHE, /* a choice: fewer do not repay a thread */
    VALUES_A_LINE = 8,  /* of the cache, which has 64 bytes a line on most processors */
    HUGE_PAGE = 1 << 21 /* on x86-64 and most of ARM */
};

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
    struct binning slots;
    uint16_t bucket_of_slot[SLOTS];
    size_t bucket_starts[MOST_BUCKETS + 1];
    struct part parts[];
};

/* Spreads the slots over the bulk of the values; the first and the last take the outliers. */
static void choose_slots(struct dealing *dealing)
{
    double probes[PROBES];
    for (size_t i = 0; i < PROBES; i++)
        probes[i] = dealing->values[dealing->count / PROBES * i + i % PROBE_JITTER];
    pdist_sort_in_place(dealing->parts[0].sorter, probes, PROBES);
    uint64_t low = key_of(probes[1]);
    dealing->slots = binning_of(low, key_of(probes[PROBES - 2]) - low, bit_length(SLOTS - 1));
    dealing->slots.count = SLOTS;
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
    struct binning slots = dealing->slots;
    for (size_t i = part_start(dealing, part); i < end; i++)
        counts[bin_of(slots, values[i])]++;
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
    size_t last = dealing->count - 1;
    struct binning slots = dealing->slots;
    for (size_t i = part_start(dealing, part); i < end; i++) {
        /* Adding zero turns -0 into 0, whose order would otherwise depend on the threads. */
        double value = values[i];
        size_t place = next[dealing->bucket_of_slot[bin_of(slots, value)]]++;
        sorted[place] = value + 0.0;
        /* The processor cannot foresee so many streams of writes by itself. */
        __builtin_prefetch(sorted + min_size(place + VALUES_A_LINE, last), 1);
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
    size_t parts = min_size(threads, count / FEWEST_A_PART + 1);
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
