/* A program written for pdist 0.1. Every later release must compile and run it unchanged. */
#include <pdist.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition)
#define OK(call) EXPECT((call) == PDIST_OK)

enum { N = 101 };

static void expect(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "not so: %s\n", what);
        exit(1);
    }
}

/* Releases the result. */
static double take_number(pdist_result *result, const char *key)
{
    double value = 0;
    OK(pdist_result_number(result, key, &value));
    pdist_result_free(result);
    return value;
}

static void constants_keep_their_values(void)
{
    const int statuses[] = {PDIST_OK,          PDIST_BAD_ARGUMENT, PDIST_BAD_INPUT,
                            PDIST_IO_ERROR,    PDIST_NO_MEMORY,    PDIST_OVER_LIMIT,
                            PDIST_UNKNOWN_KEY, PDIST_NULL_VALUE,   PDIST_WRONG_TYPE};
    const int hooks[] = {PDIST_SETUP, PDIST_PREPARE, PDIST_CLEANUP, PDIST_TEARDOWN};
    for (int i = 0; i < 9; i++)
        EXPECT(statuses[i] == i && hooks[i % 4] == i % 4);
}

static void summary_keeps_its_layout(const double *values)
{
    struct {
        size_t n;
        double at[10];
    } seen;
    const double expected[] = {100, 200, 150, 858.5, 110, 150, 190, 195, 100, 50};
    pdist_summary summary;
    OK(pdist_summarize(values, N, &summary));
    EXPECT(sizeof summary == sizeof seen);
    memcpy(&seen, &summary, sizeof seen);
    EXPECT(seen.n == N);
    for (int i = 0; i < 10; i++)
        EXPECT(seen.at[i] > expected[i] - 1e-9 && seen.at[i] < expected[i] + 1e-9);
}

static void analyses_answer(pdist_context *context, const double *values)
{
    pdist_data *data = pdist_data_new();
    pdist_result *result = NULL;
    const char *gate = "";
    char *report = NULL;
    OK(pdist_add_values(context, data, "a", values, N));
    OK(pdist_fit(context, data, &result));
    OK(pdist_render(context, result, "json", &report));
    EXPECT(report[0] == '{');
    pdist_text_free(report);
    EXPECT(take_number(result, "series/a/quantiles/p50") == 150);
    OK(pdist_compare(context, data, data, NULL, &result));
    EXPECT(take_number(result, "comparisons/0/ratio") == 1);
    OK(pdist_set_option(context, "ref", "p50=100,None,0.1"));
    OK(pdist_check(context, data, &result));
    OK(pdist_result_text(result, "gate", &gate));
    EXPECT(strcmp(gate, "miss") == 0);
    pdist_result_free(result);
    EXPECT(pdist_set_option(context, "alpha", "7") == PDIST_BAD_ARGUMENT);
    EXPECT(*pdist_error_message(context) != '\0');
    pdist_data_free(data);
}

static void sketches_travel(pdist_context *context, const double *values)
{
    pdist_sketch *sketch = pdist_sketch_new();
    pdist_data *sent = pdist_data_new(), *received = pdist_data_new();
    pdist_result *result = NULL;
    char *bytes = NULL;
    size_t size = 0;
    for (int i = 0; i < N; i++)
        OK(pdist_sketch_record(sketch, values[i]));
    OK(pdist_add_sketch(context, sent, "a", sketch));
    OK(pdist_export_sketches(context, sent, &bytes, &size));
    OK(pdist_read_memory(context, received, bytes, size, "sketch"));
    OK(pdist_describe(context, received, &result));
    EXPECT(take_number(result, "series/0/n") == N);
    pdist_text_free(bytes);
    pdist_data_free(received);
    pdist_data_free(sent);
    pdist_sketch_free(sketch);
}

static uint64_t read_clock(void *now)
{
    return ++*(uint64_t *)now;
}

static int spend_a_millisecond(void *now, pdist_timer *timer)
{
    pdist_timer_start(timer);
    *(uint64_t *)now += 1000000;
    pdist_timer_stop(timer);
    return 0;
}

static void functions_are_measured(pdist_context *context)
{
    uint64_t now = 0;
    pdist_experiment *experiment = pdist_experiment_new();
    pdist_result *result = NULL;
    pdist_set_clock(experiment, read_clock, &now);
    OK(pdist_add_function(experiment, "work", spend_a_millisecond, &now));
    OK(pdist_measure(context, experiment, &result));
    double seconds = take_number(result, "series/work/min");
    EXPECT(seconds > 0.00099 && seconds < 0.00101);
    pdist_experiment_free(experiment);
}

int main(void)
{
    double values[N];
    for (int i = 0; i < N; i++)
        values[i] = 100 + i * 37 % N;
    pdist_context *context = pdist_context_new();
    constants_keep_their_values();
    summary_keeps_its_layout(values);
    analyses_answer(context, values);
    sketches_travel(context, values);
    functions_are_measured(context);
    pdist_context_free(context);
    return 0;
}
