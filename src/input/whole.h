/* For a reader that must see the end of an input to know what its start means. */
#ifndef PDIST_INPUT_WHOLE_H
#define PDIST_INPUT_WHOLE_H

#include "input/builder.h"
#include "input/source.h"

/* Reads all that is left of the source, within the memory limit. PADDING + 1 zeros follow the text.
 * Free it even after a failure. */
pdist_status pdist_read_whole(struct source *source, struct builder *builder, struct buffer *text);

/* A source of that text. Close it even after a failure. */
pdist_status pdist_reopen(const struct buffer *text, struct builder *builder,
                          struct source **source);

#endif
