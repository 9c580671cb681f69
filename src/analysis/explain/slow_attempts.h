/* The slow samples, and the failed attempts that were slow, each as a stretch of time. */
#ifndef PDIST_ANALYSIS_EXPLAIN_SLOW_ATTEMPTS_H
#define PDIST_ANALYSIS_EXPLAIN_SLOW_ATTEMPTS_H

#include "analysis/explain/slowness.h"

struct slow_attempt {
    double start, end; /* in seconds where there are times, and otherwise in points */
    double value, score;
    size_t point; /* of a failure, the one after it */
    bool failed;
};

struct slow_attempts {
    struct slow_attempt *at; /* by their starts, for free() */
    size_t count;
    bool by_clock; /* they last for their values; otherwise they have no length */
};

/* Those that score above `limit`. False if memory ran out; free the list either way. */
bool pdist_list_slow_attempts(const struct sequence *sequence, const struct slowness *slowness,
                              double limit, struct slow_attempts *slow);

#endif
