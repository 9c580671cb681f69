/* The text report, from trees written by hand. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "report/terminal/screen.h"
#include "support.h"
#include "trees.h"

#define assert_has(text, part) ck_assert_msg(strstr(text, part), "no '%s' in:\n%.3000s", part, text)
#define assert_lacks(text, part) ck_assert_msg(!strstr(text, part), "'%s' in:\n%s", part, text)

#define WORDS_ON(code)                                                                             \
    "'The note on " code " says what was seen, in enough words to need a second line, and then "   \
    "goes on to say what could be done about it.'"
#define NOTE(code)                                                                                 \
    "{'code': '" code "', 'message': " WORDS_ON(                                                   \
        code) ", 'values': {'kind': 'stored_words', 'text': " WORDS_ON(code) "}}"
#define SIX_NOTES                                                                                  \
    NOTE("warmup")                                                                                 \
    "," NOTE("multimodal") "," NOTE("drift") "," NOTE("outliers") "," NOTE(                        \
        "serial_dependence") "," NOTE("single_run")
#define MANY_NOTES "[" SIX_NOTES "]"

/* Characters from `start` to `end`. */
static size_t characters(const char *start, const char *end)
{
    size_t count = 0;
    for (; start < end; start++)
        count += (*start & 0xC0) != 0x80;
    return count;
}

/* Checks that no line is too wide or ends in a space, and returns how many there are. */
static size_t tidy_lines(const char *text)
{
    size_t lines = 0;
    for (const char *line = text; *line; line = strchr(line, '\n') + 1, lines++)
        ck_assert_msg(characters(line, strchr(line, '\n')) <= 80, "too wide:\n%s", text);
    assert_lacks(text, " \n");
    return lines;
}

/* Each row makes up to four changes to the series, and names what the report then says. */
static const struct {
    const char *says, *never;
    struct {
        const char *path, *key, *json;
    } changes[4];
} answers[] = {
    {"The floor (min) is 101.2 ms, and the scale (mean - min) is 9.80 ms.\n"
     "Floor and scale are enough as a summary: the noise is exponential.\n"
     "→ Quote the floor and the scale; every percentile follows from them.\n"
     "The best model is exponential: a good fit.\n"
     "\n"
     "time_ms · 5,000 samples\n",
     "in order",
     {{0}}},
    {"are not enough as a summary", "are enough", {{"compact", "verdict", "'not_enough'"}}},
    {"too little to choose a model", "good", {{"models/1", "standing", "'weak'"}}},
    {"a loose fit", "good", {{"models/1", "standing", "'distant'"}}},
    {"No model fits: the closest, maxwell,",
     "▸",
     {{"", "best", "null"}, {"", "closest", "'maxwell'"}}},
    {"is a mixture: a close fit", "good", {{"", "best", "'mixture'"}}},
    {"No model could be tested", "verdict", {{"", "best", "null"}, {"", "closest", "null"}}},
    {"Every sample is 101.2 ms.", "median", {{"", "max", "101.2"}}},
    {"The only sample is 101.2 ms.", "median", {{"", "max", "101.2"}, {"", "n", "1"}}},
    {"There are no usable samples.\n\ntime_ms · 0 samples, 7 failed",
     "median",
     {{"", "n", "0"}, {"", "failed", "7"}}},
    {"may be enough", "are enough", {{"compact", "verdict", "'maybe_enough'"}}},
    {"(mean - min) is 9.80 ms.", "enough", {{"compact", "verdict", "null"}}},
    {"sd 10.10 MB/s, variance 102.0 (MB/s)²", " ms ", {{"", "unit", "'MB/s'"}}},
    {"≤0.005", "<0.005", {{0}}},
    {"95% from                 107.8", "±", {{0}}},
    {"takes about 12,000 samples", "in order", {{"", "samples_needed", "11234"}}},
    {"p99.9", "p99_9", {{"quantiles", "p99_9", "170"}}},
    {"in order", "In --details", {{"", "notes", "[" NOTE("drift") "]"}, {"", "unsteady", "true"}}},
    {"(min) is 101.2 µs", " us", {{"", "unit", "'us'"}}},
    {"time_ms size=64 · B/op",
     "a.csv",
     {{"", "label", "'time_ms size=64'"}, {"", "metric", "'B/op'"}}},
};

START_TEST(the_report_states_its_answer)
{
    struct node root = fit_tree(1), series = pdist_node_at(root, "series/0");
    for (size_t i = 0; i < COUNT_OF(answers[_i].changes) && answers[_i].changes[i].key; i++)
        change(series, answers[_i].changes[i].path, answers[_i].changes[i].key,
               answers[_i].changes[i].json);
    const char *text = render(root, NULL);
    assert_has(text, answers[_i].says);
    assert_lacks(text, answers[_i].never);
    ck_assert_uint_le(tidy_lines(text), COMPACT_LINES);
    pdist_result_free(root.result);
}

START_TEST(notes_past_the_screen_are_named)
{
    struct node root = fit_tree(1);
    change(root, "series/0", "notes", "[" SIX_NOTES "," SIX_NOTES "]");
    const char *text = render(root, NULL);
    ck_assert_uint_le(tidy_lines(text), COMPACT_LINES);
    assert_has(text, "The note on warmup");
    assert_has(text, "In --details");

    text = render(root, "details");
    tidy_lines(text);
    assert_has(text, "The note on single_run");
    assert_has(text, "scale 9.80 ±0.14\n");
    assert_has(text, "untestable");
    assert_lacks(text, "In --details");
    pdist_result_free(root.result);
}

START_TEST(tiny_noise_shows_on_a_huge_offset)
{
    struct node root = fit_tree(1);
    change(root, "series/0", "unit", "null");
    change(root, "series/0", "min", "1000000000.001");
    change(root, "series/0", "max", "1000000000.009");
    change(root, "series/0", "quantiles",
           "{'p10': 1000000000.002, 'p50': 1000000000.003, 'p90': 1000000000.006}");
    const char *text = render(root, NULL);
    tidy_lines(text);
    for (const char *last = "12369"; *last; last++) {
        char value[32];
        snprintf(value, sizeof value, "1,000,000,000.00%c", *last);
        assert_has(text, value);
    }
    pdist_result_free(root.result);
}

START_TEST(many_series_get_a_row_each_in_order)
{
    struct node root = fit_tree(3);
    change(root, "series/0", "name", "'zeta'");
    change(root, "series/1", "name", "'日本語'");   /* six columns */
    change(root, "series/2", "name", "'e\u0301a'"); /* two columns */
    for (size_t i = 0; i < 3; i++) {
        struct node series = pdist_node_in(pdist_node_at(root, "series"), i);
        pdist_put_text(series, "label", pdist_get_text(series.json, "name"));
    }
    change(root, "series/1", "notes", MANY_NOTES);
    change(root, "series/2", "best", "null");
    change(root, "series/2", "closest", "'maxwell'");
    const char *text = render(root, NULL);
    assert_has(text, "A model fits 2 of them");
    assert_has(text, "  zeta    5,000  101.2   108.0  130.6  ms     20%  exponential\n"
                     "  日本語  5,000  101.2   108.0  130.6  ms     20%  exponential  warm-up\n"
                     "  e\u0301a      5,000  101.2   108.0  130.6  ms     20%  none fits\n");
    assert_has(text, "! 日本語: The note on warmup");
    assert_lacks(text, "variance");
    assert_has(render(root, "details"), "\nzeta · time_ms · 5,000 samples");

    change(root, "series/2", "file", "'b.csv'");
    assert_has(render(root, NULL), "b.csv");
    pdist_result_free(root.result);
}

START_TEST(colour_changes_nothing_else)
{
    struct node root = fit_tree((size_t)_i);
    change(root, "series/0", "notes", MANY_NOTES);
    struct buffer bare = {0};
    const char *text = render(root, "color");
    assert_has(text, "\033[0;32m");
    for (; *text; text++) {
        if (*text == '\033')
            text = strchr(text, 'm');
        else
            pdist_append_bytes(&bare, text, 1);
    }
    ck_assert_str_eq(bare.text, render(root, NULL));
    free(bare.text);
    pdist_result_free(root.result);
}

static const char *const odd_values[] = {
    "null", "0", "-1", "1e150", "-1e150", "1e-300", "[]", "'\\u001b[2J\\r\\u202e\\u009b%n'",
};

/* Renders the tree with each member under `parent` replaced in turn. */
// NOLINTNEXTLINE(misc-no-recursion)
static void try_members(struct node root, struct datum *parent, const char *odd_value)
{
    for (size_t i = 0; i < parent->length; i++) {
        struct datum *child = parent->children[i];
        try_members(root, child, odd_value);
        if (!child->key)
            continue;
        change((struct node){.result = root.result, parent}, "", child->key, odd_value);
        for (int details = 0; details < 2; details++) {
            const char *text = render(root, details ? "details" : NULL);
            ck_assert(pdist_is_utf8(text));
            ck_assert_msg(!strpbrk(text, "\033\r") && !strstr(text, "\x80\xAE") &&
                              !strstr(text, "\xC2\x9B") && !strstr(text, "nan") &&
                              !strstr(text, "inf") && !strstr(text, "(null)"),
                          "with %s = %s:\n%s", child->key, odd_value, text);
        }
        parent->children[i] = child;
    }
}

START_TEST(no_odd_value_garbles_a_report)
{
    for (size_t kind = 0; kind < 4; kind++) {
        struct node root = fit_tree(1 + kind % 2);
        change(root, "", "command", kind < 2 ? "'fit'" : "'summary'");
        change(root, "series/0", "notes", "[" NOTE("serial_dependence") "]");
        change(root, "series/0/parameters", "size", "'64'");
        try_members(root, root.json, odd_values[_i]);
        pdist_result_free(root.result);
    }
}

void add_tests(TCase *tests)
{
    add_table_test(tests, the_report_states_its_answer, answers);
    tcase_add_test(tests, notes_past_the_screen_are_named);
    tcase_add_test(tests, tiny_noise_shows_on_a_huge_offset);
    tcase_add_test(tests, many_series_get_a_row_each_in_order);
    tcase_add_loop_test(tests, colour_changes_nothing_else, 1, 3);
    add_table_test(tests, no_odd_value_garbles_a_report, odd_values);
}
