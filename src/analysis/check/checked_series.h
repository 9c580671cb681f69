/* All that is known of one series when its checks are judged. */
#ifndef PDIST_ANALYSIS_CHECK_CHECKED_SERIES_H
#define PDIST_ANALYSIS_CHECK_CHECKED_SERIES_H

#include "analysis/check/checklist.h"

struct checked_series {
    const struct evidence *evidence;
    const struct failures *failures;
    const struct description *description;
    const struct analysis_options *options; /* those that it was described with */
    bool strict;
};

#endif
