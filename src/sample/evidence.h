/* A series made ready for analysis: arranged by run, rid of warm-up, and sorted once. */
#ifndef PDIST_SAMPLE_EVIDENCE_H
#define PDIST_SAMPLE_EVIDENCE_H

#include "sample/series.h"
#include "sample/sorted.h"

struct evidence {
    const struct series *series;

    const double *values;   /* run after run, each in its own order */
    const uint64_t *counts; /* of each value; NULL where all count once */
    size_t length;
    size_t *run_starts; /* into `values`, and then the length */
    size_t run_count;   /* of runs with values */
    bool ordered;       /* the order is that of measurement: not sorted, and not a histogram */
    uint64_t skipped;

    struct sorted sorted;

    /* What `values` and `counts` point to, if not into the series. */
    double *own_values;
    uint64_t *own_counts;
};

/* How many of a run's first values to leave out. SIZE_MAX reports that memory ran out. */
typedef size_t skip_function(const void *shared, const double *values, size_t length);

/* `skip` may be NULL, and is not asked where there is no order. The series must outlive the sample.
 * False if memory ran out; free the sample either way. */
bool pdist_evidence_open(struct evidence *evidence, const struct series *series,
                         skip_function *skip, const void *shared, size_t threads);
void pdist_evidence_free(struct evidence *evidence);

/* Sorts the values from `start` up to `end`. False if memory ran out; free `sorted` either way. */
bool pdist_sort_part(const struct evidence *evidence, size_t start, size_t end, size_t threads,
                     struct sorted *sorted);

static inline size_t run_length(const struct evidence *evidence, size_t run)
{
    return evidence->run_starts[run + 1] - evidence->run_starts[run];
}

#endif
