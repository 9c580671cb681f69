#include "input/gzip.h"

#include <stdlib.h>

static void advance(struct gzip_flow *flow, size_t in_left, size_t out_left)
{
    flow->in += flow->in_size - in_left;
    flow->in_size = in_left;
    flow->out += flow->out_size - out_left;
    flow->out_size = out_left;
}

#ifdef HAVE_ISAL

#include <isa-l/igzip_lib.h>

struct gzip {
    struct inflate_state state;
    struct isal_gzip_header header;
    bool in_body;
};

static void start_member(struct gzip *gzip)
{
    isal_inflate_reset(&gzip->state);
    isal_gzip_header_init(&gzip->header);
    gzip->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
    gzip->in_body = false;
}

struct gzip *pdist_gzip_new(void)
{
    struct gzip *gzip = calloc(1, sizeof *gzip);
    if (gzip) {
        isal_inflate_init(&gzip->state);
        start_member(gzip);
    }
    return gzip;
}

void pdist_gzip_free(struct gzip *gzip)
{
    free(gzip);
}

/* The header is read apart, because isal_inflate fails on one that is split between buffers. */
static enum gzip_step inflate_member(struct gzip *gzip)
{
    if (!gzip->in_body) {
        int outcome = isal_read_gzip_header(&gzip->state, &gzip->header);
        if (outcome != ISAL_DECOMP_OK)
            return outcome == ISAL_END_INPUT ? GZIP_MORE : GZIP_CORRUPT;
        gzip->in_body = true;
    }
    if (isal_inflate(&gzip->state) != ISAL_DECOMP_OK)
        return GZIP_CORRUPT;
    return gzip->state.block_state == ISAL_BLOCK_FINISH ? GZIP_MEMBER_END : GZIP_MORE;
}

enum gzip_step pdist_gzip_inflate(struct gzip *gzip, struct gzip_flow *flow)
{
    struct inflate_state *state = &gzip->state;
    state->next_in = (uint8_t *)flow->in;
    state->avail_in = (uint32_t)flow->in_size;
    state->next_out = (uint8_t *)flow->out;
    state->avail_out = (uint32_t)flow->out_size;
    enum gzip_step step = inflate_member(gzip);
    advance(flow, state->avail_in, state->avail_out);
    if (step == GZIP_MEMBER_END)
        start_member(gzip);
    return step;
}

#else

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WRAPPER = 16 };

struct gzip {
    z_stream stream;
};

struct gzip *pdist_gzip_new(void)
{
    struct gzip *gzip = calloc(1, sizeof *gzip);
    if (gzip && inflateInit2(&gzip->stream, MAX_WBITS + GZIP_WRAPPER) == Z_OK)
        return gzip;
    free(gzip);
    return NULL;
}

void pdist_gzip_free(struct gzip *gzip)
{
    if (gzip)
        inflateEnd(&gzip->stream);
    free(gzip);
}

enum gzip_step pdist_gzip_inflate(struct gzip *gzip, struct gzip_flow *flow)
{
    z_stream *stream = &gzip->stream;
    stream->next_in = (const Bytef *)flow->in;
    stream->avail_in = (uInt)flow->in_size;
    stream->next_out = (Bytef *)flow->out;
    stream->avail_out = (uInt)flow->out_size;
    int outcome = inflate(stream, Z_NO_FLUSH);
    advance(flow, stream->avail_in, stream->avail_out);
    switch (outcome) {
    case Z_STREAM_END:
        inflateReset(stream);
        return GZIP_MEMBER_END;
    case Z_OK:
    case Z_BUF_ERROR:
        return GZIP_MORE;
    case Z_MEM_ERROR:
        return GZIP_NO_MEMORY;
    default:
        return GZIP_CORRUPT;
    }
}

#endif
