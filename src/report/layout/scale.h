/* `pdist scale`: how does time grow with the size of the job? */
#ifndef PDIST_REPORT_LAYOUT_SCALE_H
#define PDIST_REPORT_LAYOUT_SCALE_H

#include "report/document.h"
#include "result/tree.h"

void pdist_lay_out_scale(struct document *document, const struct datum *root);

#endif
