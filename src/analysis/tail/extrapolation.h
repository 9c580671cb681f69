/* Whether a tail may be extended beyond its samples, and what it then says. */
#ifndef PDIST_ANALYSIS_TAIL_EXTRAPOLATION_H
#define PDIST_ANALYSIS_TAIL_EXTRAPOLATION_H

#include "sample/evidence.h"
#include "stats/estimate.h"
#include "stats/extremes.h"

/* Why a tail is not extended. */
enum obstacle {
    NO_OBSTACLE,
    TOO_FEW_SLOW,  /* samples, for a fit */
    TOO_COARSE,    /* ticks, buckets or a cap hide its shape */
    TOO_BURSTY,    /* the slow samples came in a few bursts */
    STALLS_APART,  /* the slowest are far beyond what the others lead up to */
    SHAPE_CHANGES, /* as the threshold rises */
    TOO_HEAVY,     /* it hardly thins out */
    OBSTACLES
};

struct extrapolation {
    enum obstacle obstacle;  /* the rest is set where there is none */
    double sign;             /* -1 where higher is better, so that the tail is the low end */
    double threshold, share; /* of the samples beyond it */
    double inflation;        /* of their number, by bursts */
    double limit;            /* no value lies beyond it: 0 for a rate, or else infinite */
    struct pareto_fit fit;
};

/* The share of `n` samples that makes up the tail. */
double pdist_tail_share(uint64_t n);

/* `inflation` is that of the count of samples in that share. Returns memory for free(), or NULL if
 * there is none. */
struct extrapolation *pdist_extrapolate(const struct evidence *evidence, double inflation);

/* Whether the value that only `share` of the samples pass can be had from it. */
bool pdist_reaches(const struct extrapolation *extrapolation, uint64_t n, double share);

/* That value, where the truth is less extreme with the chance `confidence`. */
double pdist_extrapolated_value(const struct extrapolation *extrapolation, double share,
                                double confidence);

/* The value that the worst of `count` new samples passes with this chance. */
double pdist_extrapolated_worst(const struct extrapolation *extrapolation, double count,
                                double chance);

/* A clause that follows "because". */
const char *pdist_say_obstacle(enum obstacle obstacle);

#endif
