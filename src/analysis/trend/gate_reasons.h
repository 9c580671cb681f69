/* The reasons why a suite's histories should not pass a gate. */
#ifndef PDIST_ANALYSIS_TREND_GATE_REASONS_H
#define PDIST_ANALYSIS_TREND_GATE_REASONS_H

#include "analysis/shared/identity.h"
#include "analysis/trend/benchmarks.h"
#include "result/gate.h"

/* Whether the latest build is so much better than the level before the recent ones that it may not
 * have done its work. */
bool pdist_has_become_too_good(const struct benchmarks *suite, const struct benchmark *b);

void pdist_add_history_reasons(const struct benchmarks *suite, const pdist_data *data,
                               struct labels *labels, struct gate *gate);

#endif
