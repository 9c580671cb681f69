/* Value against percentile, on a scale of nines. */
#ifndef PDIST_REPORT_LAYOUT_NINES_PLOT_H
#define PDIST_REPORT_LAYOUT_NINES_PLOT_H

#include "report/document.h"
#include "result/tree.h"

/* Adds nothing where the series has no spread. */
void pdist_add_nines_plot(struct document *document, const struct datum *series);

#endif
