/* Local times repeat for an hour when daylight saving ends. */
#ifndef PDIST_SAMPLE_CLOCK_H
#define PDIST_SAMPLE_CLOCK_H

#include "base/common.h"

/* `times` are in seconds since 1970, in the order of the input, oldest or newest first. If they are
 * in order but for clocks that went back, this adds an hour for each such night to all that came
 * later, so that they sort truly, and returns the first time that was read after the clocks last
 * went back. Otherwise it changes nothing, and returns NaN. */
double pdist_unfold_times(double *times, size_t count);

#endif
