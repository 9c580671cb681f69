/* Values are spread over about as many bins as there are values, which leaves an insertion sort
 * almost nothing to do. A crowded bin is spread again over the range that its values really have,
 * so ties, outliers and a large offset cost few extra passes. Whole numbers that lie close
 * together are only counted. */
#include "sample/sort.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sample/sort_keys.h"

/* Choices: the bins' counts stay in cache, and probing reads at most one value in 16. */
enum { MOST_BIN_BITS = 15, PROBES = 128, FEWEST_TO_PROBE = 2048 };

struct stretch {
    uint32_t start, count;
};

struct sorter {
    size_t capacity;
    uint32_t *bins;
    uint16_t *places;        /* the bin of each value */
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
    size_t bins = (size_t)1 << bin_bits(capacity), stretches = capacity / SORT_SLACK + 1;
    struct sorter *sorter = malloc(sizeof *sorter + capacity * (sizeof(double) + sizeof(uint16_t)) +
                                   stretches * sizeof(struct stretch) + bins * sizeof(uint32_t));
    if (sorter) {
        sorter->capacity = capacity;
        sorter->crowded = (struct stretch *)(sorter->copy + capacity);
        sorter->bins = (uint32_t *)(sorter->crowded + stretches);
        sorter->places = (uint16_t *)(sorter->bins + bins);
    }
    return sorter;
}

/* At most 2^bits bins, from the least of the values to the greatest. */
static struct binning bins_over(const double *values, size_t count, unsigned bits)
{
    uint64_t low, span = key_span(values, count, &low);
    return binning_of(low, span, bits);
}

/* Orders a stretch by bin, and adds its crowded bins to the `pending` ones. Returns their count. */
static size_t spread(struct sorter *sorter, double *all, struct stretch stretch,
                     struct binning binning, size_t pending)
{
    double *values = all + stretch.start;
    uint32_t *bins = memset(sorter->bins, 0, binning.count * sizeof *bins);
    uint16_t *places = sorter->places;
    const double *copy = memcpy(sorter->copy, values, stretch.count * sizeof *values);
    for (size_t i = 0; i < stretch.count; i++) {
        places[i] = (uint16_t)bin_of(binning, copy[i]);
        bins[places[i]]++;
    }
    uint32_t start = 0;
    for (size_t bin = 0; bin < binning.count; bin++) {
        uint32_t count = bins[bin];
        if (count > SORT_SLACK)
            sorter->crowded[pending++] = (struct stretch){stretch.start + start, count};
        bins[bin] = start;
        start += count;
    }
    for (size_t i = 0; i < stretch.count; i++)
        values[bins[places[i]]++] = copy[i];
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

/* Leaves bins of at most SORT_SLACK values, or of equal ones, in order. Each `coarseness` halves
 * the number of bins. */
static void spread_all(struct sorter *sorter, double *values, size_t count, unsigned coarseness)
{
    struct stretch whole = sorter->crowded[0] = (struct stretch){0, (uint32_t)count};
    size_t pending = count > SORT_SLACK;
    /* A few values show where the bulk lies, which a tail would squeeze into a few bins. */
    if (count >= FEWEST_TO_PROBE) {
        double probes[PROBES];
        for (size_t i = 0; i < PROBES; i++)
            probes[i] = values[count / PROBES * i];
        struct binning bulk = bins_over(probes, PROBES, bin_bits(count) - coarseness);
        pending = spread(sorter, values, whole, bulk, 0);
    }
    while (pending > 0) {
        struct stretch stretch = sorter->crowded[--pending];
        struct binning binning =
            bins_over(values + stretch.start, stretch.count, bin_bits(stretch.count) - coarseness);
        if (binning.count > 1)
            pending = spread(sorter, values, stretch, binning, pending);
    }
}

/* Bins so narrow that each holds copies of one value, as whole numbers allow. Their count is
 * SIZE_MAX if it would be over `most`. */
static struct binning exact_bins(const double *values, size_t count, size_t most)
{
    uint64_t first = key_of(values[0]), low = first, high = first, differing = UINT64_C(1) << 63;
    for (size_t i = 0; i < count; i++) {
        uint64_t key = key_of(values[i]);
        low = key < low ? key : low;
        high = key > high ? key : high;
        differing |= key ^ first;
    }
    unsigned shift = (unsigned)__builtin_ctzll(differing);
    uint64_t last = (high - low) >> shift;
    return (struct binning){low, shift, last < most ? (size_t)last + 1 : SIZE_MAX};
}

/* Where there are no more possible values than bins, their counts alone give the order. Returns
 * false, having changed nothing, if there are more. */
static bool counting_sort(struct sorter *sorter, double *values, size_t count)
{
    enum { AT_ONCE = 8 }; /* a choice: writing past a short tie is cheaper than finding its end */
    size_t most = (size_t)1 << min_size(bin_bits(count) + 1, bin_bits(sorter->capacity));
    if (exact_bins(values, AT_ONCE, most).count > most)
        return false;
    struct binning binning = exact_bins(values, count, most);
    if (binning.count > most)
        return false;
    uint32_t *bins = memset(sorter->bins, 0, binning.count * sizeof *bins);
    for (size_t i = 0; i < count; i++)
        bins[(key_of(values[i]) - binning.low) >> binning.shift]++;
    for (size_t bin = 0, at = 0; bin < binning.count; bin++) {
        double value = value_of(binning.low + ((uint64_t)bin << binning.shift));
        size_t end = at + bins[bin];
        if (end + AT_ONCE <= count) {
            do {
                for (size_t k = 0; k < AT_ONCE; k++)
                    values[at + k] = value;
                at += AT_ONCE;
            } while (at < end);
        }
        for (; at < end; at++)
            values[at] = value;
        at = end;
    }
    return true;
}

void pdist_sort_roughly(struct sorter *sorter, double *values, size_t count)
{
    size_t end = min_size(count, SORT_SLACK);
    spread_all(sorter, values, count, 2);
    insertion_sort(values, end);
    insertion_sort(values + count - end, end);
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
    if (count >= FEWEST_TO_PROBE && counting_sort(sorter, values, count))
        return;
    spread_all(sorter, values, count, 0);
    insertion_sort(values, count);
}
