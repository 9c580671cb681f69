/* Decides, from the head of a table, what to take from each of its rows. */
#ifndef PDIST_INPUT_TABLE_PLAN_H
#define PDIST_INPUT_TABLE_PLAN_H

#include "base/units.h"
#include "input/builder.h"
#include "input/table/layout.h"

#define NO_COLUMN SIZE_MAX

/* Columns are given by name or by number from 1. What is NULL is worked out from the table. */
struct table_request {
    const char *column, *by, *run;
    const char *unit; /* of a column that names none */
};

struct plan {
    struct dialect dialect;
    size_t width;
    size_t value, by, run; /* columns, from 0; the last two may be NO_COLUMN */
    size_t units;          /* the column that gives each value's unit, or NO_COLUMN */
    size_t label;          /* the column where a totals row would say so, or NO_COLUMN */
    bool label_is_numeric;

    char mark;                     /* the decimal mark; 0 if a comma would be ambiguous */
    const struct unit *unit;       /* of the series, if it is a known one */
    const struct unit *plain_unit; /* of a number that has none in its cell */

    struct buffer metric, unit_name; /* the latter's text is NULL where unknown */
};

/* `plan` starts zeroed, and must be freed even after a failure. `row` is a workspace. */
pdist_status pdist_make_plan(const struct layout *layout, const struct table_request *request,
                             struct row *row, const struct builder *builder, struct plan *plan);
void pdist_plan_free(struct plan *plan);

#endif
