#include "input/builder.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/phrase.h"
#include "base/units.h"
#include "sample/sketch.h"

/* What counts against the memory limit: a sample is held in order and sorted, and a series has its
 * findings and its part of the result. */
enum { BYTES_A_SAMPLE = 2 * sizeof(double), BYTES_A_SERIES = 8 << 10 };

static uint64_t bytes_a_sample(const struct series *series)
{
    return BYTES_A_SAMPLE + (series->runs ? sizeof(uint32_t) + sizeof(double) : 0) +
           (series->counts ? 2 * sizeof(uint64_t) : 0) + (series->times ? sizeof(double) : 0);
}

pdist_status pdist_builder_afford(struct builder *builder, uint64_t bytes, const char *remedy)
{
    if (bytes <= builder->bytes_left)
        return PDIST_OK;
    return pdist_fail(
        builder->failure, PDIST_OVER_LIMIT,
        "%s: this needs more than the memory limit of %s; %s, or raise --memory-limit",
        builder->label ? builder->label : "values",
        pdist_say_value((double)builder->options->memory_limit / 1024, "KiB").text, remedy);
}

pdist_status pdist_builder_spend(struct builder *builder, uint64_t bytes)
{
    pdist_status status = pdist_builder_afford(
        builder, bytes,
        builder->options->stream ? "choose fewer series with --match or --where"
                                 : "add --stream, choose fewer samples with --match or --where");
    builder->bytes_left -= status == PDIST_OK ? bytes : 0;
    return status;
}

pdist_status pdist_builder_start(struct builder *builder, const char *label,
                                 const struct pdist_data *earlier, const struct options *options,
                                 struct failure *failure)
{
    uint64_t limit = options->memory_limit;
    *builder = (struct builder){.label = label,
                                .options = options,
                                .failure = failure,
                                .bytes_left = limit > earlier->bytes ? limit - earlier->bytes : 0};
    builder->data.bytes = builder->bytes_left;
    return pdist_selection_start(&builder->selection, options, failure);
}

static bool look_up_key(const struct buffer *key, struct dictionary *dictionary, size_t *number)
{
    return !key->failed &&
           pdist_dictionary_add(dictionary, (struct span){key->text, key->length}, number);
}

static bool is_all_utf8(const struct series_facts *facts)
{
    bool valid = pdist_is_utf8(facts->name) && pdist_is_utf8(facts->metric) &&
                 (!facts->unit || pdist_is_utf8(facts->unit));
    for (size_t i = 0; i < facts->parameter_count; i++)
        valid = valid && pdist_is_utf8(facts->parameters[i].name) &&
                pdist_is_utf8(facts->parameters[i].value);
    return valid;
}

/* The unit as results spell it. */
static const char *unit_of(const struct builder *builder, const struct series_facts *facts)
{
    const char *unit = facts->unit && *facts->unit ? facts->unit : builder->options->unit;
    const struct unit *known = unit ? pdist_unit_find(unit, strlen(unit)) : NULL;
    return known ? known->name : unit;
}

static pdist_status add_series(struct builder *builder, const struct series_facts *facts)
{
    if (builder->data.count == MAX_SERIES)
        return pdist_fail(builder->failure, PDIST_OVER_LIMIT,
                          "%s: there are more than %s series; choose --by with fewer values",
                          builder->label, pdist_say_count(MAX_SERIES).text);
    if (!is_all_utf8(facts))
        return pdist_builder_refuse(builder,
                                    "the text of '%.60s' is not UTF-8; convert the file "
                                    "with iconv",
                                    facts->name);
    pdist_status status = pdist_builder_spend(builder, BYTES_A_SERIES + 4 * builder->key.length);
    if (status != PDIST_OK)
        return status;
    struct series_facts complete = *facts;
    complete.unit = unit_of(builder, facts);
    complete.higher_is_better |=
        builder->options->higher_is_better || pdist_unit_is_rate(complete.unit);
    struct series *series =
        pdist_data_reserve(&builder->data, 1) ? pdist_series_new(&complete, builder->label) : NULL;
    if (!series)
        return pdist_fail_memory(builder->failure);
    builder->data.series[builder->data.count++] = series;
    return PDIST_OK;
}

pdist_status pdist_builder_series(struct builder *builder, const struct series_facts *facts,
                                  size_t *series)
{
    *series = UNWANTED;
    if (facts->parameter_count > MAX_SERIES_PARAMETERS)
        return pdist_fail(builder->failure, PDIST_OVER_LIMIT,
                          "%s: '%.60s' has more than %d parameters; give it fewer", builder->label,
                          facts->name, MAX_SERIES_PARAMETERS);
    if (!pdist_is_selected(&builder->selection, facts))
        return PDIST_OK;
    pdist_identity_key(&builder->key, facts);
    if (!look_up_key(&builder->key, &builder->identities, series))
        return pdist_fail_memory(builder->failure);
    if (*series == builder->data.count)
        return add_series(builder, facts);
    const char *first = builder->data.series[*series]->unit;
    if (!first || !facts->unit || strcmp(first, facts->unit) == 0)
        return PDIST_OK;
    const char *unit = unit_of(builder, facts);
    if (!unit || strcmp(first, unit) == 0)
        return PDIST_OK;
    return pdist_builder_refuse(builder, "'%.60s' is in both %.20s and %.20s; keep to one unit",
                                facts->name, first, unit);
}

/* Numbers the run that is last in builder->runs. A series has no `runs` until its second. */
static bool add_run(struct builder *builder, struct series *series, struct span name)
{
    size_t ignored;
    if (builder->options->run && !pdist_dictionary_add(&series->run_names, name, &ignored))
        return false;
    uint32_t *numbers =
        reallocarray(builder->run_numbers, builder->runs.slot_count / 2, sizeof *numbers);
    if (!numbers)
        return false;
    builder->run_numbers = numbers;
    if (series->run_count == 1 && !pdist_series_keep_runs(series))
        return false;
    numbers[builder->runs.count - 1] = (uint32_t)series->run_count++;
    return true;
}

pdist_status pdist_builder_run(struct builder *builder, size_t series, struct span name,
                               uint32_t *run)
{
    enum { BYTES_A_RUN = 64 };
    *run = 0;
    if (series == UNWANTED || builder->options->stream)
        return PDIST_OK;
    builder->key.length = 0;
    pdist_append_bytes(&builder->key, (const char *)&series, sizeof series);
    pdist_append_bytes(&builder->key, name.text, name.length);
    size_t known = builder->runs.count, number;
    if (!look_up_key(&builder->key, &builder->runs, &number) ||
        (number == known && !add_run(builder, builder->data.series[series], name)))
        return pdist_fail_memory(builder->failure);
    *run = builder->run_numbers[number];
    return number == known ? pdist_builder_spend(builder, BYTES_A_RUN + name.length) : PDIST_OK;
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

void pdist_builder_reference(struct builder *builder, size_t series, struct reference reference)
{
    if (series != UNWANTED)
        builder->data.series[series]->reference = reference;
}

pdist_status pdist_builder_count_name(struct builder *builder, size_t length)
{
    enum { BYTES_A_NAME = 256 };
    return pdist_builder_spend(builder, BYTES_A_NAME + 4 * length);
}

pdist_status pdist_builder_remember(struct builder *builder, struct dictionary *names,
                                    struct span name)
{
    size_t known = names->count, number;
    if (!pdist_dictionary_add(names, name, &number))
        return pdist_fail_memory(builder->failure);
    return number == known ? pdist_builder_count_name(builder, name.length) : PDIST_OK;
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

pdist_status pdist_builder_bad_row(struct builder *builder, uint64_t line, const char *format, ...)
{
    bool skip = builder->options->skip_bad;
    if (skip && builder->bad_rows++ > 0)
        return PDIST_OK;
    char why[sizeof builder->failure->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why, sizeof why, format, arguments);
    va_end(arguments);
    pdist_fail(skip ? &builder->first_bad_row : builder->failure, PDIST_BAD_INPUT,
               "%s:%" PRIu64 ": %s", builder->label, line, why);
    return skip ? PDIST_OK : PDIST_BAD_INPUT;
}

pdist_status pdist_builder_refuse(struct builder *builder, const char *format, ...)
{
    char why[sizeof builder->failure->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why, sizeof why, format, arguments);
    va_end(arguments);
    return pdist_fail(builder->failure, PDIST_BAD_INPUT, "%s: %s",
                      builder->label ? builder->label : "values", why);
}

void pdist_builder_cut_short(struct builder *builder, uint64_t line)
{
    pdist_note(&builder->notes, NOTE_TRUNCATED_ROW,
               "Left out line %" PRIu64
               " of %s, which was cut off while it was written. If the test "
               "was still running, read the file again when it ends.",
               line, builder->label);
}

bool pdist_builder_saw_nothing(const struct builder *builder)
{
    return builder->data.count == 0 && builder->bad_rows == 0 && !builder->selection.refused_any;
}

static bool finish_sketch(struct series *series)
{
    if (!series->growing)
        return true;
    bool done = pdist_sketch_into_series(series->growing, series);
    pdist_sketch_clear(series->growing);
    free(series->growing);
    series->growing = NULL;
    return done;
}

pdist_status pdist_builder_finish(struct builder *builder)
{
    builder->is_empty = builder->data.count == 0;
    if (builder->data.count == 0 && builder->selection.refused_any)
        return pdist_fail_selection(&builder->selection, builder->label, builder->failure);
    if (builder->data.count == 0 && builder->bad_rows > 0)
        return pdist_fail(builder->failure, PDIST_BAD_INPUT, "%s (no row is good)",
                          builder->first_bad_row.message);
    if (builder->data.count == 0)
        return pdist_builder_refuse(builder, NO_DATA_ROWS);
    if (builder->bad_rows > 0)
        pdist_note(&builder->notes, NOTE_BAD_ROWS, "--skip-bad left out %s row%s. The first: %s.",
                   pdist_say_count(builder->bad_rows).text, pdist_plural(builder->bad_rows),
                   builder->first_bad_row.message);
    pdist_notes_add_all(&builder->data.series[0]->notes, &builder->notes);
    for (size_t i = 0; i < builder->data.count; i++) {
        struct series *series = builder->data.series[i];
        if (!series->runs)
            series->run_count = 0;
        pdist_note_left_out(&series->notes, series->missing, series->failed);
        if (series->notes.failed || !finish_sketch(series))
            return pdist_fail_memory(builder->failure);
    }
    builder->data.bytes -= builder->bytes_left;
    return PDIST_OK;
}

void pdist_builder_free(struct builder *builder)
{
    pdist_selection_free(&builder->selection);
    pdist_data_clear(&builder->data);
    pdist_dictionary_free(&builder->identities);
    pdist_dictionary_free(&builder->runs);
    pdist_notes_free(&builder->notes);
    free(builder->run_numbers);
    free(builder->key.text);
}
