/* `pdist capacity`: how does throughput grow with the load, and when does it collapse? */
#ifndef PDIST_REPORT_LAYOUT_CAPACITY_H
#define PDIST_REPORT_LAYOUT_CAPACITY_H

#include "report/document.h"
#include "result/tree.h"

void pdist_lay_out_capacity(struct document *document, const struct datum *root);

#endif
