/* Packs any bytes as the histogram of an HdrHistogram log, so that they get past its checksum. */
#ifndef PDIST_TESTS_INPUT_HDR_LINE_H
#define PDIST_TESTS_INPUT_HDR_LINE_H

#include <stdlib.h>
#include <zlib.h>

#include "base/text.h"

static inline void append_hdr_line(struct buffer *text, const void *plain, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uLongf length = compressBound(size);
    unsigned char *packed = calloc(8 + length + 2, 1);
    if (!packed || compress(packed + 8, &length, plain, size) != Z_OK)
        abort();
    for (int i = 0; i < 8; i++)
        packed[i] = (unsigned char)((UINT64_C(0x1c849314) << 32 | length) >> (56 - 8 * i));
    pdist_append(text, "0.000,1.000,0.000,");
    for (size_t bit = 0; bit < 8 * (8 + length); bit += 6) {
        unsigned pair = (unsigned)packed[bit / 8] << 8 | packed[bit / 8 + 1];
        pdist_append_bytes(text, &digits[pair >> (10 - bit % 8) & 63], 1);
    }
    pdist_append(text, "\n");
    free(packed);
}

#endif
