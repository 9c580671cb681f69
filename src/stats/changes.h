/* The points at which a history changes its level. */
#ifndef PDIST_STATS_CHANGES_H
#define PDIST_STATS_CHANGES_H

#include "stats/estimate.h"

enum {
    FEWEST_FOR_CHANGES = 8,
    MAX_HISTORY = 100000,
    POINTS_TO_CONFIRM = 5 /* a last level of fewer points is provisional */
};

struct change_point {
    size_t index;                      /* of the first point after it */
    double before, after;              /* the medians of the levels on either side */
    struct estimate of_ranks, of_size; /* the second is 0 unless it is a plain jump */
    bool from_constant; /* the history has no noise, and the level before had one value only */
};

struct changes {
    struct change_point *at; /* the owner frees them */
    size_t count;
    double inflation; /* by the dependence about the levels; NaN without any scatter */
};

/* For up to MAX_HISTORY values. `blur` is NULL, or has for each point the size that a change there
 * must exceed. False if memory ran out. */
bool pdist_find_changes(const double *values, const double *blur, size_t count,
                        struct changes *changes);

/* The chance of as clear a change among the latest points of a steady history, whose dependence
 * inflates a variance at least so much. */
double pdist_p_of_change(const struct change_point *change, double least_inflation);

#endif
