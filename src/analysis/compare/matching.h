/* Which series are to be compared with which. */
#ifndef PDIST_ANALYSIS_COMPARE_MATCHING_H
#define PDIST_ANALYSIS_COMPARE_MATCHING_H

#include "analysis/compare/control.h"
#include "base/failure.h"
#include "sample/series.h"

/* One of `old` and `new` is NULL where a series has no partner. Units are known to convert. */
struct match {
    const struct series *old, *new;
    struct chosen_control control;
    struct meaning meaning; /* from all that both sides say */
};

/* Starts zeroed; the owner frees `items`. */
struct matches {
    struct match *items;
    size_t count;
};

/* By identity; or without `new`, each series of `old` with the first of its metric. `controls` may
 * be NULL too. */
pdist_status pdist_match_series(const pdist_data *old, const pdist_data *new,
                                const struct controls *controls, struct matches *matches,
                                struct failure *failure);

#endif
