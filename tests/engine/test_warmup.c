/* Warm-up of several kinds is found, and runs without any are left alone. */
#include "stats/warmup.h"

#include <math.h>

#include "engine/samples.h"

enum { N = 3000, TRIALS = 20 };

static double *noise(double rho, uint64_t seed)
{
    struct model truth = typical_model(EXGAUSS);
    return draw_values(&truth, N, rho, seed);
}

static double steep(double at)
{
    return 1 + 9 * exp(-at / 8);
}
static double steep_then_step_up(double at)
{
    return steep(at) + 0.15 * (at >= 1800);
}
static double steep_then_late_step_down(double at)
{
    return steep(at) + (at < 2000);
}
static double steep_then_drift(double at)
{
    return steep(at) + at / 10000;
}
static double steep_then_long_tier(double at)
{
    return steep(at) + (at < 1300);
}
static double early_spikes(double at)
{
    return at < 200 && fmod(at, 4) == 3 ? 50 : 1;
}
static double step_down(double at)
{
    return 1 + (at < 1300);
}
static double drift_down(double at)
{
    return 2 - at / N;
}
static double second_sample_stalls(double at)
{
    return fmod(at, 50) == 1 ? 50 : 1;
}
static double steady(double at)
{
    return 1 + 0 * at;
}

static const struct {
    double (*factor)(double at);
    double rho;
    size_t least, most;
} starts[] = {{steep, 0.4, 20, 90},
              {steep, 0.99, 15, 400},
              {steep_then_step_up, 0.4, 20, 90},
              {steep_then_late_step_down, 0.4, 15, 90},
              {steep_then_drift, 0.4, 20, 90},
              {steep_then_long_tier, 0.4, 1295, 1350},
              {early_spikes, 0.4, 196, 250},
              {step_down, 0.4, 0, 0},
              {drift_down, 0.4, 0, 0},
              {second_sample_stalls, 0, 0, 0},
              {steady, 0.99, 0, 0}};

START_TEST(the_cut_falls_where_the_planted_warmup_ends)
{
    int right = 0;
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        double *values = noise(starts[_i].rho, trial);
        for (size_t i = 0; i < N; i++)
            values[i] *= starts[_i].factor((double)i);
        size_t cut = pdist_find_warmup(values, N, false);
        right += starts[_i].least <= cut && cut <= starts[_i].most;
        for (size_t i = 0; i < N; i++)
            values[i] = -values[i];
        ck_assert_uint_eq(pdist_find_warmup(values, N, true), cut);
        free(values);
    }
    ck_assert_int_ge(right, TRIALS - 3);
}

START_TEST(no_length_loses_over_half)
{
    double *values = noise(0, 1);
    for (size_t i = 0; i < N; i++)
        values[i] *= 1 + 1e4 / square(1 + (double)i);
    for (size_t length = 0; length < 300; length++)
        ck_assert_uint_le(pdist_find_warmup(values, length, false), length / 2);
    free(values);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, the_cut_falls_where_the_planted_warmup_ends, starts);
    tcase_add_test(tests, no_length_loses_over_half);
}
