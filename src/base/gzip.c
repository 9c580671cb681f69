#include "base/gzip.h"

#include <limits.h>
#include <stdlib.h>
#include <zlib.h>

void pdist_gzip_buffer(struct buffer *buffer)
{
    enum { GZIP_WINDOW = 16 + MAX_WBITS, MEMORY_LEVEL = 8, PIECE = 1 << 14 };
    struct buffer packed = {0};
    z_stream stream = {.next_in = (Bytef *)buffer->text};
    int status = buffer->failed ? Z_MEM_ERROR
                                : deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                                               GZIP_WINDOW, MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    while (status == Z_OK) {
        Bytef piece[PIECE];
        size_t left = buffer->length - stream.total_in;
        stream.avail_in = (uInt)min_size(left, UINT_MAX);
        stream.next_out = piece;
        stream.avail_out = PIECE;
        status = deflate(&stream, left == stream.avail_in ? Z_FINISH : Z_NO_FLUSH);
        pdist_append_bytes(&packed, (const char *)piece, PIECE - stream.avail_out);
    }
    deflateEnd(&stream);
    packed.failed |= status != Z_STREAM_END;
    free(buffer->text);
    *buffer = packed;
}
