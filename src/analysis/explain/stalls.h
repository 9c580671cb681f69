/* Slow samples gathered into stalls, and the rhythm of those. */
#ifndef PDIST_ANALYSIS_EXPLAIN_STALLS_H
#define PDIST_ANALYSIS_EXPLAIN_STALLS_H

#include "analysis/explain/slowness.h"
#include "result/schema.h"
#include "stats/rhythm.h"

/* How many stalls the result lists, and how many the heat map marks. */
enum { WORST_STALLS = 10, MARKED_STALLS = 40 };

struct stall_mark {
    uint64_t index, samples; /* the number of its slowest sample, and how many it caught */
    double at;               /* when it began; NaN without times */
    double value;            /* of its slowest sample */

    /* How long it lasted, if overlapping samples made it far longer than any one; or NaN. */
    double overlap_seconds;
};

struct stalls {
    size_t count;
    uint64_t samples, failed; /* the attempts that they caught, and how many of those failed */
    double typical;           /* the median value of the periodic ones, or else of all */
    double share_of_time;     /* of the elapsed time, or else of the sum of all samples */

    /* What they add to the mean of all samples. Failed attempts are not samples, so stalls that
     * caught some get at least their share of the time. */
    double excess;
    struct stall_mark worst[MARKED_STALLS]; /* slowest first */
    struct rhythm rhythm; /* in seconds where there are times; NaN if it is none */
};

/* False if memory ran out. */
bool pdist_find_stalls(const struct sequence *sequence, const struct slowness *slowness,
                       struct stalls *stalls);

/* Of a `struct stalls`, without its rhythm. */
extern const struct schema pdist_stalls_schema;

#endif
