/* A format is a row in format_table.c. Its reader feeds the builder, and knows nothing of files or
 * gzip. */
#ifndef PDIST_INPUT_FORMAT_H
#define PDIST_INPUT_FORMAT_H

#include "input/builder.h"
#include "input/source.h"

struct format {
    /* As --from takes it. A tool that writes several kinds of file has a row for each, and --from
     * takes the first that recognises the input, or else the last. */
    const char *name;
    /* `head` is the start of the input, and is followed by a NUL. NULL: only by --from. */
    bool (*recognises)(const struct format *format, struct span head);
    pdist_status (*read)(const struct format *format, struct source *source,
                         struct builder *builder);
    const void *details; /* for the two functions, where they serve several rows */
    /* The reader applies --by, --run and --count; without this they are refused. */
    bool has_columns;
};

#endif
