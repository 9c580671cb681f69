/* Adding samples to the builder's series, or under --stream to their sketches. */
#include <stdlib.h>

#include "input/builder.h"
#include "sample/sketch.h"

/* A sample is held in order and sorted. */
enum { BYTES_A_SAMPLE = 2 * sizeof(double) };

static uint64_t bytes_a_sample(const struct series *series)
{
    return BYTES_A_SAMPLE + (series->runs ? sizeof(uint32_t) + sizeof(double) : 0) +
           (series->counts ? 2 * sizeof(uint64_t) : 0) + (series->times ? sizeof(double) : 0);
}

/* Readies a series' sketch for `count` more samples. Only the first take up more room. */
static pdist_status grow_sketch(struct builder *builder, struct series *series, uint64_t count)
{
    const uint64_t growing_until = 8 * (uint64_t)LEVEL_CAPACITY;
    if (count > MAX_SAMPLES - series->total)
        return pdist_fail(builder->failure, PDIST_OVER_LIMIT,
                          "%s: '%.60s' has 2^63 samples or more", builder->label, series->name);
    if (!series->growing)
        series->growing = calloc(1, sizeof *series->growing);
    uint64_t before = series->total < growing_until ? series->total : growing_until;
    series->total += count;
    uint64_t after = series->total < growing_until ? series->total : growing_until;
    return series->growing ? pdist_builder_spend(builder, (after - before) * BYTES_A_SAMPLE)
                           : pdist_fail_memory(builder->failure);
}

pdist_status pdist_builder_sketch(struct builder *builder, size_t series,
                                  const struct pdist_sketch *sketch)
{
    struct series *to = builder->data.series[series];
    pdist_status status = grow_sketch(builder, to, sketch->totals.n + sketch->fresh.count);
    return status != PDIST_OK || pdist_sketch_add_sketch(to->growing, sketch)
               ? status
               : pdist_fail_memory(builder->failure);
}

pdist_status pdist_builder_append(struct builder *builder, size_t series, uint32_t run,
                                  const double *values, size_t count)
{
    if (series == UNWANTED || count == 0)
        return PDIST_OK;
    struct series *to = builder->data.series[series];
    if (builder->options->stream) {
        pdist_status status = grow_sketch(builder, to, count);
        return status != PDIST_OK || pdist_sketch_add(to->growing, values, count)
                   ? status
                   : pdist_fail_memory(builder->failure);
    }
    pdist_status status = pdist_builder_spend(builder, count * bytes_a_sample(to));
    if (status != PDIST_OK)
        return status;
    if (count > to->capacity - to->length && !pdist_series_reserve(to, count))
        return pdist_fail_memory(builder->failure);
    memcpy(to->values + to->length, values, count * sizeof *values);
    for (size_t i = 0; to->runs && i < count; i++)
        to->runs[to->length + i] = run;
    for (size_t i = 0; to->counts && i < count; i++)
        to->counts[to->length + i] = 1;
    for (size_t i = 0; to->times && i < count; i++)
        to->times[to->length + i] = NAN;
    to->length += count;
    to->total += count;
    return PDIST_OK;
}

pdist_status pdist_builder_add(struct builder *builder, size_t series, const struct record *record)
{
    if (series == UNWANTED)
        return PDIST_OK;
    struct series *to = builder->data.series[series];
    uint64_t count = record->count > 0 ? record->count : 1;
    if (count > MAX_SAMPLES - to->total - to->failed - to->missing)
        return pdist_fail(builder->failure, PDIST_OVER_LIMIT,
                          "%s: the counts of '%.60s' add up to 2^63 or more; check their column",
                          builder->label, to->name);
    bool left_out = record->failed && (!builder->options->keep_failed || isnan(record->value));
    if (left_out || isnan(record->value)) {
        *(left_out ? &to->failed : &to->missing) += count;
        to->left_out_at = greater(record->has_time ? record->time : 0, to->left_out_at);
        return PDIST_OK;
    }
    if (fabs(record->value) > MAX_MAGNITUDE)
        return pdist_builder_refuse(builder, "'%.60s' has the value %g, beyond %g; remove it",
                                    to->name, record->value, MAX_MAGNITUDE);
    if (builder->options->stream && count > 1) {
        pdist_status status = grow_sketch(builder, to, count);
        return status != PDIST_OK || pdist_sketch_add_counted(to->growing, record->value, count)
                   ? status
                   : pdist_fail_memory(builder->failure);
    }
    if (builder->options->stream)
        return pdist_builder_append(builder, series, 0, &record->value, 1);
    if ((record->count > 0 && !pdist_series_keep_counts(to)) ||
        (record->has_time && !pdist_series_keep_times(to)))
        return pdist_fail_memory(builder->failure);

    uint32_t run = 0;
    pdist_status status =
        record->run.text ? pdist_builder_run(builder, series, record->run, &run) : PDIST_OK;
    if (status == PDIST_OK)
        status = pdist_builder_append(builder, series, run, &record->value, 1);
    if (status != PDIST_OK)
        return status;
    to->total += count - 1;
    if (to->counts)
        to->counts[to->length - 1] = count;
    if (record->has_time)
        to->times[to->length - 1] = record->time;
    return PDIST_OK;
}

void pdist_builder_miss(struct builder *builder, size_t series, uint64_t count)
{
    if (series != UNWANTED)
        builder->data.series[series]->missing += count;
}

void pdist_builder_fail(struct builder *builder, size_t series, uint64_t count)
{
    if (series != UNWANTED)
        builder->data.series[series]->failed += count;
}
