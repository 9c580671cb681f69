/* The course of a history: its drifts, its steps, and the level that they give at each point. */
#ifndef PDIST_STATS_COURSE_H
#define PDIST_STATS_COURSE_H

#include "stats/changes.h"

/* A steady movement in one direction, which steps may interrupt. */
struct drift {
    size_t from, to;
    double before, after;  /* the level at `from`, and where the drift alone took it */
    struct estimate slope; /* of its clearest part */
};

struct course {
    double *levels; /* at each point */
    size_t count;
    struct changes changes; /* within a drift, `before` and `after` are the levels at the step */
    struct drift *drifts;
    size_t drift_count;
};

/* For up to MAX_HISTORY values. False if memory ran out; free the course either way. */
bool pdist_find_course(const double *values, size_t count, struct course *course);
void pdist_course_free(struct course *course);

/* As pdist_p_of_change. */
double pdist_p_of_drift(const struct drift *drift, double least_inflation);

#endif
