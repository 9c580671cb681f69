/* One analysis put to every series, on all threads. */
#ifndef PDIST_ANALYSIS_SHARED_EACH_SERIES_H
#define PDIST_ANALYSIS_SHARED_EACH_SERIES_H

#include "options/analysis.h"
#include "result/tree.h"
#include "sample/evidence.h"

/* Opens a series as the options say: --skip applies. False if memory ran out; free it either way.
 */
bool pdist_open_as_asked(struct evidence *evidence, const struct series *series,
                         const struct analysis_options *options);

struct series_analysis {
    size_t findings_size;
    /* Fills zeroed findings, which must not refer to the sample. False if memory ran out. */
    bool (*analyse)(const struct evidence *evidence, const struct analysis_options *options,
                    void *findings);
    void (*put)(struct node series, const void *findings, const struct analysis_options *options);
    void (*release)(void *findings);
};

/* Adds the list `series` to `root`, in the order of the data. */
void pdist_put_each_series(struct node root, const pdist_data *data,
                           const struct analysis_options *options,
                           const struct series_analysis *analysis);

#endif
