#include "input/whole.h"

#include <stdlib.h>

pdist_status pdist_read_whole(struct source *source, struct builder *builder, struct buffer *text)
{
    enum { FIRST_BYTES = 64 << 10 };
    for (size_t size = FIRST_BYTES;; size += size / 2) {
        pdist_status status =
            pdist_builder_afford(builder, text->length, "split the file, and give it with --pool");
        if (status != PDIST_OK)
            return status;
        char *bytes = realloc(text->text, size + 1 + PADDING);
        if (!bytes)
            return pdist_fail_memory(builder->failure);
        text->text = bytes;
        size_t got = 0;
        status = pdist_source_read(source, bytes + text->length, size - text->length, &got,
                                   builder->failure);
        text->length += got;
        memset(bytes + text->length, 0, 1 + PADDING);
        if (status != PDIST_OK || text->length < size)
            return status;
    }
}

pdist_status pdist_reopen(const struct buffer *text, struct builder *builder,
                          struct source **source)
{
    struct origin origin = {.label = builder->label, .bytes = text->text, .size = text->length};
    return pdist_source_open(origin, source, builder->failure);
}
