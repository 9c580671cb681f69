/* Eight decimal digits at once: one in each byte of a word, the first in the lowest, and each
 * byte's '0' already taken away with ^. */
#ifndef PDIST_BASE_DIGITS_H
#define PDIST_BASE_DIGITS_H

#include "base/common.h"

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* 0 if all are digits. Else the lowest bit that is set is in the first byte that is none. */
static inline uint64_t mark_non_digits(uint64_t bytes)
{
    return ((bytes + EACH_BYTE(0x80 - 10)) | bytes) & EACH_BYTE(0x80);
}

static inline uint64_t join_digits(uint64_t bytes)
{
    uint64_t pairs = (bytes * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
    uint64_t fours = (pairs * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
    return (fours * (UINT64_C(10000) << 32 | 1)) >> 32;
}

#endif
