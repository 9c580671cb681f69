/* What the caller chose. Each field is the command-line option of the same name. */
#ifndef PDIST_BASE_OPTIONS_H
#define PDIST_BASE_OPTIONS_H

#include "base/failure.h"
#include "base/statistic.h"

enum { MAX_LIST_ITEMS = 32 };

/* Of an option that may be given several times. */
struct text_list {
    char *at[MAX_LIST_ITEMS];
    size_t count;
};

struct skip {
    size_t count;
    bool automatic;
};

/* Text is NULL where it was not given. */
struct options {
    /* Reading */
    char *from, *column, *by, *run, *count, *time, *unit, *match, *extract;
    struct text_list where, param;
    bool higher_is_better, pool, keep_failed, skip_bad, stream;
    uint64_t memory_limit; /* in bytes */

    /* Analysis */
    struct skip skip;
    double resolution; /* negative: find the tick from the samples */
    struct percentiles quantiles;
    size_t quantile_type;
    char *models;
    double alpha, tolerance, precision;
    size_t replicates; /* 0: as many as the verdict needs */
    uint64_t seed;

    /* Gates */
    struct statistic stat;
    double threshold; /* negative: the command's own default */
    bool paired, gate, strict, baseline;
    struct text_list ref;
    char *refs, *system, *shape, *sanity;

    /* Measuring */
    size_t warmup; /* SIZE_MAX: as seems fit */
    size_t min_samples, max_samples;
    double max_time;
    char *setup, *prepare, *cleanup, *teardown;
    struct text_list scan;
    bool shell;

    /* Laws */
    struct text_list predict;
    double arrival, burst; /* 0: none */
    bool fixed_work;
    size_t recent;

    /* Reports */
    bool color, details;

    size_t threads; /* at least 1 */
    pdist_progress_function *progress;
    void *progress_user;
};

void pdist_options_init(struct options *options);
void pdist_options_free(struct options *options);

/* As pdist_set_option. On failure the option keeps its value. */
pdist_status pdist_options_set(struct options *options, const char *name, const char *value,
                               struct failure *failure);

/* Tells the caller how far the work is. Only for the calling thread: worker 0. */
void pdist_report_progress(const struct options *options, const char *stage, double fraction);

#endif
