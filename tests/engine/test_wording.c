/* What notes and headlines say of awkward samples must be true of them. */
#include <string.h>

#include "engine/samples.h"

enum { N = 2000 };

static double *noise(size_t family, double rho, uint64_t seed)
{
    struct model model = typical_model(family);
    return draw_values(&model, N, rho, seed);
}

/* Frees the values. */
static pdist_result *fit(double *values, const char *settings)
{
    pdist_result *result = fit_values(values, N, settings);
    free(values);
    return result;
}

static bool note_says(const pdist_result *result, const char *code, const char *words)
{
    const struct datum *note = pdist_get(pdist_get(first_series(result), "notes"), code);
    return note && strstr(pdist_get_text(note, "message"), words);
}

/* Frees the result. */
static void assert_report_says(pdist_result *result, const char *words)
{
    pdist_context *context = pdist_context_new();
    char *text;
    ck_assert_int_eq(pdist_render(context, result, "text", &text), PDIST_OK);
    ck_assert_msg(strstr(text, words), "no '%s' in:\n%.900s", words, text);
    pdist_text_free(text);
    pdist_context_free(context);
    pdist_result_free(result);
}

static const struct {
    double low, high, tick;
} pairs[] = {{10, 500, 0}, {5, 900, 0}, {0, 1, 1}, {260, 270, 10}, {15.625, 31.25, 15.625}};

START_TEST(two_values_are_ticks_only_if_a_timer_could_give_them)
{
    double values[100];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = i % 3 ? pairs[_i].low : pairs[_i].high;
    pdist_result *result = fit_values(values, COUNT_OF(values), "");
    ck_assert_double_eq(figure(result, "resolution"), pairs[_i].tick);
    pdist_result_free(result);
}

START_TEST(a_slow_start_before_equal_readings_is_not_sorted)
{
    double values[200];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = 5 + 100 * greater(_i - (double)i, 0);
    pdist_result *result = fit_values(values, COUNT_OF(values), "skip=5");
    ck_assert_double_eq(figure(result, "max"), 5);
    pdist_result_free(result);
}

START_TEST(runs_that_are_each_sorted_have_no_order)
{
    double values[300];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = sqrt((double)(i % 100)) + (double)i / 1000;
    pdist_result *result = fit_runs(values, COUNT_OF(values), 3, "models=normal");
    ck_assert(has_note(result, "unordered") && !has_note(result, "serial_dependence"));
    pdist_result_free(result);
}

/* As outliers or as a mode, continuous or on ticks; but not if the slow samples differ. */
START_TEST(a_pile_at_the_maximum_is_called_a_timeout)
{
    bool mode = _i & 1, ticks = _i & 2, equal = _i & 4;
    double *values = noise(EXGAUSS, 0, 1);
    for (size_t i = 0; i < N; i++) {
        if (i % (mode ? 10 : 100) == 7)
            values[i] = equal ? 30000 : 300 * values[i];
        values[i] = ticks ? round(values[i]) : values[i];
    }
    pdist_result *result = fit(values, "models=normal");
    const char *code = mode ? "multimodal" : "outliers";
    ck_assert(has_note(result, code) && note_says(result, code, "a cap") == equal);
    pdist_result_free(result);
}

START_TEST(mostly_zeros_are_explained_and_the_rest_are_not_outliers)
{
    double *values = noise(EXPONENTIAL, 0, 1);
    for (size_t i = 0; i < N; i++)
        values[i] = i * 37 % 100 < 75 + 7 * (size_t)_i ? 0 : values[i] - 100;
    pdist_result *result = fit(values, "models=normal");
    ck_assert(note_says(result, "coarse_timer", "exactly 0") && !has_note(result, "outliers"));
    ck_assert(isnan(figure(result, "samples_needed")) && has_note(result, "no_interval"));
    assert_report_says(result, _i == 3 ? "Most samples read 0" : "many samples are equal");
}

START_TEST(no_number_of_samples_beats_the_tick)
{
    double *values = noise(NORMAL, 0, 1);
    for (size_t i = 0; i < N; i++)
        values[i] = round(values[i]);
    pdist_result *result = fit(values, _i ? "models=normal precision=0.001" : "models=normal");
    ck_assert(!isnan(figure(result, "samples_needed")) == !_i);
    ck_assert(note_says(result, "no_interval", "half a tick") == _i);
    pdist_result_free(result);
}

START_TEST(more_samples_are_not_promised_to_bound_the_maximum)
{
    pdist_result *result = fit(noise(NORMAL, 0, 1), "models=normal quantiles=99.99,100");
    ck_assert(note_says(result, "no_interval", "p99.99, p100"));
    ck_assert(!note_says(result, "no_interval", "Take more"));
    pdist_result_free(result);
}

START_TEST(short_runs_are_not_declared_free_of_warmup)
{
    double *values = noise(NORMAL, 0, 1);
    pdist_result *result = fit_runs(values, 60, _i ? 6 : 1, "models=normal skip=auto");
    ck_assert(note_says(result, "skipped", _i ? "cannot see" : "found no"));
    pdist_result_free(result);
    free(values);
}

START_TEST(outliers_on_both_sides_are_both_named)
{
    double *values = noise(NORMAL, 0, 1);
    values[500] = values[600] = -9000;
    values[700] = 8000;
    pdist_result *result = fit(values, "models=normal");
    ck_assert(note_says(result, "outliers", "down to -9000 and up to 8000"));
    pdist_result_free(result);
}

static const struct {
    size_t at;
    double height;
} steps[] = {{1000, 100}, {1000, -100}, {500, 30}, {1500, -30}};

START_TEST(a_step_is_found_where_it_is)
{
    double *values = noise(EXGAUSS, 0.3, 1);
    for (size_t i = steps[_i].at; i < N; i++)
        values[i] += steps[_i].height;
    pdist_result *result = fit(values, "models=normal");
    ck_assert(note_says(result, "drift", "The level steps "));
    double at = pdist_get_number(first_series(result), "phases/1/from");
    assert_near(at, (double)steps[_i].at, 0.03);
    pdist_result_free(result);
}

START_TEST(ramps_and_wander_are_not_steps)
{
    double *values = noise(EXGAUSS, _i % 2 ? 0.99 : 0, (uint64_t)_i);
    for (size_t i = 0; i < N && _i % 2 == 0; i++)
        values[i] += 10.0 * _i * (double)i / N;
    pdist_result *result = fit(values, "models=normal replicates=1");
    ck_assert(!note_says(result, "drift", "level steps"));
    pdist_result_free(result);
}

/* The noise is raised to a power, then multiplied. */
static const struct {
    size_t family;
    double power, factor;
    const char *settings, *words;
} shapes[] = {
    {NORMAL, 1, 1, "models=normal", "the noise is nearly symmetric"},
    {EXPONENTIAL, 1, -1, "models=normal", "skewed to the left"},
    {EXPONENTIAL, 2, 1, "models=normal", "the noise has a long tail"},
    {EXGAUSS, 1, 1, "models=normal", "few samples are near the floor"},
};

START_TEST(the_report_names_the_shape)
{
    double *values = noise(shapes[_i].family, 0, 1);
    for (size_t i = 0; i < N; i++)
        values[i] = 1000 + shapes[_i].factor * pow(values[i] - 100, shapes[_i].power);
    assert_report_says(fit(values, shapes[_i].settings), shapes[_i].words);
}

START_TEST(a_large_distance_is_no_good_fit)
{
    pdist_result *result =
        fit(noise(NORMAL, 0, 1), _i ? "models=normal tolerance=0.001" : "models=normal");
    assert_report_says(result, _i ? "a loose fit" : "a good fit");
}

void add_tests(TCase *tests)
{
    add_table_test(tests, two_values_are_ticks_only_if_a_timer_could_give_them, pairs);
    tcase_add_loop_test(tests, a_slow_start_before_equal_readings_is_not_sorted, 1, 6);
    tcase_add_test(tests, runs_that_are_each_sorted_have_no_order);
    tcase_add_loop_test(tests, a_pile_at_the_maximum_is_called_a_timeout, 0, 8);
    tcase_add_loop_test(tests, mostly_zeros_are_explained_and_the_rest_are_not_outliers, 0, 4);
    tcase_add_loop_test(tests, no_number_of_samples_beats_the_tick, 0, 2);
    tcase_add_test(tests, more_samples_are_not_promised_to_bound_the_maximum);
    tcase_add_loop_test(tests, short_runs_are_not_declared_free_of_warmup, 0, 2);
    tcase_add_test(tests, outliers_on_both_sides_are_both_named);
    add_table_test(tests, a_step_is_found_where_it_is, steps);
    tcase_add_loop_test(tests, ramps_and_wander_are_not_steps, 0, 20);
    add_table_test(tests, the_report_names_the_shape, shapes);
    tcase_add_loop_test(tests, a_large_distance_is_no_good_fit, 0, 2);
}
