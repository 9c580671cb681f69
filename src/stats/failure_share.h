/* How sure a share of attempts is, when failures come in bursts. */
#ifndef PDIST_STATS_FAILURE_SHARE_H
#define PDIST_STATS_FAILURE_SHARE_H

#include "sample/evidence.h"

/* An inflation is how many attempts it takes to learn what one independent attempt would tell:
 * about the length of a burst. */
struct share {
    struct attempt_tally tally;
    double within, between; /* the inflation that the order shows, and that the runs show */
};

static inline struct share independent_share(struct attempt_tally tally)
{
    return (struct share){tally, 1, 1};
}

/* The inflation that the spread among groups of attempts shows, such as runs or builds; at least 1.
 */
double pdist_inflation_of_groups(const struct attempt_tally *groups, size_t count);

struct share pdist_share_of_failures(const struct evidence *evidence,
                                     const struct failures *failures);

/* The p-value of the new share being no higher than the old. It is doubled, so that it stands
 * beside the two-sided ones of other tests. NaN where neither side has a failure, or one has no
 * attempts. */
double pdist_p_of_more_failures(struct share old, struct share new);

/* The chance to see so few, if each attempt failed with the chance `allowed`. */
double pdist_p_of_so_few(struct attempt_tally tally, double inflation, double allowed);

#endif
