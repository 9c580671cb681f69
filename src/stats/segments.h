/* The evidence in a few parts, for questions that must be put to each part alone. */
#ifndef PDIST_STATS_SEGMENTS_H
#define PDIST_STATS_SEGMENTS_H

#include "sample/evidence.h"

/* So few that each is long beside the machine's memory of its state, and still 5 degrees of
 * freedom. */
enum { BLOCKS_OF_A_RUN = 6 };

/* Whether there are several runs, and they are more than single samples. */
bool pdist_has_runs(const struct evidence *evidence);

/* The segments are the runs if there are those; or else equal blocks of the order, if it is long
 * enough; or else there are none. */
size_t pdist_segment_count(const struct evidence *evidence);

typedef void segment_visitor(void *shared, size_t index, const struct sorted *segment);

/* Visits each segment, sorted. False if memory ran out. */
bool pdist_visit_segments(const struct evidence *evidence, segment_visitor *visit, void *shared);

#endif
