/* `pdist summary`: what are the numbers? */
#ifndef PDIST_REPORT_LAYOUT_SUMMARY_H
#define PDIST_REPORT_LAYOUT_SUMMARY_H

#include "report/document.h"
#include "result/tree.h"

void pdist_lay_out_summary(struct document *document, const struct datum *root);

#endif
