/* The summary in two numbers, whether it is enough, and what to quote if it is not. */
#ifndef PDIST_REPORT_LAYOUT_TWO_NUMBERS_H
#define PDIST_REPORT_LAYOUT_TWO_NUMBERS_H

#include "report/document.h"
#include "result/tree.h"

/* Adds a sentence with the floor and the scale, one with the verdict and the shape, and advice, to
 * which they yield if `yields`. Returns false if buckets hide the two numbers, and says that
 * instead. */
bool pdist_add_two_numbers(struct document *document, const struct datum *series, bool yields);

/* Continues a line with them. */
void pdist_add_two_numbers_briefly(struct document *document, const struct datum *series);

/* Adds a sentence on the series of a list for which they are enough, and returns the advice that
 * follows from it. Returns NULL, and adds nothing, if none can be judged. */
const char *pdist_add_two_numbers_of_many(struct document *document, const struct datum *list);

#endif
