/* Rows that people add to a table, and that are no samples: totals, units, another header. */
#ifndef PDIST_INPUT_TABLE_STRAYS_H
#define PDIST_INPUT_TABLE_STRAYS_H

#include "input/table/plan.h"

#define MARKS_TOTALS "marks a totals row, which is no sample; remove the row"

/* The first word of a label such as "Total (4 runs)" or "Average:". */
struct span pdist_label_word(struct span label);

/* Whether the label says "total"; and whether it says that or names another statistic. */
bool pdist_is_total(struct span label);
bool pdist_is_statistic(struct span label);

/* Where a tool's row has been refused and is a stray one, puts that in place of the cause. */
bool pdist_explain_stray_row(const struct plan *plan, const struct row *row,
                             struct failure *failure);

#endif
