/* What earlier builds show: the noise of each benchmark, and that of the machine under them all. */
#ifndef PDIST_ANALYSIS_COMPARE_PAST_H
#define PDIST_ANALYSIS_COMPARE_PAST_H

#include "analysis/shared/histories.h"
#include "stats/build_noise.h"

/* Choices. Fewer builds show too little of their noise, and the median of fewer benchmarks is as
 * much the code's doing as the machine's. */
enum { FEWEST_BUILDS = 5, FEWEST_FOR_MACHINE = 5 };

/* Variances are of the logarithm of a ratio between successive builds, and NaN where unknown. */
struct past_benchmark {
    struct uncertainty own, beside_machine; /* the second with the suite's move taken out */
    size_t builds;
};

struct past {
    struct histories histories;
    struct past_benchmark *benchmarks; /* numbered as the histories are */

    struct uncertainty machine;
    size_t builds;            /* of the longest history */
    bool rows_may_be_samples; /* nothing but their order tells the builds apart */
};

/* Free the past even after a failure. */
pdist_status pdist_study_past(const pdist_data *data, const struct analysis_options *options,
                              struct past *past, struct failure *failure);
void pdist_past_free(struct past *past);

/* Sets *found to the benchmark that the series continues, or to NULL. False if memory ran out. */
bool pdist_find_in_past(const struct past *past, const struct series *series,
                        const struct past_benchmark **found);

/* 1 for a time, -1 for a rate, and 0 for what no machine's speed moves. */
double pdist_machine_sign(const struct series *series, struct meaning meaning);

#endif
