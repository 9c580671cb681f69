/* All that `explain` finds in one series. */
#ifndef PDIST_ANALYSIS_EXPLAIN_EXPLANATION_H
#define PDIST_ANALYSIS_EXPLAIN_EXPLANATION_H

#include "analysis/explain/factors.h"
#include "analysis/explain/heat_map.h"
#include "analysis/explain/load.h"
#include "analysis/shared/description.h"
#include "analysis/shared/phase_report.h"
#include "stats/cycle.h"

struct explanation {
    struct description description;

    bool has_times;
    struct dated_phases phases; /* none where the order was not studied */
    struct cycle cycle;
    size_t cold_runs,
        run_warmup; /* of several runs, how many start slow, and for how many samples on average */
    struct stalls stalls;
    struct named_factors factors;
    struct load_effect load;
    struct heat_map map;
};

#endif
