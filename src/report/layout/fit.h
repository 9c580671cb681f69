/* `pdist fit`: what shape is the noise, and which two numbers describe it? */
#ifndef PDIST_REPORT_LAYOUT_FIT_H
#define PDIST_REPORT_LAYOUT_FIT_H

#include "report/document.h"
#include "result/tree.h"

void pdist_lay_out_fit(struct document *document, const struct datum *root);

#endif
