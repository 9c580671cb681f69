/* The one model of builds, by which both `trend` and `compare --history` judge. On the log scale,
 *
 *     value = the benchmark's level + the machine's speed in that build + noise
 *
 * The machine's part is the departure from their levels that most benchmarks of the suite share.
 * The noise is each benchmark's own, and has heavy tails. */
#ifndef PDIST_ANALYSIS_SHARED_BUILDS_H
#define PDIST_ANALYSIS_SHARED_BUILDS_H

#include "analysis/shared/histories.h"
#include "base/arena.h"
#include "stats/estimate.h"

/* Even on a quiet machine, a run is now and then far off. The log of its figure varies as
 * USUAL_RUN_NOISE times Student's t with RUN_NOISE_DF degrees of freedom. That describes the forks
 * of published JMH benchmarks (Traini and others 2023). */
static const double USUAL_RUN_NOISE = 0.02, RUN_NOISE_DF = 3;

enum {
    /* Fewer builds show too little of their noise, and the median of fewer benchmarks is as much
     * the code's doing as the machine's. Higher limits would shut out small projects. */
    FEWEST_BUILDS = 5,
    FEWEST_FOR_MACHINE = 5,
    /* The level and the noise come from this many builds. More would give steadier estimates, but
     * of code and a machine that may since have changed. */
    LEVEL_BUILDS = 10,
    NOISE_BUILDS = 51
};

/* One benchmark's values, build by build. Its arrays are in the scratch. */
struct build_track {
    double *values;
    size_t *builds; /* their numbers, which all tracks share */
    size_t count;
    size_t earlier; /* how many come before the ones that are to be judged */
    bool higher_is_better;
    bool follows_machine; /* it is a time or a rate */
    bool is_exact;        /* it is a count, which chance need not move at all */

    /* pdist_model_builds sets these. A cost is a value, or its logarithm if all are positive, with
     * the sign that makes more worse. */
    bool is_logarithm;
    double *costs;      /* less the machine's part */
    double resolution;  /* the last decimal place that the values use */
    double kinds_apart; /* where runners are of two kinds, the cost that was taken off the slower;
                           or 0 */
};

struct build_model {
    struct build_track *tracks;
    size_t count;
    struct dictionary build_numbers;
    double run_noise; /* as the option has it */

    /* pdist_model_builds sets the rest. */
    struct build_track machine; /* as a factor on times; its count is 0 where it cannot be told */
    double *speeds; /* the machine's part of each build's costs, by the build's number */
    double usual_noise, high_noise; /* the median and the 80th percentile of the suite's, or NaN */
    double *spikes; /* how far each earlier build stood above both its neighbours, ascending */
    size_t spike_count;
};

/* Fills a track with the last `count` builds of a history, which may be NULL, and leaves room for
 * `more`. It numbers the builds in the model. False if memory ran out. */
bool pdist_open_track(struct build_model *model, const struct history *history, size_t count,
                      size_t more, struct build_track *track, struct arena *scratch);

/* Sets what the track says of its metric. */
void pdist_describe_track(struct build_track *track, const struct series *series,
                          struct meaning meaning);

/* Completes a model whose tracks are filled, with build numbers below `build_count`. False if
 * memory ran out. */
bool pdist_model_builds(struct build_model *model, size_t build_count, struct arena *scratch);

double pdist_cost_of(const struct build_track *track, double value);
double pdist_value_of(const struct build_track *track, double cost);

/* The median of up to NOISE_BUILDS costs, from `start` up to `end`. */
double pdist_level_between(const double *costs, size_t start, size_t end);

/* The variance of one of a track's costs, and how well it is known, from the builds before
 * `end`. A short history is drawn towards the suite's usual noise. NaN if nothing shows it. */
struct uncertainty pdist_noise_before(const struct build_model *model,
                                      const struct build_track *track, size_t end);

/* The share of the builds before `end` that stood out from their neighbours by this much: of the
 * track's own or of the whole suite's, whichever is greater. */
double pdist_spike_rate(const struct build_model *model, const struct build_track *track,
                        size_t end, double size);

/* The cost that more than half of `count` reach, as a rise above the level; negative for a fall,
 * and 0 if they do not agree on the side. The costs are reordered. */
double pdist_agreed_departure(double *costs, size_t count, double level);

/* Some builds, set against the level before them. */
struct build_departure {
    double size, level; /* as costs */
    size_t builds, level_builds;
};

/* A departure must stand out from both. */
struct departure_errors {
    struct estimate by_history, by_run_noise;
};

struct departure_errors pdist_errors_of_departure(const struct build_model *model,
                                                  const struct build_track *track,
                                                  struct build_departure departure,
                                                  struct uncertainty noise);

/* Two-sided. */
double pdist_p_of_departure(struct departure_errors errors);

#endif
