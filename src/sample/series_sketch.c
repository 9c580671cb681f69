#include "sample/series_sketch.h"

#include <stdlib.h>

bool pdist_grid_add_series(struct grid *grid, const struct series *series)
{
    return keeps_every_sample(&series->totals)
               ? pdist_grid_add(grid, series->values, series->counts, series->length)
               : pdist_grid_add_grid(grid, &series->grid);
}

bool pdist_sketch_add_series(struct pdist_sketch *sketch, const struct series *series)
{
    if (!series->counts)
        return pdist_sketch_add(sketch, series->values, series->length);
    bool done = true, sketched = series->totals.n > 0;
    pdist_add_totals(&sketch->totals, series->totals);
    for (size_t i = 0; done && i < series->length; i++)
        done = (sketched ? pdist_sketch_place : pdist_sketch_add_counted)(sketch, series->values[i],
                                                                          series->counts[i]);
    return done && (!sketched || pdist_grid_add_series(&sketch->grid, series));
}

bool pdist_sketch_into_series(struct pdist_sketch *sketch, struct series *series)
{
    if (!pdist_sketch_settle(sketch))
        return false;
    size_t length = 0;
    for (size_t height = 0; height < SKETCH_LEVELS; height++)
        length += sketch->levels[height].count;
    double *values = calloc(length + 1, sizeof *values);
    uint64_t *counts = calloc(length + 1, sizeof *counts);
    if (!values || !counts) {
        free(values);
        free(counts);
        return false;
    }
    pdist_series_drop_values(series);
    series->values = values;
    series->counts = counts;
    series->capacity = length + 1;
    for (size_t height = 0; height < SKETCH_LEVELS; height++) {
        for (size_t i = 0; i < sketch->levels[height].count; i++) {
            values[series->length] = sketch->levels[height].values[i];
            counts[series->length++] = UINT64_C(1) << height;
        }
    }
    for (size_t i = 0; i < series->attempts.count; i++) {
        struct failed_attempt *attempt = &series->attempts.at[i];
        attempt->position = 0;
        attempt->run = attempt->in_empty_run ? attempt->run : 0;
    }
    if (!keeps_every_sample(&sketch->totals)) {
        series->grid = sketch->grid;
        sketch->grid = (struct grid){0};
    }
    series->totals = sketch->totals;
    series->total = sketch->totals.n;
    return true;
}
