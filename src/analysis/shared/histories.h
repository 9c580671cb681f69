/* The history of each benchmark in some data. A benchmark is known by what it measures, so that
 * "time_ms" and "Time (us)" have one history. */
#ifndef PDIST_ANALYSIS_SHARED_HISTORIES_H
#define PDIST_ANALYSIS_SHARED_HISTORIES_H

#include "analysis/shared/history.h"
#include "base/dictionary.h"

struct histories {
    const struct analysis_options *options;
    struct history *at; /* one for each identity, in order of first appearance */
    size_t count;
    struct dictionary identities; /* numbered as the histories are */
};

/* Free the histories even after a failure. */
pdist_status pdist_make_histories(const pdist_data *data, const struct analysis_options *options,
                                  struct histories *histories, struct failure *failure);
void pdist_histories_free(struct histories *histories);

/* Sets *number to that of the series' history, or to their count if it has none. False if memory
 * ran out. */
bool pdist_find_history(const struct histories *histories, const struct series *series,
                        size_t *number);

#endif
