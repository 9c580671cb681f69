/* Slow samples gathered into stalls, and the rhythm of those. */
#ifndef PDIST_ANALYSIS_EXPLAIN_STALLS_H
#define PDIST_ANALYSIS_EXPLAIN_STALLS_H

#include "analysis/explain/slowness.h"
#include "result/tree.h"
#include "stats/rhythm.h"

enum { WORST_STALLS = 10, MARKED_STALLS = 40 };

struct stall_mark {
    uint64_t index, samples; /* of its slowest sample, and how many it caught */
    double at;               /* when it began; NaN without times */
    double value;            /* of its slowest sample */
    double overrun; /* its seconds, if samples in a row made it far longer than any one; or 0 */
};

struct stalls {
    size_t count;
    uint64_t samples;
    double usual;         /* the median value of those on the beat, or else of all */
    double share_of_time; /* of the clock's, or without times of the sum of all samples */

    /* What their samples take beyond the median, for each sample of all. Failed attempts are no
     * samples, so stalls that caught some get at least their share of the time. */
    double excess;
    struct stall_mark worst[MARKED_STALLS]; /* slowest first */
    struct rhythm rhythm; /* in seconds where there are times; NaN if it is none */
};

/* False if memory ran out. */
bool pdist_find_stalls(const struct sequence *sequence, const struct slowness *slowness,
                       struct stalls *stalls);

void pdist_put_stalls(struct node series, const struct stalls *stalls, bool has_times);

#endif
