/* `pdist compare`: is the new one worse than the old one? */
#ifndef PDIST_REPORT_LAYOUT_COMPARE_H
#define PDIST_REPORT_LAYOUT_COMPARE_H

#include "report/document.h"
#include "result/tree.h"

void pdist_lay_out_compare(struct document *document, const struct datum *root);

/* The comparisons alone, for a result that holds more. */
void pdist_add_comparisons(struct document *document, const struct datum *root);

#endif
