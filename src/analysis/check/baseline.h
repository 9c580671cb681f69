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

/* A new reference bounds the side that is worse. The first refuses a direction that is disputed.
 * The second notes, once each, the metrics whose direction is assumed and those that get no entry.
 */
pdist_status pdist_require_directions(const pdist_data *data, struct failure *failure);
void pdist_note_baseline(struct notes *notes, const pdist_data *data);

/* Without --refs, a baseline starts its own system afresh. This adds to it the entries that other
 * systems have in the file that it will replace. */
pdist_status pdist_keep_other_systems(struct node root, const struct gate_options *gating,
                                      struct failure *failure);

#endif
