/* The worst sample to expect among many new ones. */
#ifndef PDIST_ANALYSIS_TAIL_HORIZON_H
#define PDIST_ANALYSIS_TAIL_HORIZON_H

#include "analysis/tail/extrapolation.h"

/* Its median and its prediction interval. What is not known is NaN. */
struct worst {
    double samples, value;
    struct interval interval;
};

struct worst pdist_predict_worst(const struct evidence *evidence,
                                 const struct extrapolation *extrapolation, double samples,
                                 double alpha);

#endif
