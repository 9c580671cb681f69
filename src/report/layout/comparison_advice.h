/* What to do about comparisons. */
#ifndef PDIST_REPORT_LAYOUT_COMPARISON_ADVICE_H
#define PDIST_REPORT_LAYOUT_COMPARISON_ADVICE_H

#include "report/document.h"
#include "result/tree.h"

/* Whether the comparison is a choice between two things, such as commands, rather than a change
 * that a gate has stopped. */
bool pdist_is_choice(const struct datum *root, const struct datum *comparison);

/* The first comparison whose slow samples got worse though its verdict is not; or NULL. */
const struct datum *pdist_find_worse_tail(const struct datum *root);

/* Adds what to do, where this comparison is the main news of a report. */
void pdist_advise_on_comparison(struct document *document, const struct datum *root,
                                const struct datum *comparison);

/* The same where no verdict is worse or in doubt. */
void pdist_advise_all_is_well(struct document *document, const struct datum *root,
                              const struct datum *comparison);

#endif
