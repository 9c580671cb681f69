/* The columns of a plain table that say whether a row's attempt failed. */
#ifndef PDIST_INPUT_TABLE_OUTCOMES_H
#define PDIST_INPUT_TABLE_OUTCOMES_H

#include "input/table/columns.h"

/* Makes marks of them. One that has a role or a filter is the user's to handle, and is left. */
void pdist_find_outcomes(const struct planner *planner);

/* Likewise for the column that a plan has just gained. */
void pdist_find_last_outcome(struct plan *plan, const struct reading_options *options,
                             const struct column *last);

#endif
