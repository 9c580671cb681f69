/* Sketches: exact totals, ranks within 0.2%, merging, and the file. */
#include <zlib.h>

#include "numeric/random.h"
#include "sample/sort.h"
#include "sample/sorted.h"
#include "session.h"

enum { N = 400000, KINDS = 6 };

static double *make_values(int kind)
{
    double *values = calloc(N, sizeof *values);
    struct random random = pdist_random_start(1, (uint64_t)kind);
    for (size_t i = 0; i < N; i++) {
        double u = pdist_random_uniform(&random);
        const double kinds[KINDS] = {1e12 - 100 * log(u), (double)i,
                                     -(double)i,          i % 20 ? 1e6 + u : 1e9 * u,
                                     floor(-3 * log(u)),  i % 2 ? u * 1e-200 : -1e140 * u};
        values[i] = kinds[kind];
    }
    return values;
}

/* Through the file and back, as a sketch that is stored between two merges goes. */
static void store_and_reload(pdist_context *context, pdist_data **data)
{
    char *bytes;
    size_t size;
    assert_ok(pdist_export_sketches(context, *data, &bytes, &size));
    ck_assert_uint_lt(size, 256 << 10);
    pdist_data_free(*data);
    *data = pdist_data_new();
    assert_ok(pdist_read_memory(context, *data, bytes, size, "sketch"));
    pdist_text_free(bytes);
}

static double number(const pdist_result *result, const char *key)
{
    double value = NAN;
    ck_assert_msg(pdist_result_number(result, key, &value) == PDIST_OK, "no %s", key);
    return value;
}

static void assert_stands_for(pdist_context *context, const pdist_data *data, const double *values)
{
    static const int percents[] = {1, 10, 25, 50, 75, 90, 95, 99};
    pdist_summary want;
    pdist_result *result;
    assert_ok(pdist_summarize(values, N, &want));
    assert_ok(pdist_set_option(context, "quantiles", "1,25,75,99"));
    assert_ok(pdist_describe(context, data, &result));
    ck_assert(number(result, "series/0/n") == N && number(result, "series/0/min") == want.min &&
              number(result, "series/0/max") == want.max);
    assert_near(number(result, "series/0/mean"), want.mean, 1e-14);
    assert_near(number(result, "series/0/variance"), want.variance, 1e-9);
    const char *note = NULL;
    assert_ok(pdist_result_text(result, "series/0/notes/approximate/message", &note));
    struct sorted sorted = plain_sorted(pdist_sorted_copy(values, N, 1), N);
    for (size_t i = 0; i < COUNT_OF(percents); i++) {
        char key[40];
        snprintf(key, sizeof key, "series/0/quantiles/p%d", percents[i]);
        assert_between(number(result, key), pdist_percentile(&sorted, percents[i] - 0.1),
                       pdist_percentile(&sorted, percents[i] + 0.1));
    }
    pdist_sorted_free(&sorted);
    pdist_result_free(result);
}

/* Streamed whole; recorded in parts that merge backwards; and added to a stored sketch day by day.
 */
START_TEST(a_sketch_stands_for_its_samples_however_it_is_made)
{
    enum { PARTS = 40, PART = N / PARTS };
    int way = _i / KINDS;
    double *values = make_values(_i % KINDS);
    pdist_context *context = pdist_context_new();
    pdist_data *data = pdist_data_new();
    pdist_sketch *all = pdist_sketch_new();
    assert_ok(pdist_set_option(context, "stream", NULL));
    assert_ok(pdist_set_option(context, "pool", NULL));
    if (way == 0)
        assert_ok(pdist_add_values(context, data, "x", values, N));
    for (size_t part = PARTS; way > 0 && part-- > 0;) {
        pdist_sketch *one = pdist_sketch_new();
        bool recorded = true;
        for (size_t i = 0; i < PART; i++)
            recorded &= pdist_sketch_record(one, values[part * PART + i]) == PDIST_OK;
        ck_assert(recorded);
        assert_ok(way == 1 ? pdist_sketch_merge(all, one)
                           : pdist_add_sketch(context, data, "x", one));
        if (way == 2)
            store_and_reload(context, &data);
        pdist_sketch_free(one);
    }
    if (way == 1)
        assert_ok(pdist_add_sketch(context, data, "x", all));
    assert_stands_for(context, data, values);
    ck_assert_int_eq(pdist_sketch_record(all, NAN), PDIST_BAD_ARGUMENT);
    pdist_sketch_free(all);
    pdist_data_free(data);
    pdist_context_free(context);
    free(values);
}

/* Past some millions, blocks are sorted only roughly. The values are 0 to n - 1, so each is its own
 * rank; their orders are those that could keep in step with taking every so-manyth. */
START_TEST(a_long_sketch_keeps_its_ranks_in_any_order)
{
    static const uint64_t n = 1 << 23, steps[] = {1, (1 << 23) - 1, 8193, (1 << 22) + 1, 5184443};
    pdist_sketch *sketch = pdist_sketch_new();
    for (uint64_t i = 0; i < n; i++)
        pdist_sketch_record(sketch, (double)((i + n / 2) * steps[_i] % n));
    struct session session = start_session();
    assert_ok(pdist_add_sketch(session.context, session.data, "x", sketch));
    assert_ok(analyse(&session, pdist_describe));
    const pdist_result *result = session.result;
    double count = (double)n;
    ck_assert(number(result, "series/0/min") == 0 && number(result, "series/0/max") == count - 1);
    assert_near(number(result, "series/0/mean"), (count - 1) / 2, 1e-14);
    assert_near(number(result, "series/0/variance"), count * (count + 1) / 12, 1e-12);
    assert_between(number(result, "series/0/quantiles/p10") / count, 0.099, 0.101);
    assert_between(number(result, "series/0/quantiles/p50") / count, 0.499, 0.501);
    assert_between(number(result, "series/0/quantiles/p95") / count, 0.949, 0.951);
    pdist_sketch_free(sketch);
    end_session(&session);
}

/* Left to its own n, the sketch's error would reject the true model, and favour freer ones. */
START_TEST(a_true_model_survives_sketching)
{
    pdist_sketch *sketch = pdist_sketch_new();
    struct random random = pdist_random_start(2, 0);
    for (int i = 0; i < 20000000; i++)
        pdist_sketch_record(sketch, 50 - log(pdist_random_uniform(&random)));
    struct session session = start_session();
    assert_ok(pdist_add_sketch(session.context, session.data, "x", sketch));
    assert_ok(analyse(&session, pdist_fit));
    const char *best = NULL;
    assert_ok(pdist_result_text(session.result, "series/0/best", &best));
    ck_assert_str_eq(best, "exponential");
    assert_between(number(session.result, "series/0/models/exponential/ks/p"), 0.05, 1);
    pdist_sketch_free(sketch);
    end_session(&session);
}

/* With the checksum mended, a changed byte must still give a refusal or a whole series. */
START_TEST(damage_is_refused)
{
    struct session session = start_session();
    assert_ok(pdist_set_option(session.context, "count", "hits"));
    assert_ok(read_text(&session, "name,time_ms,hits\na,1,5000000000\na,2,3\nb,7,1\nb,NA,2\n"));
    assert_ok(pdist_set_option(session.context, "count", NULL));
    char *bytes;
    size_t size;
    assert_ok(pdist_export_sketches(session.context, session.data, &bytes, &size));
    for (size_t at = 5; at < size; at++) {
        pdist_data *data = pdist_data_new();
        ck_assert_int_eq(pdist_read_memory(session.context, data, bytes, at, "cut"),
                         PDIST_BAD_INPUT);
        char *copy = memcpy(malloc(size), bytes, size);
        copy[at] ^= 0x41;
        ck_assert_int_eq(pdist_read_memory(session.context, data, copy, size, "changed"),
                         PDIST_BAD_INPUT);
        uLong sum = crc32_z(0, (const Bytef *)copy, size - 8);
        for (size_t i = 0; i < 4; i++)
            copy[size - 8 + i] = (char)(sum >> 8 * i);
        pdist_result *result = NULL;
        pdist_status status = pdist_read_memory(session.context, data, copy, size, "forged");
        if (status == PDIST_OK) {
            assert_ok(pdist_describe(session.context, data, &result));
            ck_assert_double_eq(number(result, "series/0/n"), 5000000003);
        } else {
            assert_status(status, PDIST_BAD_INPUT);
            ck_assert_ptr_nonnull(strstr(pdist_error_message(session.context), "forged: "));
        }
        pdist_result_free(result);
        pdist_data_free(data);
        free(copy);
    }
    pdist_text_free(bytes);
    end_session(&session);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_sketch_stands_for_its_samples_however_it_is_made, 0, 3 * KINDS);
    tcase_add_loop_test(tests, a_long_sketch_keeps_its_ranks_in_any_order, 0, 5);
    tcase_add_test(tests, a_true_model_survives_sketching);
    tcase_add_test(tests, damage_is_refused);
}
