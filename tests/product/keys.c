/* Reading a result by key. */
#include "session.h"

enum { UNTOUCHED = 12345 };

/* Two series, without a unit. The result outlives what it was made from. */
static struct session fitted_session(void)
{
    struct session session = start_session();
    assert_ok(pdist_add_values(session.context, session.data, "sort/~", (double[]){4, 1, 7}, 3));
    assert_ok(pdist_add_values(session.context, session.data, "lone", (double[]){9}, 1));
    assert_ok(analyse(&session, pdist_fit));
    pdist_data_free(session.data);
    pdist_context_free(session.context);
    return (struct session){.result = session.result};
}

static const struct {
    const char *key;
    pdist_status status;
    double value;
} numbers[] = {
    {"schema", PDIST_OK, 1},
    {"series/0/n", PDIST_OK, 3},
    {"series/0/variance", PDIST_OK, 9},
    {"series/0/quantiles/p50", PDIST_OK, 4},
    {"series/0/higher_is_better", PDIST_OK, 0},
    {"series/1/mean", PDIST_OK, 9},
    {"series/lone/mean", PDIST_OK, 9},
    {"series/sort~1~0/max", PDIST_OK, 7},
    {"nothing", PDIST_UNKNOWN_KEY, UNTOUCHED},
    {"series/2/n", PDIST_UNKNOWN_KEY, UNTOUCHED},
    {"series/-1/n", PDIST_UNKNOWN_KEY, UNTOUCHED},
    {"series/18446744073709551616/n", PDIST_UNKNOWN_KEY, UNTOUCHED},
    {"series/lon/n", PDIST_UNKNOWN_KEY, UNTOUCHED},
    {"series/sort~", PDIST_UNKNOWN_KEY, UNTOUCHED},
    {"series//n", PDIST_UNKNOWN_KEY, UNTOUCHED},
    {"series/0/mean/more", PDIST_UNKNOWN_KEY, UNTOUCHED},
    {"series/0/unit", PDIST_NULL_VALUE, UNTOUCHED},
    {"series/lone/best", PDIST_NULL_VALUE, UNTOUCHED},
    {"series/lone/models/exgauss/params/mu", PDIST_NULL_VALUE, UNTOUCHED},
    {"series/0/name", PDIST_WRONG_TYPE, UNTOUCHED},
    {"series/0/quantiles", PDIST_WRONG_TYPE, UNTOUCHED},
    {"series", PDIST_WRONG_TYPE, UNTOUCHED},
};

START_TEST(a_number_is_read_or_the_status_says_why_not)
{
    struct session session = fitted_session();
    double value = UNTOUCHED;
    assert_status(pdist_result_number(session.result, numbers[_i].key, &value), numbers[_i].status);
    assert_near(value, numbers[_i].value, 1e-15);
    end_session(&session);
}
END_TEST

static const struct {
    const char *key;
    pdist_status status;
    const char *value;
} texts[] = {
    {"command", PDIST_OK, "fit"},
    {"series/0/name", PDIST_OK, "sort/~"},
    {"series/lone/models/exgauss/verdict", PDIST_OK, "untestable"},
    {"series/lone/notes/too_few_samples/code", PDIST_OK, "too_few_samples"},
    {"series/lone/notes/outliers/message", PDIST_UNKNOWN_KEY, "untouched"},
    {"series/0/unit", PDIST_NULL_VALUE, "untouched"},
    {"series/0/n", PDIST_WRONG_TYPE, "untouched"},
};

START_TEST(text_is_read_or_the_status_says_why_not)
{
    struct session session = fitted_session();
    const char *value = "untouched";
    assert_status(pdist_result_text(session.result, texts[_i].key, &value), texts[_i].status);
    ck_assert_str_eq(value, texts[_i].value);
    end_session(&session);
}
END_TEST

START_TEST(only_lists_and_objects_are_counted)
{
    struct session session = fitted_session();
    size_t count = 0;
    assert_ok(pdist_result_count(session.result, "series", &count));
    ck_assert_uint_eq(count, 2);
    assert_ok(pdist_result_count(session.result, "series/0/quantiles", &count));
    assert_status(pdist_result_count(session.result, "series/0/n", &count), PDIST_WRONG_TYPE);
    ck_assert_uint_eq(count, 4);
    end_session(&session);
}
END_TEST

START_TEST(a_fitted_model_follows_its_parameters)
{
    struct session session = start_session();
    char *csv = exponential_csv(200);
    assert_ok(read_text(&session, csv));
    assert_ok(pdist_set_option(session.context, "models", "exponential"));
    assert_ok(analyse(&session, pdist_fit));
    double shift = number_at(&session, "series/0/models/exponential/params/shift");
    double scale = number_at(&session, "series/0/models/exponential/params/scale");
    assert_near(shift, 100, 0.002);
    assert_near(scale, 10, 0.05);

    const char *model = "series/0/models/exponential";
    double share = NAN, x = NAN;
    assert_ok(pdist_model_cdf(session.result, model, shift + scale, &share));
    assert_near(share, 1 - exp(-1), 1e-12);
    assert_ok(pdist_model_quantile(session.result, model, 0.99, &x));
    assert_near(x, shift + scale * log(100), 1e-9);
    assert_status(pdist_model_quantile(session.result, model, 1, &x), PDIST_BAD_ARGUMENT);
    free(csv);
    end_session(&session);
}
END_TEST

START_TEST(only_a_fitted_model_has_a_curve)
{
    struct session session = fitted_session();
    const pdist_result *result = session.result;
    double share = UNTOUCHED;
    assert_status(pdist_model_cdf(result, "series/lone/models/beta", 9, &share), PDIST_NULL_VALUE);
    assert_status(pdist_model_cdf(result, "series/0/models/zeta", 9, &share), PDIST_UNKNOWN_KEY);
    assert_status(pdist_model_cdf(result, "series/0/mean", 9, &share), PDIST_WRONG_TYPE);
    assert_near(share, UNTOUCHED, 0);
    end_session(&session);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_number_is_read_or_the_status_says_why_not, numbers);
    add_table_test(tests, text_is_read_or_the_status_says_why_not, texts);
    tcase_add_test(tests, only_lists_and_objects_are_counted);
    tcase_add_test(tests, a_fitted_model_follows_its_parameters);
    tcase_add_test(tests, only_a_fitted_model_has_a_curve);
}
