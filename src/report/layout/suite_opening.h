/* The first sentences on many comparisons: what changed, what may have, and what to do. */
#ifndef PDIST_REPORT_LAYOUT_SUITE_OPENING_H
#define PDIST_REPORT_LAYOUT_SUITE_OPENING_H

#include "report/layout/comparison_words.h"
#include "report/layout/ranking.h"

struct suite_report {
    struct document *document;
    const struct datum *root, *list;
    struct ranked *rows; /* the worst news first */
    size_t count, tally[SHOWN_VERDICTS];
    bool metrics, stats, directions; /* they differ among the rows */
    bool has_history;
};

void pdist_add_suite_opening(const struct suite_report *r);

#endif
