#include "input/read.h"

#include <stdlib.h>

#include "input/format.h"
#include "input/merge.h"

static pdist_status read_source(struct source *source, struct builder *builder)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (starts_with(pdist_source_head(source), byte_order_mark))
        pdist_source_skip(source, strlen(byte_order_mark));
    const struct format *format = NULL;
    pdist_status status = pdist_choose_format(pdist_source_head(source), builder, &format);
    return status == PDIST_OK ? format->read(format, source, builder) : status;
}

pdist_status pdist_read(struct origin origin, const struct options *options,
                        struct pdist_data *data, struct failure *failure)
{
    char *label = strdup(origin.label);
    if (!label)
        return pdist_fail_memory(failure);
    if (!pdist_is_utf8(label))
        pdist_make_printable(label);

    struct builder builder;
    struct source *source = NULL;
    pdist_status status = pdist_builder_start(&builder, label, data, options, failure);
    if (status == PDIST_OK)
        status = pdist_source_open(origin, &source, failure);
    if (status == PDIST_OK)
        status = read_source(source, &builder);
    pdist_source_close(source);
    if (status == PDIST_OK)
        status = pdist_builder_finish(&builder);
    if (status == PDIST_OK)
        status = pdist_merge(data, &builder.data, options->pool, failure);
    pdist_builder_free(&builder);
    free(label);
    return status;
}
