/* The .pdsk file. Nothing in it is believed until its checksum holds, and then it is still checked.
 */
#include "sample/sketch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>

#include "input/formats/logs.h"
#include "sample/sketch_file.h"

enum { WORD = 8, PIECE = 1 << 16 };

/* Above what 2^63 samples can give: a skewness of sqrt(n), and a rank that is off by n. */
static const double MAX_SKEWNESS = 1e10, MAX_RANK_VARIANCE = 1e60;

/* After a fault it gives only zeros and empty strings, so a reader checks once. */
struct cursor {
    struct span rest;
    bool damaged;
};

static uint64_t take_integer(struct cursor *at)
{
    uint64_t value = 0;
    at->damaged |= at->rest.length < WORD;
    for (size_t i = 0; i < WORD && !at->damaged; i++)
        value |= (uint64_t)(unsigned char)at->rest.text[i] << 8 * i;
    at->rest = span_between(at->rest.text + (at->damaged ? 0 : WORD), span_end(at->rest));
    return value;
}

static uint64_t take_up_to(struct cursor *at, uint64_t most)
{
    uint64_t value = take_integer(at);
    at->damaged |= value > most;
    return at->damaged ? 0 : value;
}

static double take_real(struct cursor *at, double low, double high)
{
    uint64_t bits = take_integer(at);
    double value;
    memcpy(&value, &bits, sizeof value);
    at->damaged |= !(value >= low && value <= high);
    return at->damaged ? 0 : value;
}

static const char *take_string(struct cursor *at)
{
    at->damaged |= !memchr(at->rest.text, '\0', at->rest.length);
    return at->damaged ? "" : take_until(&at->rest, '\0').text;
}

/* A note of a kind that this version does not know is still shown. */
static void take_notes(struct cursor *at, struct notes *notes)
{
    for (uint64_t count = take_up_to(at, at->rest.length); count > 0 && !at->damaged; count--) {
        const char *name = take_string(at), *message = take_string(at);
        enum note_code code = 0;
        while (code < NOTE_CODES && strcmp(pdist_note_name(code), name) != 0)
            code++;
        pdist_note(notes, code < NOTE_CODES ? code : NOTE_SKIPPED, "%s", message);
    }
}

static bool take_sketch(struct cursor *at, struct pdist_sketch *sketch)
{
    struct totals *t = &sketch->totals;
    t->n = take_up_to(at, MAX_SAMPLES);
    t->min = take_real(at, -MAX_MAGNITUDE, MAX_MAGNITUDE);
    t->max = take_real(at, t->min, MAX_MAGNITUDE);
    t->mean = take_real(at, t->min, t->max);
    t->mean += take_real(at, -MAX_MAGNITUDE, MAX_MAGNITUDE);
    t->spread = take_real(at, 0, 2 * MAX_MAGNITUDE);
    t->skewness = take_real(at, -MAX_SKEWNESS, MAX_SKEWNESS);
    t->rank_variance = take_real(at, 0, MAX_RANK_VARIANCE);
    uint64_t left = t->n;
    for (size_t height = 0, levels = take_up_to(at, SKETCH_LEVELS); height < levels; height++) {
        struct level *level = &sketch->levels[height];
        size_t count = take_up_to(
            at, min_size(min_size(left >> height, LEVEL_CAPACITY), at->rest.length / WORD));
        left -= (uint64_t)count << height;
        *level = (struct level){calloc(count + 1, sizeof(double)), count, count + 1, false};
        if (!level->values)
            return false;
        for (size_t i = 0; i < count; i++)
            level->values[i] = take_real(at, i ? level->values[i - 1] : t->min, t->max);
    }
    at->damaged |= left > 0;
    return true;
}

static pdist_status take_series(struct cursor *at, struct builder *builder)
{
    struct parameter parameters[MAX_SERIES_PARAMETERS];
    struct series_facts facts = {.parameters = parameters, .traits.basis = DIRECTION_STORED};
    facts.name = take_string(at);
    facts.metric = take_string(at);
    facts.unit = take_string(at);
    facts.higher_is_better = take_up_to(at, 1);
    facts.parameter_count = take_up_to(at, MAX_SERIES_PARAMETERS);
    for (size_t i = 0; i < facts.parameter_count; i++) {
        parameters[i].name = take_string(at);
        parameters[i].value = take_string(at);
    }
    uint64_t failed = take_up_to(at, MAX_SAMPLES), missing = take_up_to(at, MAX_SAMPLES);
    struct notes notes = {0};
    struct pdist_sketch sketch = {0};
    take_notes(at, &notes);
    size_t series = UNWANTED;
    pdist_status status = take_sketch(at, &sketch) ? PDIST_OK : pdist_fail_memory(builder->failure);
    if (status == PDIST_OK && !at->damaged)
        status = pdist_builder_series(builder, &facts, &series);
    if (status == PDIST_OK && series != UNWANTED) {
        status = pdist_builder_fail(builder, series, failed);
        pdist_builder_miss(builder, series, missing);
        struct series *read = builder->data.series[series];
        pdist_notes_add_all(&read->notes, &notes);
        read->failure_record = pdist_noted_failure_record(&read->notes);
        if (status == PDIST_OK)
            status = pdist_builder_sketch(builder, series, &sketch);
    }
    pdist_notes_free(&notes);
    pdist_sketch_clear(&sketch);
    return status;
}

static pdist_status take_file(struct span file, struct builder *builder)
{
    struct cursor at = {file, false}, end = {file, false};
    take_integer(&at);
    uint64_t version = take_integer(&at);
    if (version > SKETCH_VERSION)
        return pdist_builder_refuse(
            builder, "this sketch is of format version %" PRIu64 "; read it with a newer pdist",
            version);
    at.damaged |= version < 1 || at.rest.length < WORD;
    if (!at.damaged) {
        at.rest.length -= WORD;
        end.rest = (struct span){span_end(at.rest), WORD};
        at.damaged = take_integer(&end) != crc32_z(0, (const Bytef *)file.text, file.length - WORD);
    }
    pdist_status status = PDIST_OK;
    for (uint64_t count = take_up_to(&at, at.rest.length);
         count > 0 && status == PDIST_OK && !at.damaged; count--)
        status = take_series(&at, builder);
    if (status == PDIST_OK && (at.damaged || at.rest.length > 0))
        return pdist_builder_refuse(builder,
                                    "the sketch is cut short or damaged; copy or make it again");
    return status;
}

static pdist_status read_file(const struct format *format, struct source *source,
                              struct builder *builder)
{
    (void)format;
    struct buffer file = {0};
    char *piece = malloc(PIECE);
    pdist_status status = piece ? PDIST_OK : pdist_fail_memory(builder->failure);
    for (size_t got = PIECE; status == PDIST_OK && got == PIECE && !file.failed;) {
        status = pdist_source_read(source, piece, PIECE, &got, builder->failure);
        pdist_append_bytes(&file, piece, status == PDIST_OK ? got : 0);
        if (status == PDIST_OK)
            status = pdist_builder_spend(builder, 2 * got);
    }
    if (status == PDIST_OK)
        status = file.failed ? pdist_fail_memory(builder->failure)
                             : take_file((struct span){file.text, file.length}, builder);
    free(piece);
    free(file.text);
    return status;
}

static bool recognises(const struct format *format, struct span head)
{
    (void)format;
    return starts_with(head, "\x89PDSK");
}

const struct format pdist_sketch_format = {
    .name = "sketch", .recognises = recognises, .read = read_file};
