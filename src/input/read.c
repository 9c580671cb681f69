#include "input/read.h"

#include <stdlib.h>

#include "input/merge.h"
#include "input/table/table.h"

struct format {
    const char *name;
    bool (*recognises)(struct span head);
    pdist_status (*read)(struct source *source, struct builder *builder);
};

static bool is_text(struct span head)
{
    return !memchr(head.text, '\0', head.length);
}

/* The first that recognises an input reads it. */
static const struct format formats[] = {
    {"table", is_text, pdist_read_table},
};

/* What people may take for readable, by its first bytes. */
static const struct {
    const char *signature, *kind, *remedy;
} strangers[] = {
    {"\xff\xfe", "UTF-16 text", "save it as UTF-8"},
    {"\xfe\xff", "UTF-16 text", "save it as UTF-8"},
    {"PK\x03\x04", "a zip archive or a spreadsheet", "unpack it, or save it as CSV"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd", "pipe it through zstdcat"},
    {"\xfd\x37zXZ", "compressed with xz", "pipe it through xzcat"},
    {"BZh91AY", "compressed with bzip2", "pipe it through bzcat"},
};

static bool starts_with(struct span head, const char *signature)
{
    return strncmp(head.text, signature, strlen(signature)) == 0;
}

static pdist_status read_source(struct source *source, struct builder *builder)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (starts_with(pdist_source_head(source), byte_order_mark))
        pdist_source_skip(source, strlen(byte_order_mark));
    struct span head = pdist_source_head(source);
    for (size_t i = 0; i < COUNT_OF(strangers); i++)
        if (starts_with(head, strangers[i].signature))
            return pdist_fail(builder->failure, PDIST_BAD_INPUT, "%s: this is %s; %s",
                              builder->label, strangers[i].kind, strangers[i].remedy);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].recognises(head))
            return formats[i].read(source, builder);
    return pdist_fail(builder->failure, PDIST_BAD_INPUT,
                      "%s: this has NUL bytes, as binary data and UTF-16 do; save it as UTF-8 text",
                      builder->label);
}

pdist_status pdist_read(struct origin origin, const struct options *options,
                        struct pdist_data *data, struct failure *failure)
{
    char *label = strdup(origin.label);
    if (!label)
        return pdist_fail_memory(failure);
    if (!pdist_is_utf8(label))
        pdist_make_printable(label);

    struct builder builder = {.label = label, .options = options, .failure = failure};
    struct source *source;
    pdist_status status = pdist_source_open(origin, &source, failure);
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
