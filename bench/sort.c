/* Times the radix sort against qsort, and recording into a sketch, in processor time a value. */
#include <math.h>
#include <pdist.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "numeric/random.h"
#include "sample/sort.h"

enum { COUNT = 10000000, ROUNDS = 3 };

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double nanoseconds_each(clock_t start)
{
    return (double)(clock() - start) / CLOCKS_PER_SEC * 1e9 / COUNT;
}

static void time_values(const char *name, double *values, bool with_qsort)
{
    double radix = INFINITY, record = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        clock_t start = clock();
        free(pdist_sorted_copy(values, COUNT, 1));
        radix = lesser(radix, nanoseconds_each(start));
        pdist_sketch *sketch = pdist_sketch_new();
        start = clock();
        for (size_t i = 0; sketch && i < COUNT; i++)
            pdist_sketch_record(sketch, values[i]);
        record = lesser(record, nanoseconds_each(start));
        pdist_sketch_free(sketch);
    }
    printf("%s: radix sort %.1f ns, pdist_sketch_record %.1f ns", name, radix, record);
    clock_t start = clock();
    if (with_qsort) {
        qsort(values, COUNT, sizeof *values, compare);
        printf(", qsort %.0f ns", nanoseconds_each(start));
    }
    putchar('\n');
}

int main(int argc, char **argv)
{
    (void)argv;
    double *values = calloc(COUNT, sizeof *values);
    struct random random = pdist_random_start(1, 0);
    for (int whole = 0; values && whole < 2; whole++) {
        for (size_t i = 0; i < COUNT; i++) {
            double u = pdist_random_uniform(&random);
            values[i] = whole ? round(1e5 + 3e4 / sqrt(u)) : 100 - 10 * log(u);
        }
        time_values(whole ? "whole numbers with a long tail" : "smooth", values, argc == 1);
    }
    free(values);
    return 0;
}
