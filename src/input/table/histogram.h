/* The rows of a table with --count. Under --buckets a row gives only an upper edge, so it becomes a
 * bucket once all rows are known. Without it, rows are watched for running totals. */
#ifndef PDIST_INPUT_TABLE_HISTOGRAM_H
#define PDIST_INPUT_TABLE_HISTOGRAM_H

#include "input/table/plan.h"

/* Starts zeroed. */
struct histogram_rows {
    struct histogram_row *at;
    size_t count;
    struct dictionary runs;
};

/* As pdist_builder_add. Under --buckets the count may be 0, and the value INFINITY. */
pdist_status pdist_add_counted_row(struct histogram_rows *rows, struct builder *builder,
                                   size_t series, const struct record *record);

/* Gives the builder its buckets; or without --buckets, refuses counts that are running totals. */
pdist_status pdist_finish_counted_rows(struct histogram_rows *rows, const struct plan *plan,
                                       struct builder *builder);

void pdist_histogram_rows_free(struct histogram_rows *rows);

#endif
