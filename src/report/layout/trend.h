/* `pdist trend`: when did this benchmark's history change? */
#ifndef PDIST_REPORT_LAYOUT_TREND_H
#define PDIST_REPORT_LAYOUT_TREND_H

#include "report/document.h"
#include "result/tree.h"

void pdist_lay_out_trend(struct document *document, const struct datum *root);

#endif
