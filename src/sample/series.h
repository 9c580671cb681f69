/* A series as it was read: what it is, and its values in the order of the input. */
#ifndef PDIST_SAMPLE_SERIES_H
#define PDIST_SAMPLE_SERIES_H

#include "base/notes.h"

/* The largest magnitude of a value. Its square, and so any variance, is still finite. */
#define MAX_MAGNITUDE 1e150

struct parameter {
    char *name, *value;
};

/* A series owns all that it points to. Its text is valid UTF-8, and its values are finite. */
struct series {
    /* These three identify it. */
    char *name, *metric;
    struct parameter *parameters;
    size_t parameter_count;

    char *file; /* NULL for values from memory */
    char *unit; /* NULL where unknown */
    bool higher_is_better;

    double *values;
    size_t length, capacity;
    uint64_t *counts; /* how often each value occurred, at least once; NULL where all did once */
    uint32_t *runs;   /* each value's run, numbered by first appearance; NULL where there is one */
    size_t run_count; /* 0 where `runs` is NULL */
    bool unordered;   /* the format does not keep the order of measurement */

    uint64_t failed, missing; /* left out of `values` */
    struct notes notes;       /* what the reader has to say, on those two as well */
};

/* The public handle: series in order of first appearance. */
struct pdist_data {
    struct series **series;
    size_t count, capacity;
};

/* An empty series with copies of `name` and `metric`, or NULL if memory ran out. */
struct series *pdist_series_new(const char *name, const char *metric);
void pdist_series_free(struct series *series);

/* Makes room for `more` values after the last, and for their runs and counts if the series has
 * those. False if memory ran out. */
bool pdist_series_reserve(struct series *series, size_t more);

/* Makes room for `more` series after the last. False if memory ran out. */
bool pdist_data_reserve(struct pdist_data *data, size_t more);

/* Frees every series, and leaves `data` empty. */
void pdist_data_clear(struct pdist_data *data);

#endif
