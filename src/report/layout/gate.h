/* A gate's verdict, with its reason. */
#ifndef PDIST_REPORT_LAYOUT_GATE_H
#define PDIST_REPORT_LAYOUT_GATE_H

#include "report/document.h"
#include "result/tree.h"

/* Eachadds the gate's verdict as a sentence, if the result has one. */
bool pdist_add_gate(struct document *document, json_object *root);
void pdist_add_comparison_gate(struct document *document, json_object *root);
void pdist_add_trend_gate(struct document *document, json_object *root);

#endif
