/* Gives the samples of a batch their fields, column by column. */
#ifndef PDIST_INPUT_TABLE_COMMIT_FIELDS_H
#define PDIST_INPUT_TABLE_COMMIT_FIELDS_H

#include "input/table/batch.h"

/* The batch's values have been committed, and its `places` set. `text` is a workspace. */
pdist_status pdist_commit_fields(const struct plan *plan, const struct batch *batch,
                                 struct builder *builder, struct buffer *text);

#endif
