/* From a change and its error to a verdict. */
#ifndef PDIST_ANALYSIS_COMPARE_VERDICT_H
#define PDIST_ANALYSIS_COMPARE_VERDICT_H

#include "analysis/compare/sides.h"

/* With fewer runs a side, their spread is too poorly known to decide much. */
enum { FEWEST_USEFUL_RUNS = 5 };

/* Fills what follows from the change. It may be called again when that is better known. */
void pdist_decide(const struct analysis_options *options, struct contrast *contrast);

/* The least change for the worse, as a fraction of the old value, that would be shown at `alpha`
 * four times in five. NaN where none would be. */
double pdist_detectable(const struct contrast *contrast, double alpha);

#endif
