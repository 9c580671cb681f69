/* Buckets that overlap, as those of unlike layouts do once pooled. The count at an edge that cuts a
 * bucket is not known, and an even spread would put a false shape there. So each model shares a
 * bucket among its pieces by its own CDF, and is held only to what the buckets do say. */
#ifndef PDIST_MODEL_OVERLAP_H
#define PDIST_MODEL_OVERLAP_H

#include "model/cells.h"
#include "model/distance.h"
#include "sample/evidence.h"

/* Moves a model that was fitted to the even spread to the maximum of the buckets' own likelihood.
 * Both return false if memory ran out. */
bool pdist_refit_to_overlap(const struct evidence *evidence, struct fences fences, size_t edges,
                            struct model *model);

bool pdist_gap_to_overlap(const struct evidence *evidence, const struct model *model,
                          struct gap *gap);

#endif
