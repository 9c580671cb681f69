/* The report of `pdist explain`. */
#ifndef PDIST_REPORT_LAYOUT_EXPLAIN_H
#define PDIST_REPORT_LAYOUT_EXPLAIN_H

#include "report/document.h"
#include "result/tree.h"

void pdist_lay_out_explain(struct document *document, const struct datum *root);

#endif
