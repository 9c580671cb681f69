/* A series reduced to the one number that stands for it on a curve or in a history. */
#ifndef PDIST_ANALYSIS_REDUCTION_H
#define PDIST_ANALYSIS_REDUCTION_H

#include "base/options.h"
#include "sample/series.h"

struct reduction {
    double value; /* NaN without samples */
    uint64_t n, skipped;
};

/* After --skip. False if memory ran out. */
bool pdist_reduce(const struct series *series, struct statistic statistic,
                  const struct options *options, struct reduction *reduction);

/* Notes what --skip removed from all the series of a curve or a history, if anything. */
void pdist_note_skipped(struct notes *notes, uint64_t skipped);

#endif
