#include "sample/sketch_file.h"

#include <math.h>
#include <zlib.h>

#include "sample/series_sketch.h"

static void put_integer(struct buffer *out, uint64_t value)
{
    char bytes[sizeof value];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)(value >> 8 * i);
    pdist_append_bytes(out, bytes, sizeof bytes);
}

static void put_real(struct buffer *out, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_integer(out, bits);
}

static void put_string(struct buffer *out, const char *text)
{
    pdist_append_bytes(out, text ? text : "", text ? strlen(text) + 1 : 1);
}

/* The counts of failed and missing samples are stored, so their notes are not. */
static void put_facts(struct buffer *out, const struct series *series)
{
    put_string(out, series->name);
    put_string(out, series->metric);
    put_string(out, series->unit);
    put_integer(out, series->higher_is_better);
    put_integer(out, series->parameter_count);
    for (size_t i = 0; i < series->parameter_count; i++) {
        put_string(out, series->parameters[i].name);
        put_string(out, series->parameters[i].value);
    }
    put_integer(out, series->failed);
    put_integer(out, series->missing);
    struct notes notes = {0};
    pdist_copy_other_notes(&notes, &series->notes);
    put_integer(out, notes.count);
    for (size_t i = 0; i < notes.count; i++) {
        put_string(out, pdist_note_name(notes.items[i].code));
        put_string(out, notes.items[i].message);
    }
    out->failed |= notes.failed;
    pdist_notes_free(&notes);
}

static void put_sketch(struct buffer *out, const struct pdist_sketch *sketch)
{
    const struct totals *t = &sketch->totals;
    put_integer(out, t->n);
    const double reals[] = {t->min,
                            t->max,
                            (double)t->mean,
                            (double)(t->mean - (double)t->mean),
                            (double)t->spread,
                            t->skewness,
                            t->rank_variance};
    for (size_t i = 0; i < COUNT_OF(reals); i++)
        put_real(out, reals[i]);
    size_t levels = SKETCH_LEVELS;
    while (levels > 0 && sketch->levels[levels - 1].count == 0)
        levels--;
    put_integer(out, levels);
    for (const struct level *level = sketch->levels; level < sketch->levels + levels; level++) {
        put_integer(out, level->count);
        for (size_t i = 0; i < level->count; i++)
            put_real(out, level->values[i]);
    }
}

void pdist_write_sketches(const struct pdist_data *data, struct buffer *out)
{
    pdist_append(out, "%s", SKETCH_MAGIC);
    put_integer(out, SKETCH_VERSION);
    put_integer(out, data->count);
    for (size_t i = 0; i < data->count && !out->failed; i++) {
        struct pdist_sketch sketch = {0};
        out->failed =
            !pdist_sketch_add_series(&sketch, data->series[i]) || !pdist_sketch_settle(&sketch);
        put_facts(out, data->series[i]);
        put_sketch(out, &sketch);
        pdist_sketch_clear(&sketch);
    }
    if (!out->failed)
        put_integer(out, crc32_z(0, (const Bytef *)out->text, out->length));
}
