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

/* Likewise in the unit and direction of another series, to which its own unit converts. */
bool pdist_open_like(struct evidence *evidence, const struct series *series,
                     const struct series *like, const struct analysis_options *options);

struct series_analysis {
    size_t findings_size;
    /* Fills zeroed findings, which must not refer to the sample. False if memory ran out. */
    bool (*analyse)(const struct evidence *evidence, const struct analysis_options *options,
                    void *findings);
    /* It is called on any thread, as `analyse` is. */
    void (*put)(struct node series, const void *findings, const struct analysis_options *options);
    void (*release)(void *findings);
};

/* What another analysis does with a series and its findings, while its evidence is open. It is
 * called on any thread. False if memory ran out. */
struct follow_up {
    bool (*call)(void *shared, size_t index, const struct evidence *evidence, const void *findings);
    void *shared;
};

/* The findings of one analysis, in the order of the data. */
struct study {
    const pdist_data *data;
    const struct analysis_options *options;
    const struct series_analysis *analysis;
    const struct follow_up *follow_up; /* or NULL */
    char *findings;
};

/* The arguments must outlive the study. False if memory ran out; free the study either way. */
bool pdist_study_each_series(const pdist_data *data, const struct analysis_options *options,
                             const struct series_analysis *analysis,
                             const struct follow_up *follow_up, struct study *study);
void pdist_study_free(struct study *study);

static inline void *findings_at(const struct study *study, size_t index)
{
    return study->findings + index * study->analysis->findings_size;
}

/* Adds the keys that another analysis has for the series of this index. */
typedef void series_addition(struct node series, const void *shared, size_t index);

/* Adds the list `series` to `root`. `addition` may be NULL. */
void pdist_put_study(struct node root, const struct study *study, series_addition *addition,
                     const void *shared);

#endif
