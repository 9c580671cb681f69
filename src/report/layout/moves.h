/* The steps and drifts of a history, in words. A move is either. */
#ifndef PDIST_REPORT_LAYOUT_MOVES_H
#define PDIST_REPORT_LAYOUT_MOVES_H

#include "report/document.h"
#include "result/tree.h"

/* Lengthens the latest span by a build's label if it has one, and else by its number. */
void pdist_extend_by_build(struct document *document, const struct datum *move,
                           const char *label_key, const char *index_key);

/* "+44%", or a difference where there is no ratio. */
struct phrase pdist_say_size_of_move(const struct datum *series, const struct datum *move);

/* Only a step can be provisional. */
bool pdist_is_provisional(const struct datum *move);

bool pdist_is_loss(const struct datum *move);

/* Says why a move for the worse that ended at this build fails no gate, if it does not. */
void pdist_extend_by_standing(struct document *document, const struct datum *series,
                              uint64_t build);

/* For ranking: from 0, which is also that of a gain or of NULL, to 1. */
double pdist_size_of_loss(const struct datum *move);

/* The latest step, unless the history has regressed: then a slight one must not hide the worst of
 * the recent ones. NULL if there is none. */
const struct datum *pdist_leading_change(const struct datum *root, const struct datum *series);

/* Adds a cell. */
void pdist_add_verdict_of_move(struct document *document, const struct datum *series,
                               const struct datum *move);

/* Tells of the leading step or the latest drift, whichever ends later. A step within the drift is
 * told with it. */
void pdist_add_moves(struct document *document, const struct datum *series,
                     const struct datum *change, const struct datum *drift);

/* The build at which a step came, or at which a drift began. */
uint64_t pdist_start_of_move(const struct datum *move);

/* "at build 211", or for a drift "since build 190". */
void pdist_extend_by_start(struct document *document, const struct datum *move);

#endif
