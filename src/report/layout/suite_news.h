/* The worst news among many series, by name. */
#ifndef PDIST_REPORT_LAYOUT_SUITE_NEWS_H
#define PDIST_REPORT_LAYOUT_SUITE_NEWS_H

#include "report/document.h"
#include "result/tree.h"

/* Adds a sentence on failures and one on levels that move, where there are any. Returns whether it
 * added either. */
bool pdist_add_suite_news(struct document *document, const struct datum *list);

/* Adds a sentence that names the slowest series and the fastest, if they are of one kind and differ
 * much. */
bool pdist_add_extremes(struct document *document, const struct datum *list);

#endif
