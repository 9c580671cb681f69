/* The history of one benchmark: its builds in order, each reduced to one value. */
#ifndef PDIST_ANALYSIS_SHARED_HISTORY_H
#define PDIST_ANALYSIS_SHARED_HISTORY_H

#include "base/failure.h"
#include "options/analysis.h"
#include "sample/evidence.h"

enum { MAX_HISTORY = 100000 }; /* builds */

struct build {
    double value;
    double time;       /* NaN where unknown */
    const char *label; /* its run or its file, or NULL */
    size_t place;      /* in the input */
    double order;      /* its time, but rising even where the clocks went back */
    size_t runs;
    const struct series *source;
    struct attempt_tally tally;
    bool rests_on_negative_times;
};

/* Starts zeroed. */
struct history {
    const struct series *first;
    const char *name;       /* after --rename */
    struct meaning meaning; /* from all that its parts say */
    struct build *builds;   /* by time if all have one, and else as in the input */
    size_t count;
    /* The attempts of every build in order, also of those that have no valid sample. */
    struct attempt_tally *tallies;
    size_t tally_count;
    bool is_dated;
    bool lacks_order; /* it is in the order of file names that say nothing of time */
    bool ends_broken; /* the latest build has no valid sample */
    struct notes notes;
};

/* Of the series that hold one benchmark. If that is in one input only, or in a perflog, it has a
 * build for each run, or else for each time, or else for each row. Otherwise, and always under
 * --in-order, each input is one build. */
pdist_status pdist_make_history(const struct series *const *parts, size_t count,
                                const struct analysis_options *options, struct history *history,
                                struct failure *failure);

/* The input that holds the latest build, as far as names and their order tell; NULL without any. */
const struct input *pdist_latest_input(const pdist_data *data, bool in_order);

/* A date, or a build's number. */
struct phrase pdist_say_build_time(double time);

#endif
