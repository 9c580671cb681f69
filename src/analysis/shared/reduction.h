/* A series reduced to the one number that stands for it on a curve or in a history. */
#ifndef PDIST_ANALYSIS_SHARED_REDUCTION_H
#define PDIST_ANALYSIS_SHARED_REDUCTION_H

#include "options/analysis.h"
#include "sample/evidence.h"

struct reduction {
    double value; /* NaN without samples */
    uint64_t n;
};

/* What must be said of all the series of a curve or a history. Starts zeroed. */
struct caveats {
    uint64_t skipped;
    bool sketched;
    struct sketch_accuracy accuracy; /* the worst */
    bool in_buckets, in_open_bucket;
    double bucket_error; /* the most that a closed bucket leaves a value off by, as a share of it */
};

/* After --skip. Adds to the caveats. False if memory ran out. */
bool pdist_reduce(const struct series *series, struct statistic statistic,
                  const struct analysis_options *options, struct reduction *reduction,
                  struct caveats *caveats);

/* Likewise for one who has opened the evidence. */
void pdist_reduce_evidence(const struct evidence *evidence, struct statistic statistic,
                           const struct analysis_options *options, struct reduction *reduction,
                           struct caveats *caveats);

void pdist_note_caveats(struct notes *notes, struct caveats caveats);

#endif
