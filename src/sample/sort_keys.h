/* Doubles as integers, whose leading bits choose a bin. */
#ifndef PDIST_SAMPLE_SORT_KEYS_H
#define PDIST_SAMPLE_SORT_KEYS_H

#include <string.h>

#include "base/common.h"

/* An integer that is ordered as the doubles are. */
static inline uint64_t key_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (-(bits >> 63) | UINT64_C(1) << 63);
}

static inline double value_of(uint64_t key)
{
    uint64_t bits = key ^ (-(~key >> 63) | UINT64_C(1) << 63);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Returns how far the highest key lies above the lowest. */
static inline uint64_t key_span(const double *values, size_t count, uint64_t *lowest)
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

static inline unsigned bit_length(uint64_t x)
{
    return x ? 64 - (unsigned)__builtin_clzll(x) : 0;
}

/* Keys from `low` on, in `count` bins of 2^shift each. The end bins take what lies outside. */
struct binning {
    uint64_t low;
    unsigned shift;
    size_t count;
};

/* At most 2^bits bins, for the keys from `low` to `low + span`. */
static inline struct binning binning_of(uint64_t low, uint64_t span, unsigned bits)
{
    unsigned shift = bit_length(span) > bits ? bit_length(span) - bits : 0;
    return (struct binning){low, shift, (size_t)(span >> shift) + 1};
}

static inline size_t bin_of(struct binning binning, double value)
{
    uint64_t key = key_of(value), above = (key > binning.low ? key : binning.low) - binning.low;
    return min_size(above >> binning.shift, binning.count - 1);
}

#endif
