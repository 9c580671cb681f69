/* The items of a list in the order in which a reader should meet them. */
#ifndef PDIST_REPORT_LAYOUT_RANKING_H
#define PDIST_REPORT_LAYOUT_RANKING_H

#include "report/document.h"
#include "report/layout/layout.h"

struct ranked {
    const struct datum *item;
    double weight;
    size_t place; /* in the list */
};

/* The order of the input serves only for a list that the eye takes in at once. */
enum { MOST_UNSORTED = 20 };

/* The heaviest first, and equals in their own order, or in a long list by name; for free(). NULL if
 * memory ran out, which fails the document. `weigh` never gives NaN. */
struct ranked *
pdist_rank_items(struct document *document, const struct datum *root, const struct datum *list,
                 double (*weigh)(const struct datum *root, const struct datum *item));

/* The same for the series of a result that ranks them: as they are listed, but many by rank. */
struct ranked *pdist_series_in_order(struct document *document, const struct datum *root);

/* A sentence with more names than this is hard to read. */
enum { MOST_NAMED = 3 };

/* Lengthens the latest span by item number `place` of `count`, in a list of names that `opening`
 * begins: "a, b, c and 4 more". */
void pdist_name_among(struct document *document, const struct datum *item, bool metrics,
                      const char *opening, size_t place, size_t count);

/* The same for all the items of a list that pass a test. */
void pdist_name_items(struct document *document, const struct datum *list, item_test *is_named,
                      const char *opening);

/* Lengthens the latest span by an item's label, with its metric if `metrics` and that says more. */
void pdist_extend_by_name(struct document *document, const struct datum *item, bool metrics);

/* About how many bytes that takes in a sentence, together with a figure. */
size_t pdist_size_of_mention(const struct datum *item, bool metrics);

#endif
