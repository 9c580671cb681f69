/* The history of every benchmark in some data. */
#ifndef PDIST_ANALYSIS_SHARED_HISTORIES_H
#define PDIST_ANALYSIS_SHARED_HISTORIES_H

#include "analysis/shared/history.h"

struct histories {
    struct history *at; /* one for each identity, in order of first appearance */
    size_t count;
};

/* Free the histories even after a failure. */
pdist_status pdist_make_histories(const pdist_data *data, const struct analysis_options *options,
                                  struct histories *histories, struct failure *failure);
void pdist_histories_free(struct histories *histories);

#endif
