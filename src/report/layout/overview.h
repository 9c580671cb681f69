/* Many series, a row each, in the order of the input. */
#ifndef PDIST_REPORT_LAYOUT_OVERVIEW_H
#define PDIST_REPORT_LAYOUT_OVERVIEW_H

#include "report/document.h"
#include "result/tree.h"

/* What a command adds to the table of many series. */
struct overview {
    /* Returns false if the samples are too few to say more of their shape. */
    bool (*add_answer)(struct document *document, const struct datum *root);
    void (*add_columns)(struct document *document);
    void (*add_cells)(struct document *document, const struct datum *root,
                      const struct datum *series, struct notation notation);
    /* Between the heading and the notes of a series that has some spread. */
    void (*add_report)(struct document *document, const struct datum *root,
                       const struct datum *series);
};

/* "none", "all", or the number. */
struct phrase pdist_say_how_many(uint64_t some, uint64_t all);

/* Adds the report of a lone series. Of many, adds a row each, and with details their reports. */
void pdist_add_all_series(struct document *document, const struct datum *root,
                          const struct overview *overview);

#endif
