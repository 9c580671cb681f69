/* The meaning of a series, and what a verdict on it must say of that. */
#ifndef PDIST_SAMPLE_SERIES_MEANING_H
#define PDIST_SAMPLE_SERIES_MEANING_H

#include "base/failure.h"
#include "sample/series.h"

struct meaning pdist_meaning_of(const struct series *series);
void pdist_set_meaning(struct series *series, struct meaning meaning);

/* For an analysis whose verdict rests on the direction. The first refuses one that is disputed; the
 * second adds direction_assumed and not_gated where they apply. */
pdist_status pdist_require_direction(const struct series *series, struct meaning meaning,
                                     struct failure *failure);
void pdist_note_meaning(struct notes *notes, const struct series *series, struct meaning meaning);

#endif
