/* One gzip member at a time, by ISA-L where the build has it and by zlib otherwise. */
#ifndef PDIST_INPUT_GZIP_H
#define PDIST_INPUT_GZIP_H

#include "base/common.h"

struct gzip;

/* Each size is below 4 GiB. */
struct gzip_flow {
    const char *in;
    size_t in_size;
    char *out;
    size_t out_size;
};

enum gzip_step {
    GZIP_MORE,       /* the input is used up, or the output is full */
    GZIP_MEMBER_END, /* the checksum and the length were right; another member may follow */
    GZIP_CORRUPT,
    GZIP_NO_MEMORY
};

/* NULL if memory ran out. */
struct gzip *pdist_gzip_new(void);
void pdist_gzip_free(struct gzip *gzip);

/* Inflates what it can, and moves `flow` past the bytes taken and given. */
enum gzip_step pdist_gzip_inflate(struct gzip *gzip, struct gzip_flow *flow);

#endif
