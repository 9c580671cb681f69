/* Hands the rows of a parsed batch to the builder. */
#ifndef PDIST_INPUT_TABLE_COMMIT_H
#define PDIST_INPUT_TABLE_COMMIT_H

#include "input/table/batch.h"
#include "input/table/histogram.h"

/* Starts zeroed but for the first two. */
struct committer {
    const struct plan *plan;
    struct builder *builder;
    uint64_t rows;            /* so far, to name the runs of one row */
    struct dictionary memory; /* the preset's */
    struct histogram_rows counted;

    /* Workspaces */
    struct buffer cells, text, name;
    struct parameter_list parameters;
};

pdist_status pdist_commit_batch(struct committer *committer, const struct batch *batch);
void pdist_committer_free(struct committer *committer);

#endif
