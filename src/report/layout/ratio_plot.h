/* The ratios of a comparison with their intervals, a row each. */
#ifndef PDIST_REPORT_LAYOUT_RATIO_PLOT_H
#define PDIST_REPORT_LAYOUT_RATIO_PLOT_H

#include "report/document.h"
#include "result/tree.h"

/* With pictures: a row for each of the result's comparisons, in the emphasis that it is given. */
void pdist_add_ratio_plot(struct document *document, const struct datum *root,
                          enum emphasis (*emphasis_of)(const struct datum *comparison));

#endif
