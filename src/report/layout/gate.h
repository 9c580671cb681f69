/* A gate's verdict, with its reasons and its doubts. */
#ifndef PDIST_REPORT_LAYOUT_GATE_H
#define PDIST_REPORT_LAYOUT_GATE_H

#include "report/document.h"
#include "result/tree.h"

/* Each adds nothing if the result has no gate. */
void pdist_add_gate(struct document *document, const struct datum *root);
void pdist_add_trend_gate(struct document *document, const struct datum *root);

#endif
