/* What to ask of a tail besides its percentiles. */
#ifndef PDIST_OPTIONS_TAIL_H
#define PDIST_OPTIONS_TAIL_H

#include "base/common.h"

/* A number of samples, or else of seconds. Both are 0 where it was not given. */
struct horizon {
    double samples, seconds;
};

struct tail_options {
    struct horizon horizon;
    double interval; /* in seconds, at which the sender meant to send; 0: not given */
};

#endif
