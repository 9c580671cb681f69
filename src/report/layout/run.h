/* `pdist run`: the verdicts first, then what each command cost. */
#ifndef PDIST_REPORT_LAYOUT_RUN_H
#define PDIST_REPORT_LAYOUT_RUN_H

#include "report/document.h"
#include "result/tree.h"

void pdist_lay_out_run(struct document *document, const struct datum *root);

#endif
