/* The worst news among many series, by name. */
#ifndef PDIST_REPORT_LAYOUT_SUITE_NEWS_H
#define PDIST_REPORT_LAYOUT_SUITE_NEWS_H

#include "report/document.h"
#include "result/tree.h"

/* Adds a sentence each on failures and on load that was dropped, where there are any. */
void pdist_add_suite_news(struct document *document, const struct datum *list);

/* Whether two series have the same metric and unit. */
bool pdist_are_comparable(const struct datum *a, const struct datum *b);

/* Adds a sentence on the medians of the first metric, which names the slowest series and the
 * fastest if they differ much. If they do not, there is a sentence only with `always`. */
void pdist_add_extremes(struct document *document, const struct datum *list, bool always);

bool pdist_any_has_many_samples(const struct datum *list);
#define TAKE_MORE_OF_EACH "Take more samples of each; with so few, the figures are rough."

/* Whether the noisiest series spreads over more than its own median. */
bool pdist_is_any_wild(const struct datum *list);

/* Adds a sentence that names the series with the widest spread, if any has one. */
void pdist_add_noisiest(struct document *document, const struct datum *list);

#endif
