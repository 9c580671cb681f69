/* Decides, from the head of a table, what to take from each of its rows. */
#ifndef PDIST_INPUT_TABLE_PLANNER_H
#define PDIST_INPUT_TABLE_PLANNER_H

#include "input/table/plan.h"

/* `plan` starts zeroed but for its preset, and must be freed even after a failure. `row` is a
 * workspace. What the plan applies of the builder's selection is marked there. */
pdist_status pdist_make_plan(const struct layout *layout, struct row *row, struct builder *builder,
                             struct plan *plan);
void pdist_plan_free(struct plan *plan);

#endif
