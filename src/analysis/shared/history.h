/* A benchmark's builds in order, each reduced to one value. */
#ifndef PDIST_ANALYSIS_SHARED_HISTORY_H
#define PDIST_ANALYSIS_SHARED_HISTORY_H

#include "base/failure.h"
#include "options/analysis.h"
#include "sample/evidence.h"

struct build {
    double value;
    double time;       /* NaN where unknown */
    const char *label; /* its run or its file, or NULL */
    size_t place;      /* in the input */
    double order;      /* its time, but rising even where the clocks went back */
    const struct series *source;
    struct attempt_tally tally;
    bool rests_on_negative_times;
};

/* Starts zeroed. */
struct history {
    const struct series *first;
    struct meaning meaning; /* from all that its parts say */
    struct build *builds;   /* by time if all have one, and else as in the input */
    size_t count;
    struct attempt_tally
        *tallies; /* of those builds, and among them of any without a valid sample */
    size_t tally_count;
    bool is_dated;
    bool ends_broken; /* the latest build has no valid sample */
    struct notes notes;
};

/* `parts` are the series of one identity, from one input each. Alone, or if it is a perflog, a
 * series has a build for each run, or else each time, or else each row. Of several, each is one
 * build. Free the history even after a failure. */
pdist_status pdist_make_history(const struct series *const *parts, size_t count,
                                const struct analysis_options *options, struct history *history,
                                struct failure *failure);
void pdist_history_free(struct history *history);

/* The input that holds the latest build, as far as names and their order tell; NULL without any. */
const struct input *pdist_latest_input(const pdist_data *data);

/* Any other time is a build's number. */
bool pdist_is_date(double time);

/* A date, or a build's number. */
struct phrase pdist_say_build_time(double time);

#endif
