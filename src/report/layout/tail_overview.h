/* The tails of many series, a row each. */
#ifndef PDIST_REPORT_LAYOUT_TAIL_OVERVIEW_H
#define PDIST_REPORT_LAYOUT_TAIL_OVERVIEW_H

#include "report/document.h"
#include "result/tree.h"

void pdist_add_tail_overview(struct document *document, const struct datum *root);

#endif
