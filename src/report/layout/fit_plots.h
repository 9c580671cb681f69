/* The plots of a model against its samples, which only a page has room for. */
#ifndef PDIST_REPORT_LAYOUT_FIT_PLOTS_H
#define PDIST_REPORT_LAYOUT_FIT_PLOTS_H

#include "report/document.h"
#include "result/tree.h"

/* With pictures: the CDFs, the Q-Q plot and the tail of the featured model. */
void pdist_add_fit_plots(struct document *document, const struct datum *series);

#endif
