/* Metrics that do not vary by chance, and so need no statistics. */
#ifndef PDIST_ANALYSIS_COMPARE_EXACT_H
#define PDIST_ANALYSIS_COMPARE_EXACT_H

#include "analysis/compare/sides.h"

/* Completes a contrast that has its old and new figures; or returns false, and leaves it as it is,
 * where these samples need statistics. The old side's series says what the metric is. */
bool pdist_contrast_exactly(struct sides sides, double threshold, struct contrast *contrast);

#endif
