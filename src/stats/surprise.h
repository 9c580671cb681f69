/* How unlikely a count is, as -log p, for searches that try thousands of them. */
#ifndef PDIST_STATS_SURPRISE_H
#define PDIST_STATS_SURPRISE_H

#include <math.h>

/* seen * log(seen / expected), which is 0 where none was seen. */
static inline double log_ratio_term(double seen, double expected)
{
    return seen > 0 ? seen * log(seen / expected) : 0;
}

/* Chernoff's (1952) bound on `hits` or more in `trials`, each with this chance. It never overstates
 * the surprise, however few the trials. */
static inline double pdist_binomial_surprise(double hits, double trials, double chance)
{
    return hits > trials * chance ? log_ratio_term(hits, trials * chance) +
                                        log_ratio_term(trials - hits, trials * (1 - chance))
                                  : 0;
}

#endif
