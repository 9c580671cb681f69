/* Judges a suite of comparisons anew, by what its earlier builds show. */
#ifndef PDIST_ANALYSIS_COMPARE_HINDSIGHT_H
#define PDIST_ANALYSIS_COMPARE_HINDSIGHT_H

#include "analysis/compare/comparison.h"
#include "analysis/compare/past.h"

/* How far the whole suite moved together, as a factor on its times. */
struct machine_move {
    double ratio; /* NaN where that cannot be told */
    struct interval usual;
    size_t builds;
};

/* Beyond what the history has seen, a move may be the code's, and is not taken out. */
static inline bool is_unusual(const struct machine_move *move)
{
    return move->ratio < move->usual.low || move->ratio > move->usual.high;
}

#define FOREIGN_PAST                                                                               \
    "The history was not used, as it has none of the benchmarks that are compared. Check that it " \
    "is of this suite."

/* `notes` are on the suite as a whole. False if memory ran out. */
bool pdist_judge_by_past(const struct past *past, const struct analysis_options *options,
                         struct comparison *items, size_t count, struct machine_move *machine,
                         bool *past_is_foreign, struct notes *notes);

#endif
