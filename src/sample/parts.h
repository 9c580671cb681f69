/* Takes a series apart into what was measured on one occasion, as the builds of a history were. */
#ifndef PDIST_SAMPLE_PARTS_H
#define PDIST_SAMPLE_PARTS_H

#include "base/failure.h"
#include "sample/evidence.h"

/* `part` has a direction but no name, and is valid only during the call. It has no values where
 * every attempt failed. `time` is its earliest, or NaN. `label` is its run's name, or NULL. */
typedef pdist_status part_visitor(void *shared, const struct series *part,
                                  struct attempt_tally tally, double time, const char *label);

/* Visits each run; without runs, the attempts of each time, the earliest first; and without a time
 * for all, each attempt, or all buckets as one. Local times that repeat when the clocks go back are
 * told apart. Stops at the first failure. */
pdist_status pdist_visit_parts(const struct series *series, part_visitor *visit, void *shared,
                               struct failure *failure);

struct attempt_tally pdist_tally_attempts(const struct series *series);

/* Whether each value has a time and is a run of its own, as in a perflog. */
bool pdist_has_a_dated_run_a_value(const struct series *series);

#endif
