/* The JSON report, against json-c's parser and the C library's own conversions. */
#include <float.h>
#include <gsl/gsl_rng.h>
#include <json_tokener.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report/json.h"
#include "result/import.h"
#include "support.h"

static void assert_spelled_as_printf_would(double value)
{
    char wanted[32];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(wanted, sizeof wanted, "%.*g", digits, value);
        if (strtod(wanted, NULL) == value)
            break;
    }
    if (strcmp(pdist_say_exactly(value).text, wanted) != 0)
        ck_abort_msg("%s is spelled %s", wanted, pdist_say_exactly(value).text);
}

static void assert_neighbours_too(double value)
{
    assert_spelled_as_printf_would(value);
    assert_spelled_as_printf_would(-nextafter(value, 0));
    assert_spelled_as_printf_would(nextafter(value, INFINITY));
}

START_TEST(numbers_have_the_fewest_digits_that_read_back)
{
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
    assert_neighbours_too(0);
    for (int exponent = -60; exponent <= 60; exponent++) {
        assert_neighbours_too(pow(10, exponent));
        assert_neighbours_too(ldexp(1, exponent));
    }
    for (int i = 0; i < 20000; i++) {
        assert_neighbours_too(pow(10, -6 + 23 * gsl_rng_uniform(rng)));
        assert_neighbours_too((double)gsl_rng_uniform_int(rng, 1000000) / pow(10, i % 9));
        assert_neighbours_too(ldexp((double)gsl_rng_get(rng) * 65537, -(i % 30))); /* ties */
    }
    gsl_rng_free(rng);
}

static const char *const documents[] = {
    "{'a': [], 'b': {}, 'c': null, 'd': [true, false, null, [0, 18446744073709551615]]}",
    "{'below': -3, 'as written': 1.50, 'tiny': 1e-300}",
    "{'\\\"\\\\/\\b\\f\\n\\r\\t': '\\u0001\\u001f \\u00b5s \\u65e5', 'ci': 'a ##[error] ##vso[x]'}",
};

START_TEST(a_copy_of_a_document_reads_back_the_same)
{
    json_object *original = json_tokener_parse(documents[_i]);
    ck_assert_ptr_nonnull(original);
    struct node first = pdist_tree_start(), second = pdist_tree_start();
    pdist_put_json(first, "document", original);
    pdist_put_copy(second, "document", pdist_get(first.json, "document"));
    ck_assert(pdist_same_data(first.json, second.json));
    pdist_put_flag(pdist_node_at(first, "document"), "more", true);
    ck_assert(!pdist_same_data(first.json, second.json));
    pdist_result_free(first.result);

    struct buffer out = {0};
    pdist_write_json(pdist_get(second.json, "document"), &out);
    json_object *again = json_tokener_parse(out.text);
    ck_assert_msg(json_object_equal(original, again), "%s", out.text);
    ck_assert(!strstr(out.text, "##[") && !strstr(out.text, "##vso["));
    ck_assert_int_eq(!strstr(out.text, "1.50"), !strstr(documents[_i], "1.50"));
    json_object_put(again);
    json_object_put(original);
    free(out.text);
    pdist_result_free(second.result);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, numbers_have_the_fewest_digits_that_read_back);
    add_table_test(tests, a_copy_of_a_document_reads_back_the_same, documents);
}
