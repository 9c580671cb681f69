/* The second search for a mixture. */
#include "model/mixture.h"

#include <math.h>

#include "engine/samples.h"
#include "model/distance.h"
#include "numeric/random.h"

enum { N = 3000, TRIALS = 12 };
static const double TOLERANCE = 0.03;

/* Three broad modes, and 12% of stalls that last one, two or three time slices. The stalls gain the
 * most likelihood, and the modes set the distance. */
static struct sorted busy_machine(uint64_t seed)
{
    static double values[N];
    struct random random = pdist_random_start(seed, 0);
    pdist_random_normals(&random, values, N);
    for (size_t i = 0; i < N; i++)
        values[i] = 8 * values[i] + (double)(i % 25 < 3 ? 4000 * (1 + i % 25) : 100 + 35 * (i % 3));
    return sort_values(values, N);
}

START_TEST(components_move_to_where_the_distance_is)
{
    int close_before = 0, close_after = 0;
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        struct sorted sorted = busy_machine(trial);
        struct cells cells;
        pdist_cut_cells(&sorted, (struct fences){-INFINITY, INFINITY}, FINE_EDGES, &cells);
        struct model grown;
        double bic = pdist_grow_mixture(&cells, &sorted, TOLERANCE / 2, &grown);
        struct model moved = grown, bounded = grown;
        double new_bic = pdist_rearrange_mixture(&cells, &sorted, TOLERANCE, bic, INFINITY, &moved);
        double before = pdist_largest_gap(&grown, &sorted).size,
               after = pdist_largest_gap(&moved, &sorted).size;
        ck_assert_double_le(after, before + 1e-12);
        ck_assert(before > TOLERANCE || new_bic == bic);
        ck_assert_double_le(pdist_rearrange_mixture(&cells, &sorted, TOLERANCE, bic, bic, &bounded),
                            bic);
        close_before += before <= TOLERANCE;
        close_after += after <= TOLERANCE;
        pdist_sorted_free(&sorted);
    }
    ck_assert_int_lt(close_before, TRIALS / 2);
    ck_assert_int_ge(close_after, TRIALS - 1);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, components_move_to_where_the_distance_is);
}
