/* A gate's verdict, with its reasons and its doubts. */
#ifndef PDIST_REPORT_LAYOUT_GATE_H
#define PDIST_REPORT_LAYOUT_GATE_H

#include "report/document.h"
#include "result/tree.h"

/* Adds the verdict, the reasons and the doubts, and what to do unless the report itself says that.
 * It adds nothing if the result has no gate. */
void pdist_add_gate(struct document *document, const struct datum *root);

/* Whether there is a gate, and the opening of the command's own report has the worst of its news.
 */
bool pdist_report_tells_of_gate(const struct datum *root);

/* Adds the verdict alone, for that opening to run on from. */
void pdist_open_with_verdict(struct document *document, const struct datum *root);

/* Whether a gate has any reason or doubt. */
bool pdist_gate_has_news(const struct datum *root);

#endif
