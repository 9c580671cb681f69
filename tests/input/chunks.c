/* Tables of many chunks give the same rows, and the same first fault, on any number of threads. */
#include "input/chunks.h"

#include <pthread.h>
#include <stdio.h>

#include "input/table/row.h"
#include "reading.h"

enum { ROWS = 150000, NAMES = 3, RUNS = 7 };

static const char *const thread_counts[] = {"threads=1", "threads=2", "threads=5", "threads=40"};

/* Row i has the value i, and notes in which quotes and line breaks could mislead the cutting. */
static struct buffer awkward_table(size_t first_junk, size_t *junk_line)
{
    static const char *const notes[] = {"", "\"a\n1,2,3,4\n\"", "5\" disk", "\"\"\"\n#\"", "x"};
    struct buffer text = {0};
    uint64_t state = 4;
    pdist_append(&text, "name,pid,note,time\n");
    for (size_t i = 0; i < ROWS; i++) {
        if (i == first_junk) {
            *junk_line = 1;
            for (size_t at = 0; at < text.length; at++)
                *junk_line += text.text[at] == '\n';
        }
        pdist_append(&text, "n%zu,%zu,%s,%zu%s\r\n", i % NAMES, i / NAMES % RUNS,
                     notes[next_random(&state) % COUNT_OF(notes)], i, i >= first_junk ? "?" : "");
        if (i % 5 == 0)
            pdist_append(&text, "# a,\"comment\n\n");
    }
    return text;
}

START_TEST(every_row_arrives_in_order)
{
    struct buffer text = awkward_table(ROWS, NULL);
    struct reading reading = start_reading(thread_counts[_i]);
    assert_read(reading, text.text);
    pdist_set_option(reading.context, "run", "pid");
    assert_read(reading, text.text);
    ck_assert_uint_eq(reading.data->count, (size_t)2 * NAMES);
    for (size_t i = 0; i < reading.data->count; i++) {
        const struct series *series = reading.data->series[i];
        ck_assert_uint_eq(series->length, ROWS / NAMES);
        ck_assert_uint_eq(series->run_count, i < NAMES ? 0 : RUNS);
        for (size_t j = 0; j < series->length; j++)
            if (series->values[j] != (double)(j * NAMES + i % NAMES) ||
                (i >= NAMES && series->runs[j] != j % RUNS))
                ck_abort_msg("sample %zu of series %zu is wrong", j, i);
    }
    end_reading(reading);
    free(text.text);
}
END_TEST

START_TEST(the_first_fault_is_the_one_reported)
{
    size_t line = 0;
    struct buffer text = awkward_table(100000, &line);
    struct reading reading = start_reading(thread_counts[_i]);
    char expected[64];
    snprintf(expected, sizeof expected, "in:%zu: '100000?'", line);
    ck_assert_int_eq(read_text(reading, text.text), PDIST_BAD_INPUT);
    assert_message_has(reading, expected);
    end_reading(reading);
    free(text.text);
}
END_TEST

static struct buffer repeated(const char *start, const char *piece, size_t count)
{
    struct buffer text = {0};
    pdist_append(&text, "%s", start);
    for (size_t i = 0; i < count; i++)
        pdist_append_bytes(&text, piece, strlen(piece));
    return text;
}

START_TEST(the_input_may_end_at_any_place_in_a_chunk)
{
    struct buffer text = repeated("", "7\n", CHUNK_BYTES + 2);
    size_t size = (size_t)(_i / 5 + 1) * CHUNK_BYTES - 2 + (size_t)_i % 5;
    struct reading reading = start_reading("threads=2");
    ck_assert_int_eq(read_bytes(reading, text.text, size), PDIST_OK);
    ck_assert_uint_eq(reading.data->series[0]->length, (size + 1) / 2);
    end_reading(reading);
    free(text.text);
}
END_TEST

static const struct {
    const char *start, *piece;
    size_t count;
    const char *message;
} excesses[] = {
    {"1\n2\n", "0", MAX_ROW_BYTES + 1, "in:3: the row is longer than 256 KiB"},
    {"1\n2\n", "0", (size_t)4 * CHUNK_BYTES, "in:3: the row is longer than 256 KiB"},
    {"1\n2\n#", "x", (size_t)4 * CHUNK_BYTES, "in:3: the row is longer than 256 KiB"},
    {"", "1 ", CHUNK_BYTES, "no row ends within the first 512 KiB"},
    {"1", ",1", MAX_COLUMNS, "more than 4096 columns"},
};

START_TEST(limits_are_named)
{
    struct buffer text = repeated(excesses[_i].start, excesses[_i].piece, excesses[_i].count);
    assert_refused("threads=2", text.text, PDIST_OVER_LIMIT, excesses[_i].message);
    free(text.text);
}
END_TEST

START_TEST(a_stray_quote_does_not_swallow_the_rows_below)
{
    struct buffer text = repeated("note,time\na,1\n\"", "b,2\n", CHUNK_BYTES);
    assert_refused("threads=2", text.text, PDIST_BAD_INPUT, "in:3: a quote opens");
    free(text.text);
}
END_TEST

struct progress {
    pthread_t caller;
    double fraction;
    bool in_order;
};

static void watch(void *user, const char *stage, double fraction)
{
    struct progress *progress = user;
    progress->in_order &= pthread_equal(pthread_self(), progress->caller) &&
                          strcmp(stage, "reading") == 0 && fraction >= progress->fraction;
    progress->fraction = fraction;
}

START_TEST(progress_rises_on_the_calling_thread)
{
    struct buffer text = repeated("", "123\n", CHUNK_BYTES);
    struct reading reading = start_reading(thread_counts[_i]);
    struct progress progress = {pthread_self(), 0, true};
    pdist_set_progress(reading.context, watch, &progress);
    assert_read(reading, text.text);
    ck_assert(progress.in_order);
    /* Other threads may leave the caller nothing to do. */
    assert_between(progress.fraction, _i == 0 ? 1 : 0, 1);
    end_reading(reading);
    free(text.text);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, every_row_arrives_in_order, thread_counts);
    add_table_test(tests, the_first_fault_is_the_one_reported, thread_counts);
    tcase_add_loop_test(tests, the_input_may_end_at_any_place_in_a_chunk, 0, 10);
    add_table_test(tests, limits_are_named, excesses);
    tcase_add_test(tests, a_stray_quote_does_not_swallow_the_rows_below);
    add_table_test(tests, progress_rises_on_the_calling_thread, thread_counts);
}
