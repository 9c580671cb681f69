#include "input/builder.h"

#include <stdlib.h>

#include "base/phrase.h"
#include "base/units.h"

void pdist_identity_key(struct buffer *key, const char *name, const char *metric)
{
    key->length = 0;
    pdist_append_bytes(key, name, strlen(name) + 1);
    pdist_append_bytes(key, metric, strlen(metric) + 1);
}

static bool look_up_key(const struct buffer *key, struct dictionary *dictionary, size_t *number)
{
    return !key->failed &&
           pdist_dictionary_add(dictionary, (struct span){key->text, key->length}, number);
}

static bool add_series(struct builder *builder, const struct description *description)
{
    if (!pdist_data_reserve(&builder->data, 1))
        return false;
    struct series *series = pdist_series_new(description->name, description->metric);
    if (!series)
        return false;
    builder->data.series[builder->data.count++] = series;

    const char *unit = description->unit ? description->unit : builder->options->unit;
    const struct unit *known = unit ? pdist_unit_find(unit, strlen(unit)) : NULL;
    series->unit = unit ? strdup(known ? known->name : unit) : NULL;
    series->file = builder->label ? strdup(builder->label) : NULL;
    series->higher_is_better =
        builder->options->higher_is_better || pdist_unit_is_rate(series->unit);
    return (series->unit || !unit) && (series->file || !builder->label);
}

pdist_status pdist_builder_series(struct builder *builder, const struct description *description,
                                  size_t *series)
{
    pdist_identity_key(&builder->key, description->name, description->metric);
    if (!look_up_key(&builder->key, &builder->identities, series))
        return pdist_fail_memory(builder->failure);
    if (*series == MAX_SERIES)
        return pdist_fail(builder->failure, PDIST_OVER_LIMIT,
                          "%s: there are more than %s series; choose --by with fewer values",
                          builder->label, pdist_say_count(MAX_SERIES).text);
    if (*series == builder->data.count && !add_series(builder, description))
        return pdist_fail_memory(builder->failure);
    return PDIST_OK;
}

/* Numbers the run that is last in builder->runs. A series has no `runs` until its second. */
static bool add_run(struct builder *builder, struct series *series)
{
    uint32_t *numbers =
        reallocarray(builder->run_numbers, builder->runs.slot_count / 2, sizeof *numbers);
    if (!numbers)
        return false;
    builder->run_numbers = numbers;
    if (series->run_count == 1) {
        if (!pdist_series_reserve(series, 1))
            return false;
        series->runs = calloc(series->capacity, sizeof *series->runs);
        if (!series->runs)
            return false;
    }
    numbers[builder->runs.count - 1] = (uint32_t)series->run_count++;
    return true;
}

pdist_status pdist_builder_run(struct builder *builder, size_t series, struct span name,
                               uint32_t *run)
{
    builder->key.length = 0;
    pdist_append_bytes(&builder->key, (const char *)&series, sizeof series);
    pdist_append_bytes(&builder->key, name.text, name.length);
    size_t known = builder->runs.count, number;
    if (!look_up_key(&builder->key, &builder->runs, &number) ||
        (number == known && !add_run(builder, builder->data.series[series])))
        return pdist_fail_memory(builder->failure);
    *run = builder->run_numbers[number];
    return PDIST_OK;
}

pdist_status pdist_builder_append(struct builder *builder, size_t series, uint32_t run,
                                  const double *values, size_t count)
{
    struct series *to = builder->data.series[series];
    if (count == 0)
        return PDIST_OK;
    if (count > to->capacity - to->length && !pdist_series_reserve(to, count))
        return pdist_fail_memory(builder->failure);
    memcpy(to->values + to->length, values, count * sizeof *values);
    for (size_t i = 0; to->runs && i < count; i++)
        to->runs[to->length + i] = run;
    to->length += count;
    return PDIST_OK;
}

void pdist_builder_miss(struct builder *builder, size_t series, uint64_t count)
{
    builder->data.series[series]->missing += count;
}

void pdist_note_missing(struct notes *notes, uint64_t missing)
{
    if (missing > 0)
        pdist_note(notes, NOTE_MISSING_VALUES,
                   "Left out %s empty or NA cell%s. If such cells stand for timeouts, the figures "
                   "are too good.",
                   pdist_say_count(missing).text, pdist_plural(missing));
}

pdist_status pdist_builder_finish(struct builder *builder)
{
    if (builder->data.count == 0)
        return pdist_fail(builder->failure, PDIST_BAD_INPUT,
                          "%s: there are no data rows; give one number a line, or a table",
                          builder->label);
    for (size_t i = 0; i < builder->data.count; i++) {
        struct series *series = builder->data.series[i];
        if (!series->runs)
            series->run_count = 0;
        pdist_note_missing(&series->notes, series->missing);
        if (series->notes.failed)
            return pdist_fail_memory(builder->failure);
    }
    return PDIST_OK;
}

void pdist_builder_free(struct builder *builder)
{
    pdist_data_clear(&builder->data);
    pdist_dictionary_free(&builder->identities);
    pdist_dictionary_free(&builder->runs);
    free(builder->run_numbers);
    free(builder->key.text);
}
