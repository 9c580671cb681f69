/* A frame: a table whose columns are arrays in the caller's memory. */
#ifndef PDIST_INPUT_FRAME_CELLS_H
#define PDIST_INPUT_FRAME_CELLS_H

#include "input/builder.h"

struct frame {
    const pdist_column *columns;
    size_t width, rows;
};

/* Refuses a frame that breaks the rules of pdist_column, or a limit. The rest rely on this. */
pdist_status pdist_check_frame(const struct frame *frame, struct builder *builder);

static inline bool holds_numbers(const pdist_column *column)
{
    return column->type == PDIST_COLUMN_REALS || column->type == PDIST_COLUMN_INTEGERS;
}

/* Of any column but one of texts. NaN where the cell is missing. */
static inline double number_in(const pdist_column *column, size_t row)
{
    if (column->type != PDIST_COLUMN_INTEGERS)
        return ((const double *)column->cells)[row];
    int64_t integer = ((const int64_t *)column->cells)[row];
    return integer == INT64_MIN ? NAN : (double)integer;
}

/* Appends text as a cell of CSV, in quotes where it needs them. */
void pdist_append_frame_text(struct buffer *text, const char *cell);

/* Appends a cell as a CSV file would have it. Numbers lose no digit; times keep microseconds. */
void pdist_append_frame_cell(struct buffer *text, const pdist_column *column, size_t row);

#endif
