/* The references file that --write-refs saves. */
#ifndef PDIST_ANALYSIS_CHECK_BASELINE_H
#define PDIST_ANALYSIS_CHECK_BASELINE_H

#include "analysis/check/references.h"
#include "options/analysis.h"

/* Adds `baseline`: an entry for --stat of each series, whose values are in `figures`, and those of
 * the file's references that these do not replace. */
void pdist_put_baseline(struct node root, const pdist_data *data, const double *figures,
                        const struct references *references, const struct analysis_options *options,
                        const char *system);

#endif
