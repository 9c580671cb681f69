/* One benchmark, old against new: the change, how sure it is, and the verdict. */
#ifndef PDIST_ANALYSIS_COMPARE_CONTRAST_H
#define PDIST_ANALYSIS_COMPARE_CONTRAST_H

#include "analysis/compare/sides.h"
#include "stats/statistic.h"

/* Under options->paired, the sides must be equally long and ordered. False if memory ran out. */
bool pdist_contrast(struct sides sides, const struct analysis_options *options,
                    struct contrast *contrast, struct notes *notes);

#endif
