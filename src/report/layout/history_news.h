/* What `trend` says of a history in words, and what to do about it. */
#ifndef PDIST_REPORT_LAYOUT_HISTORY_NEWS_H
#define PDIST_REPORT_LAYOUT_HISTORY_NEWS_H

#include "report/layout/ranking.h"

/* ---- The parts of a `struct curve_report` ---- */

void pdist_add_history_answer(struct document *document, const struct datum *root,
                              const struct datum *series);
double pdist_weight_of_history(const struct datum *root, const struct datum *series);
void pdist_add_opening_of_histories(struct document *document, const struct datum *root,
                                    const struct ranked *rows);

/* The sentences under the heading of one history. */
void pdist_add_history_opening(struct document *document, const struct datum *root,
                               const struct datum *series);

#endif
