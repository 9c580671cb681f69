#include "sample/series.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A capacity is this many items short of a power of two. That leaves room for malloc's header, so
 * that a large array fills a whole number of huge pages, which realloc moves without copying. */
enum { CAPACITY_SHORTFALL = 8 };

/* From this size, the unused end of a huge page is a small part of an array. */
enum { HUGE_ARRAY_BYTES = 6 << 20 };

struct series *pdist_series_new(const char *name, const char *metric)
{
    struct series *series = calloc(1, sizeof *series);
    if (!series)
        return NULL;
    series->name = strdup(name);
    series->metric = strdup(metric);
    if (series->name && series->metric)
        return series;
    pdist_series_free(series);
    return NULL;
}

void pdist_series_free(struct series *series)
{
    if (!series)
        return;
    for (size_t i = 0; i < series->parameter_count; i++) {
        free(series->parameters[i].name);
        free(series->parameters[i].value);
    }
    free(series->parameters);
    free(series->name);
    free(series->metric);
    free(series->file);
    free(series->unit);
    free(series->values);
    free(series->counts);
    free(series->runs);
    pdist_notes_free(&series->notes);
    free(series);
}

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
    series->capacity = capacity;
    return true;
}

bool pdist_data_reserve(struct pdist_data *data, size_t more)
{
    if (more <= data->capacity - data->count)
        return true;
    size_t capacity = 2 * (data->count + more);
    struct series **series = reallocarray(data->series, capacity, sizeof(struct series *));
    if (!series)
        return false;
    data->series = series;
    data->capacity = capacity;
    return true;
}

void pdist_data_clear(struct pdist_data *data)
{
    for (size_t i = 0; i < data->count; i++)
        pdist_series_free(data->series[i]);
    free(data->series);
    *data = (struct pdist_data){0};
}
