/* Takes a series apart into what was measured on one occasion, as the builds of a history were. */
#ifndef PDIST_SAMPLE_PARTS_H
#define PDIST_SAMPLE_PARTS_H

#include "base/failure.h"
#include "sample/series.h"

/* `part` has values and a direction but no name, and is valid only during the call. `time` is its
 * earliest, or NaN. `label` is its run's name, or NULL. */
typedef pdist_status part_visitor(void *shared, const struct series *part, double time,
                                  const char *label);

/* Visits each run; without runs, the values of each time, the earliest first; and without a time
 * for all, each value, or all buckets at once. Stops at the first failure. */
pdist_status pdist_visit_parts(const struct series *series, part_visitor *visit, void *shared,
                               struct failure *failure);

/* Whether each value has a time and is a run of its own, as in a perflog. */
bool pdist_has_a_dated_run_a_value(const struct series *series);

#endif
