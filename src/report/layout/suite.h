/* Many comparisons, a row each, the worst first. */
#ifndef PDIST_REPORT_LAYOUT_SUITE_H
#define PDIST_REPORT_LAYOUT_SUITE_H

#include "report/document.h"
#include "result/tree.h"

void pdist_add_suite(struct document *document, const struct datum *root);

#endif
