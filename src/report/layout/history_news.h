/* What `trend` says of a history in words, and what to do about it. */
#ifndef PDIST_REPORT_LAYOUT_HISTORY_NEWS_H
#define PDIST_REPORT_LAYOUT_HISTORY_NEWS_H

#include "report/layout/ranking.h"

/* ---- A move is a step or a drift ---- */

bool pdist_is_build_number(const char *label);

/* Lengthens the latest span by a build's label if it has one, and else by its number. */
void pdist_extend_by_build(struct document *document, const struct datum *move,
                           const char *label_key, const char *index_key);

struct phrase pdist_say_size_of_move(const struct datum *series, const struct datum *move);
void pdist_add_verdict_of_move(struct document *document, const struct datum *series,
                               const struct datum *move);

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
