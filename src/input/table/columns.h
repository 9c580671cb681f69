/* What the first rows of a table show of its columns, and which of them to use. */
#ifndef PDIST_INPUT_TABLE_COLUMNS_H
#define PDIST_INPUT_TABLE_COLUMNS_H

#include "input/table/plan.h"

struct column {
    struct span heading, first; /* `first` is the first cell that is not missing */
    bool is_index;              /* it only numbers or dates the rows */
    size_t numbers, texts;
    size_t points, commas;           /* numbers with each mark */
    size_t sure_points, sure_commas; /* those where it cannot part thousands */
    size_t clock_readings;           /* numbers that could be rising seconds since 1970 */
    double last;
};

/* Fills in layout->width zeroed columns. `row` is a workspace. */
void pdist_profile_columns(const struct layout *layout, struct row *row, struct column *columns);

/* Sets the plan's columns, given its width. */
pdist_status pdist_choose_columns(const struct column *columns, const struct table_request *request,
                                  const struct builder *builder, struct plan *plan);

#endif
