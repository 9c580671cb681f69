/* The room for a series' values, and for the runs, counts, times and buckets that go with them. */
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sample/series.h"

/* A capacity is this many items short of a power of two. That leaves room for malloc's header, so
 * that a large array fills a whole number of huge pages, which realloc moves without copying. */
enum { CAPACITY_SHORTFALL = 8 };

/* From this size, the unused end of a huge page is a small part of an array. */
enum { HUGE_ARRAY_BYTES = 6 << 20 };

/* The advice covers every page that the array touches: advice on a part of a mapping would split
 * it, and realloc would then have to copy. */
static void *resize(void *array, size_t count, size_t item_size)
{
    char *resized = reallocarray(array, count, item_size);
#ifdef MADV_HUGEPAGE
    if (resized && count * item_size >= HUGE_ARRAY_BYTES) {
        size_t into_page = (uintptr_t)resized % (size_t)sysconf(_SC_PAGESIZE);
        madvise(resized - into_page, into_page + count * item_size, MADV_HUGEPAGE);
    }
#endif
    return resized;
}

bool pdist_series_reserve(struct series *series, size_t more)
{
    if (more <= series->capacity - series->length)
        return true;
    if (more > SIZE_MAX / 4 - series->length)
        return false;
    size_t capacity = CAPACITY_SHORTFALL;
    while (capacity < series->length + more)
        capacity = 2 * capacity + CAPACITY_SHORTFALL;

    double *values = resize(series->values, capacity, sizeof *values);
    if (!values)
        return false;
    series->values = values;
    if (series->runs) {
        uint32_t *runs = resize(series->runs, capacity, sizeof *runs);
        if (!runs)
            return false;
        series->runs = runs;
    }
    if (series->counts) {
        uint64_t *counts = resize(series->counts, capacity, sizeof *counts);
        if (!counts)
            return false;
        series->counts = counts;
    }
    if (series->times) {
        double *times = resize(series->times, capacity, sizeof *times);
        if (!times)
            return false;
        series->times = times;
    }
    if (series->buckets) {
        struct bucket *buckets = resize(series->buckets, capacity, sizeof *buckets);
        if (!buckets)
            return false;
        series->buckets = buckets;
    }
    series->capacity = capacity;
    return true;
}

static void *new_column(struct series *series, size_t item_size)
{
    return pdist_series_reserve(series, 1) ? calloc(series->capacity, item_size) : NULL;
}

bool pdist_series_keep_runs(struct series *series)
{
    if (!series->runs)
        series->runs = new_column(series, sizeof *series->runs);
    return series->runs != NULL;
}

bool pdist_series_keep_counts(struct series *series)
{
    if (series->counts)
        return true;
    series->counts = new_column(series, sizeof *series->counts);
    for (size_t i = 0; series->counts && i < series->length; i++)
        series->counts[i] = 1;
    return series->counts != NULL;
}

bool pdist_series_keep_times(struct series *series)
{
    if (series->times)
        return true;
    series->times = new_column(series, sizeof *series->times);
    for (size_t i = 0; series->times && i < series->length; i++)
        series->times[i] = NAN;
    return series->times != NULL;
}

bool pdist_series_keep_buckets(struct series *series)
{
    if (series->buckets)
        return true;
    series->buckets = new_column(series, sizeof *series->buckets);
    for (size_t i = 0; series->buckets && i < series->length; i++)
        series->buckets[i] = (struct bucket){series->values[i], series->values[i]};
    series->exact = (struct exact_figures){NAN, NAN, NAN};
    return series->buckets != NULL;
}

void pdist_series_drop_values(struct series *series)
{
    free(series->values);
    free(series->counts);
    free(series->runs);
    free(series->times);
    free(series->buckets);
    pdist_grid_clear(&series->grid);
    pdist_fields_free(&series->fields);
    pdist_dictionary_free(&series->run_names);
    series->values = series->times = NULL;
    series->counts = NULL;
    series->runs = NULL;
    series->buckets = NULL;
    series->length = series->capacity = series->run_count = 0;
}
