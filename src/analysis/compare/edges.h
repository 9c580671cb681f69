/* What can be told of a change where one side or both are buckets. */
#ifndef PDIST_ANALYSIS_COMPARE_EDGES_H
#define PDIST_ANALYSIS_COMPARE_EDGES_H

#include "analysis/compare/sides.h"

static inline bool has_buckets(struct sides sides)
{
    return sides.old->kind == EVIDENCE_BUCKETS || sides.new->kind == EVIDENCE_BUCKETS;
}

/* The shares of the samples above one edge at which both sides' counts are known. */
struct shared_edge {
    double at; /* NaN where there is no such edge */
    double old, new;
    double score; /* the normal score of new - old */
};

/* Arrays of two are old, then new. */
struct edge_findings {
    struct slack slack[2];

    /* The weaker score of the two shared edges around the statistic; 0 if they disagree. */
    double shift_score;

    struct shared_edge most_moved; /* if that is beyond chance */
};

/* The estimates are of options->stat. That of the side with the wider bucket may be moved within
 * it, so that a difference of layouts does not show as a change. */
struct edge_findings pdist_study_edges(struct sides sides, const struct analysis_options *options,
                                       struct estimate *old, struct estimate *new);

/* `is_unresolved` where the buckets are why there is no verdict. */
void pdist_note_edges(struct sides sides, const struct analysis_options *options,
                      const struct edge_findings *findings, bool is_unresolved,
                      struct notes *notes);

#endif
