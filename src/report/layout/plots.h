/* The plots of one series, from the data that its analysis left under "plots". */
#ifndef PDIST_REPORT_LAYOUT_PLOTS_H
#define PDIST_REPORT_LAYOUT_PLOTS_H

#include "report/document.h"
#include "result/tree.h"

/* The title of an axis of values. A metric's name may hold a unit other than the one shown, so it
 * serves only where there is no unit. */
struct phrase pdist_say_quantity(const struct datum *owner);

/* Adds a layer with a mark for each x and y of two lists. */
void pdist_add_pairs_of(struct document *document, enum layer_kind kind, enum emphasis emphasis,
                        const char *label, const struct datum *xs, const struct datum *ys);

/* Each of these adds nothing where the series has no such plot. */
void pdist_add_histogram(struct document *document, const struct datum *series, bool small);
void pdist_add_order_plot(struct document *document, const struct datum *series, bool small);
/* The old above the new, on one axis. */
void pdist_add_both_histograms(struct document *document, const struct datum *comparison,
                               struct notation notation);

#endif
