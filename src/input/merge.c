/* Whatever can fail is done first, where the caller cannot see it. */
#include "input/merge.h"

#include <math.h>
#include <stdlib.h>

#include "base/units.h"
#include "input/builder.h"
#include "sample/evidence.h"
#include "sample/sketch.h"

/* What becomes of one fresh series. */
struct pooling {
    struct series *into;  /* NULL where it stays a series of its own */
    uint32_t *runs;       /* zeros, for an `into` that has no runs yet */
    uint64_t *counts;     /* room, for an `into` that has no counts yet */
    struct notes notes;   /* of both */
    struct totals totals; /* of both, if either is a sketch */
};

static bool match(const struct pdist_data *data, const struct pdist_data *fresh,
                  struct pooling *poolings)
{
    struct dictionary identities = {0};

    size_t number;
    bool ok = true;
    for (size_t i = 0; ok && i < fresh->count; i++)
        ok = pdist_number_identity(&identities, fresh->series[i], &number);
    for (size_t i = 0; ok && i < data->count; i++) {
        ok = pdist_number_identity(&identities, data->series[i], &number);
        if (ok && number < fresh->count)
            poolings[number].into = data->series[i];
    }
    pdist_dictionary_free(&identities);

    return ok;
}

static pdist_status convert(struct series *series, const char *unit, struct failure *failure)
{
    double factor;
    bool ok = pdist_unit_factor(series->unit, unit, &factor);
    for (size_t i = 0; ok && factor != 1 && i < series->length; i++) {
        series->values[i] *= factor;
        ok = fabs(series->values[i]) <= MAX_MAGNITUDE;
    }
    pdist_scale_totals(&series->totals, factor);
    struct reference *reference = &series->reference;
    *reference = (struct reference){reference->given, reference->value * factor,
                                    reference->lower * factor, reference->upper * factor};
    if (ok)
        return PDIST_OK;
    return pdist_fail(failure, PDIST_BAD_INPUT,
                      "%s: cannot pool '%s' in %s with earlier samples in %s; give the inputs the "
                      "same unit, or leave out --pool",
                      series->file ? series->file : "values", series->name,
                      series->unit ? series->unit : "no unit", unit ? unit : "no unit");
}

static bool add_totals_of(const struct series *series, struct totals *totals)
{
    struct evidence evidence = {0};
    bool exact = series->totals.n == 0 && series->length > 0,
         done = !exact || pdist_evidence_open(&evidence, series, NULL, NULL, 1);
    if (done)
        pdist_add_totals(totals, exact ? pdist_totals_of(&evidence.sorted) : series->totals);
    pdist_evidence_free(&evidence);
    return done;
}

/* Pooled sketches stay apart as runs until they are so many that their memory matters. Where there
 * is none to join them with, they stay as they are. */
static void bound_sketches(struct series *series)
{
    enum { MOST_POOLED_VALUES = 400000 };
    struct pdist_sketch sketch = {0};
    if (series->totals.n > 0 && series->length > MOST_POOLED_VALUES &&
        pdist_sketch_add_series(&sketch, series))
        pdist_sketch_into_series(&sketch, series);
    pdist_sketch_clear(&sketch);
}

static pdist_status prepare(struct pooling *pooling, struct series *series, struct failure *failure)
{
    struct series *into = pooling->into;
    pdist_copy_other_notes(&pooling->notes, &into->notes);
    pdist_copy_other_notes(&pooling->notes, &series->notes);
    pdist_note_left_out(&pooling->notes, into->missing + series->missing,
                        into->failed + series->failed);
    if (series->total > MAX_SAMPLES - into->total)
        return pdist_fail(failure, PDIST_OVER_LIMIT,
                          "the counts of '%.60s' add up to 2^63 or more; check their column",
                          into->name);
    if (pooling->notes.failed || !pdist_series_reserve(into, series->length))
        return pdist_fail_memory(failure);
    if (!into->runs && series->length > 0 && (into->length > 0 || series->runs)) {
        pooling->runs = calloc(into->capacity, sizeof *pooling->runs);
        if (!pooling->runs)
            return pdist_fail_memory(failure);
    }
    if (series->counts && !into->counts) {
        pooling->counts = calloc(into->capacity, sizeof *pooling->counts);
        if (!pooling->counts)
            return pdist_fail_memory(failure);
    }
    pdist_status status = convert(series, into->unit, failure);
    if (status != PDIST_OK || into->totals.n + series->totals.n == 0)
        return status;
    return add_totals_of(into, &pooling->totals) && add_totals_of(series, &pooling->totals)
               ? PDIST_OK
               : pdist_fail_memory(failure);
}

static size_t count_runs(const struct series *series)
{
    return series->runs ? series->run_count : series->length > 0;
}

static void append_as_runs(struct pooling *pooling, const struct series *series)
{
    struct series *into = pooling->into;
    size_t earlier_runs = count_runs(into);
    if (!into->runs)
        into->runs = pooling->runs;
    pooling->runs = NULL;
    for (size_t i = 0; pooling->counts && i < into->length; i++)
        pooling->counts[i] = 1;
    if (!into->counts)
        into->counts = pooling->counts;
    pooling->counts = NULL;
    for (size_t i = 0; i < series->length; i++, into->length++) {
        into->values[into->length] = series->values[i];
        if (into->counts)
            into->counts[into->length] = series->counts ? series->counts[i] : 1;
        if (into->times)
            into->times[into->length] = series->times ? series->times[i] : NAN;
        if (into->runs)
            into->runs[into->length] =
                (uint32_t)earlier_runs + (series->runs ? series->runs[i] : 0);
    }
    into->run_count = into->runs ? earlier_runs + count_runs(series) : 0;
    into->unordered |= series->unordered;
    into->reference = series->reference.given ? series->reference : into->reference;
    into->total += series->total;
    into->totals = pooling->totals;
    bound_sketches(into);
    into->failed += series->failed;
    into->missing += series->missing;
    pdist_notes_free(&into->notes);
    into->notes = pooling->notes;
    pooling->notes = (struct notes){0};
}

pdist_status pdist_merge(struct pdist_data *data, struct pdist_data *fresh, bool pool,
                         struct failure *failure)
{
    struct pooling *poolings = calloc(fresh->count, sizeof *poolings);
    if (!poolings)
        return pdist_fail_memory(failure);
    pdist_status status = PDIST_OK;
    if (!pdist_data_reserve(data, fresh->count) || (pool && !match(data, fresh, poolings)))
        status = pdist_fail_memory(failure);
    for (size_t i = 0; status == PDIST_OK && i < fresh->count; i++)
        if (poolings[i].into)
            status = prepare(&poolings[i], fresh->series[i], failure);

    for (size_t i = 0; i < fresh->count; i++) {
        if (status == PDIST_OK && poolings[i].into) {
            append_as_runs(&poolings[i], fresh->series[i]);
        } else if (status == PDIST_OK) {
            data->series[data->count++] = fresh->series[i];
            fresh->series[i] = NULL;
        }
        free(poolings[i].runs);
        free(poolings[i].counts);
        pdist_notes_free(&poolings[i].notes);
    }
    free(poolings);
    data->bytes += status == PDIST_OK ? fresh->bytes : 0;
    return status;
}
