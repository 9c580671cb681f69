/* Advice that all is well, which any bad news elsewhere in a result must hold back. */
#ifndef PDIST_REPORT_LAYOUT_ALL_CLEAR_H
#define PDIST_REPORT_LAYOUT_ALL_CLEAR_H

#include "report/document.h"
#include "result/tree.h"

#define NO_ACTION "No action is needed."

/* If a note tells of failures or of samples that cannot be right, adds advice on the worst such,
 * and returns true. */
bool pdist_advise_on_trouble(struct document *document, const struct datum *root);

/* Adds `advice`, unless there is such trouble or a gate has news. */
void pdist_give_all_clear(struct document *document, const struct datum *root, const char *advice);

#endif
