/* Decides what a metric is, from the words that people use for it. */
#ifndef PDIST_INPUT_METRIC_H
#define PDIST_INPUT_METRIC_H

#include "options/reading.h"
#include "sample/series.h"

/* Weighs the options, a stored direction, the unit, the metric's name and the heading. Declarations
 * come later, since they may stand anywhere. */
struct meaning pdist_decide_meaning(const struct series_facts *facts,
                                    const struct reading_options *options);

#endif
