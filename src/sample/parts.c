#include "sample/parts.h"

#include <stdlib.h>

struct entry {
    double key; /* equal for the values of one part */
    size_t index;
};

static int compare_entries(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->index > b->index) - (a->index < b->index);
}

static void sort_by_part(const struct series *series, struct entry *entries)
{
    bool dated = series->times != NULL;
    for (size_t i = 0; dated && i < series->length; i++)
        dated = !isnan(series->times[i]);
    for (size_t i = 0; i < series->length; i++)
        entries[i] = (struct entry){series->runs      ? series->runs[i]
                                    : dated           ? series->times[i]
                                    : series->buckets ? 0
                                                      : (double)i,
                                    i};
    qsort(entries, series->length, sizeof *entries, compare_entries);
}

static bool make_room(struct series *part, const struct series *series)
{
    return pdist_series_reserve(part, series->length) &&
           (!series->counts || pdist_series_keep_counts(part)) &&
           (!series->buckets || pdist_series_keep_buckets(part));
}

static void copy_value(struct series *part, const struct series *series, size_t index)
{
    if (series->counts)
        part->counts[part->length] = series->counts[index];
    if (series->buckets)
        part->buckets[part->length] = series->buckets[index];
    part->values[part->length++] = series->values[index];
    part->total += series->counts ? series->counts[index] : 1;
}

pdist_status pdist_visit_parts(const struct series *series, part_visitor *visit, void *shared,
                               struct failure *failure)
{
    struct series part = {.unordered = series->unordered,
                          .higher_is_better = series->higher_is_better};
    struct entry *entries = calloc(series->length + 1, sizeof *entries);
    if (!entries)
        return pdist_fail_memory(failure);
    sort_by_part(series, entries);
    pdist_status status = make_room(&part, series) ? PDIST_OK : pdist_fail_memory(failure);
    for (size_t start = 0, end = 0; start < series->length && status == PDIST_OK; start = end) {
        double time = NAN;
        part.length = part.total = 0;
        for (; end < series->length && entries[end].key == entries[start].key; end++) {
            copy_value(&part, series, entries[end].index);
            time = series->times ? fmin(time, series->times[entries[end].index]) : NAN;
        }
        status =
            visit(shared, &part, time,
                  series->runs ? pdist_run_name(series, series->runs[entries[start].index]) : NULL);
    }
    pdist_series_drop_values(&part);
    free(entries);
    return status;
}

bool pdist_has_a_dated_run_a_value(const struct series *series)
{
    return series->times && series->run_count == series->length;
}
