/* What the tests of reading share. */
#ifndef PDIST_TESTS_INPUT_READING_H
#define PDIST_TESTS_INPUT_READING_H

#include <pdist.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "sample/series.h"
#include "support.h"

struct reading {
    pdist_context *context;
    pdist_data *data;
};

/* `options` is like "by=name pool=true", or NULL. */
static inline struct reading start_reading(const char *options)
{
    struct reading reading = {pdist_context_new(), pdist_data_new()};
    char *copy = strdup(options ? options : ""), *rest = copy;
    for (char *value; (value = strsep(&rest, " ")) && *value;) {
        const char *name = strsep(&value, "=");
        ck_assert_int_eq(pdist_set_option(reading.context, name, value), PDIST_OK);
    }
    free(copy);
    return reading;
}

static inline void end_reading(struct reading reading)
{
    pdist_data_free(reading.data);
    pdist_context_free(reading.context);
}

static inline pdist_status read_bytes(struct reading reading, const void *bytes, size_t size)
{
    return pdist_read_memory(reading.context, reading.data, bytes, size, "in");
}

static inline pdist_status read_text(struct reading reading, const char *text)
{
    return read_bytes(reading, text, strlen(text));
}

/* In `text`, ' stands for ". */
static inline pdist_status read_json(struct reading reading, const char *text)
{
    char *json = strdup(text);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    pdist_status status = read_text(reading, json);
    free(json);
    return status;
}

static inline void assert_read(struct reading reading, const char *text)
{
    ck_assert_msg(read_text(reading, text) == PDIST_OK, "%s", pdist_error_message(reading.context));
}

static inline void assert_message_has(struct reading reading, const char *words)
{
    const char *message = pdist_error_message(reading.context);
    ck_assert_msg(strstr(message, words), "\"%s\" lacks \"%s\"", message, words);
}

static inline void assert_refused(const char *options, const char *text, pdist_status status,
                                  const char *words)
{
    struct reading reading = start_reading(options);
    ck_assert_int_eq(read_text(reading, text), status);
    assert_message_has(reading, words);
    end_reading(reading);
}

/* For input damaged at random, which may still be good: any refusal is of bad input, and says
 * where. */
static inline void assert_read_or_located(struct reading reading, pdist_status status)
{
    if (status == PDIST_OK)
        return;
    ck_assert_msg(status == PDIST_BAD_INPUT, "%s: %s", pdist_status_text(status),
                  pdist_error_message(reading.context));
    assert_message_has(reading, "in:");
}

/* A series is written "name [unit]: value value@run~time +missing", and "; " parts two. Times
 * count only if some are expected. */
static inline void assert_data(struct reading reading, const char *expected)
{
    bool with_times = strchr(expected, '~');
    struct buffer text = {0};
    pdist_append(&text, "%s", "");
    for (size_t i = 0; i < reading.data->count; i++) {
        const struct series *series = reading.data->series[i];
        pdist_append(&text, "%s%s", i ? "; " : "", series->name);
        pdist_append(&text, series->unit ? " [%s]:" : ":%s", series->unit ? series->unit : "");
        for (size_t j = 0; j < series->length; j++) {
            pdist_append(&text, " %.15g", series->values[j]);
            if (series->runs)
                pdist_append(&text, "@%u", series->runs[j]);
            if (series->times && with_times)
                pdist_append(&text, "~%.15g", series->times[j]);
        }
        if (series->missing)
            pdist_append(&text, " +%u", (unsigned)series->missing);
    }
    ck_assert_str_eq(text.text, expected);
    free(text.text);
}

/* Knuth's 64-bit linear congruential generator, with its weak low bits mixed. */
static inline uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state ^ *state >> 32;
}

#endif
