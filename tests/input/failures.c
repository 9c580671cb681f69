/* Failed attempts, from each reader to the evidence. */
#include "input/reading.h"
#include "sample/evidence.h"

#define JMETER "timeStamp,elapsed,label,success,threadName\n"
#define OK(ms, thread) "1700000000000," #ms ",a,true," #thread "\n"
#define FAILED(ms, thread) "1700000001000," #ms ",a,false," #thread "\n"

struct opened {
    struct evidence evidence;
    struct failures failures;
};

static size_t skip_some(const void *count, const double *values, size_t length)
{
    (void)values, (void)length;
    return *(const size_t *)count;
}

static void open_series(struct opened *o, const struct series *series, size_t skip)
{
    ck_assert(pdist_evidence_open(&o->evidence, series, skip_some, &skip, 1));
    ck_assert(pdist_failures_open(&o->failures, &o->evidence));
}

static void close_series(struct opened *o)
{
    pdist_failures_free(&o->failures);
    pdist_evidence_free(&o->evidence);
}

/* Each run as "failed/attempts"; then each failure as "duration@run:position", with "*count",
 * "~time" and "kept" where they apply. */
static void assert_failures(const struct failures *failures, const char *expected)
{
    struct buffer text = {0};
    for (size_t run = 0; run < failures->run_count; run++)
        pdist_append(&text, "%u/%u ", (unsigned)failures->runs[run].failed,
                     (unsigned)failures->runs[run].attempts);
    pdist_append(&text, "|");
    for (size_t i = 0; i < failures->length; i++) {
        const struct failed_attempt *a = &failures->each[i];
        pdist_append(&text, " %g@%u:%zu", a->duration, a->run, a->position);
        if (a->count > 1)
            pdist_append(&text, "*%u", (unsigned)a->count);
        if (!isnan(a->time))
            pdist_append(&text, "~%.15g", a->time);
        pdist_append(&text, "%s", a->is_kept ? " kept" : "");
    }
    ck_assert_str_eq(text.text, expected);
    free(text.text);
}

static const struct {
    const char *options, *inputs[3];
    size_t skip;
    const char *expected;
} cases[] = {
    {"", {"1\n2\n"}, 0, "0/2 |"},
    {"", {JMETER FAILED(90, x) OK(1, x) OK(2, x) FAILED(80, x)}, 0, "2/4 | 90@0:0 80@0:2"},
    {"", {JMETER FAILED(90, x) FAILED(, x)}, 0, "2/2 | 90@0:0 nan@0:0"},
    {"time=auto", {JMETER OK(1, x) FAILED(90, x)}, 0, "1/2 | 90@0:1~1700000001"},
    {"keep-failed=true",
     {JMETER OK(1, x) FAILED(90, x) FAILED(, x) OK(2, x)},
     0,
     "2/4 | 90@0:1 kept nan@0:2"},
    /* Runs keep the order of their first values, and one that has none comes last. */
    {"run=threadName",
     {JMETER FAILED(70, z) FAILED(90, y) OK(1, x) OK(2, y) FAILED(80, x) OK(3, x)},
     0,
     "1/3 1/2 1/1 | 80@0:1 90@1:2 70@2:3"},
    {"run=threadName",
     {JMETER FAILED(90, x) OK(1, x) OK(5, y) FAILED(80, x) OK(2, x) FAILED(70, y)},
     1,
     "1/2 1/1 | 80@0:0 70@1:1"},
    {"pool=true",
     {JMETER FAILED(90, x), JMETER OK(1, x) FAILED(80, x), JMETER FAILED(70, x)},
     0,
     "1/2 1/1 1/1 | 80@0:1 90@1:1 70@2:1"},
    {"pool=true", {JMETER OK(1, x) OK(2, x), JMETER OK(3, x) FAILED(80, x)}, 0, "0/2 1/2 | 80@1:3"},
    {"count=threadName", {JMETER OK(1, 7) FAILED(90, 3)}, 0, "3/10 | 90@0:1*3"},
    {"stream=true pool=true",
     {JMETER FAILED(90, x) OK(1, x) FAILED(80, x), JMETER FAILED(70, x)},
     0,
     "2/3 1/1 | nan@0:0*2 nan@1:1"},
    {"",
     {"<testResults><httpSample t='1' s='true'/><httpSample t='90' s='false'/></testResults>"},
     0,
     "1/2 | 90@0:1"},
    {"",
     {"{\"code\":0,\"timestamp\":\"\",\"latency\":90}\n"
      "{\"code\":200,\"timestamp\":\"\",\"latency\":1}\n"},
     0,
     "1/2 | 90@0:0"},
    {"",
     {"metric_name,timestamp,metric_value,error\nhttp_req_duration,1,1,\n"
      "http_req_duration,1,90,timeout\n"},
     0,
     "1/2 | 90@0:1"},
    {"",
     {"{\"results\":[{\"command\":\"a\",\"mean\":1,\"times\":[1,9,2],\"exit_codes\":[0,1,0]}]}"},
     0,
     "1/3 | 9@0:1"},
    {"",
     {"BenchmarkA 1 5 ns/op\n--- FAIL: BenchmarkA\n--- FAIL: BenchmarkA\n"},
     0,
     "0/1 1/1 1/1 | nan@1:1 nan@2:1"},
};

START_TEST(each_failure_has_its_run_and_place)
{
    struct reading reading = start_reading(cases[_i].options);
    for (size_t i = 0; i < COUNT_OF(cases[_i].inputs) && cases[_i].inputs[i]; i++)
        assert_read(reading, cases[_i].inputs[i]);
    const struct series *series = reading.data->series[0];
    struct opened o;
    open_series(&o, series, cases[_i].skip);
    assert_failures(&o.failures, cases[_i].expected);
    ck_assert_uint_eq(o.failures.all.failed + o.failures.skipped - o.failures.kept, series->failed);
    close_series(&o);
    end_reading(reading);
}

/* Two labels take turns over several chunks. Of each one's ROWS attempts, every tenth of the last
 * quarter fails, and takes as long as its number. */
enum { ROWS = 40000, FAILURES = ROWS / 40 };

static char *long_log(void)
{
    struct buffer text = {0};
    pdist_append(&text, JMETER);
    for (int row = 0; row < 2 * ROWS; row++) {
        int i = row / 2;
        bool failed = i >= ROWS / 4 * 3 && i % 10 == 0;
        pdist_append(&text, "1700000000000,%d,%c,%s,x\n", failed ? i : i % 7, 'a' + row % 2,
                     failed ? "false" : "true");
    }
    return text.text;
}

static const char *const ways[] = {"threads=1", "threads=3", "run=threadName", "time=auto",
                                   "keep-failed=true"};

START_TEST(failures_keep_their_place_in_a_long_log)
{
    struct reading reading = start_reading(ways[_i]);
    char *text = long_log();
    assert_read(reading, text);
    struct opened o;
    open_series(&o, reading.data->series[1], 0);
    const struct failures *f = &o.failures;
    ck_assert_uint_eq(f->length, FAILURES);
    for (size_t i = 0; i < FAILURES; i++)
        ck_assert(f->each[i].duration == (double)(f->each[i].position + (f->kept ? 0 : i)));
    ck_assert_double_eq(failed_share(f->all), 0.025);
    struct attempt_tally blocks[4];
    ck_assert_int_eq(pdist_ask_failures_by_block(&o.evidence, f, 4, blocks), LACKS_NOTHING);
    for (size_t i = 0; i < 4; i++)
        ck_assert_double_eq(failed_share(blocks[i]), i == 3 ? 0.1 : 0);
    ck_assert_double_eq(pdist_evidence_quantile(&f->durations, 50, 7).value, 34995);
    ck_assert_uint_eq(pdist_evidence_count_above(&f->durations, 39900).value, 9);
    close_series(&o);
    free(text);
    end_reading(reading);
}

START_TEST(a_stream_keeps_a_sketch_of_the_durations)
{
    struct reading reading = start_reading("stream=true pool=true");
    char *text = long_log();
    assert_read(reading, text);
    assert_read(reading, text);
    struct opened o;
    open_series(&o, reading.data->series[0], 0);
    const struct failures *f = &o.failures;
    ck_assert_uint_eq(f->length, 2);
    ck_assert_double_eq(failed_share(f->all), 0.025);
    ck_assert_int_eq(f->durations.kind, EVIDENCE_SKETCH);
    ck_assert_uint_eq(f->durations.sorted.n, 2 * (uint64_t)FAILURES);
    ck_assert_double_eq(pdist_evidence_quantile(&f->durations, 0, 7).value, 30000);
    ck_assert_double_eq(pdist_evidence_quantile(&f->durations, 100, 7).value, 39990);
    struct attempt_tally block;
    ck_assert_int_eq(pdist_ask_failures_by_block(&o.evidence, f, 1, &block), LACK_SKETCHED);
    close_series(&o);
    free(text);
    end_reading(reading);
}

/* The second input is in seconds, and the evidence is opened in microseconds. */
START_TEST(durations_follow_the_unit)
{
    struct reading reading = start_reading(_i ? "pool=true stream=true" : "pool=true");
    ck_assert_int_eq(pdist_set_option(reading.context, "column", "threadName"), PDIST_OK);
    assert_read(reading, JMETER OK(0, 1ms) FAILED(0, 500ms));
    assert_read(reading, JMETER OK(0, 1s) FAILED(0, 2s));
    struct opened o;
    ck_assert(
        pdist_evidence_open_scaled(&o.evidence, reading.data->series[0], 1000, NULL, NULL, 1));
    ck_assert(pdist_failures_open(&o.failures, &o.evidence));
    ck_assert_int_eq(pdist_ask_durations(&o.failures), LACKS_NOTHING);
    ck_assert_double_eq(pdist_evidence_at_rank(&o.failures.durations, 0).value, 5e5);
    ck_assert_double_eq(pdist_evidence_at_rank(&o.failures.durations, 1).value, 2e6);
    close_series(&o);
    end_reading(reading);
}

START_TEST(failures_count_against_the_memory_limit)
{
    struct buffer text = {0};
    pdist_append(&text, JMETER);
    for (int i = 0; i < 20000; i++)
        pdist_append(&text, FAILED(1, x));
    struct reading held = start_reading("memory-limit=1M"),
                   streamed = start_reading("memory-limit=1M stream=true");
    ck_assert_int_eq(read_text(held, text.text), PDIST_OVER_LIMIT);
    assert_message_has(held, "add --stream");
    assert_read(streamed, text.text);
    free(text.text);
    end_reading(held);
    end_reading(streamed);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, each_failure_has_its_run_and_place, cases);
    add_table_test(tests, failures_keep_their_place_in_a_long_log, ways);
    tcase_add_test(tests, a_stream_keeps_a_sketch_of_the_durations);
    tcase_add_loop_test(tests, durations_follow_the_unit, 0, 2);
    tcase_add_test(tests, failures_count_against_the_memory_limit);
}
