/* Adds one input's series to the caller's data: all of them, or none. */
#ifndef PDIST_INPUT_MERGE_H
#define PDIST_INPUT_MERGE_H

#include "base/failure.h"
#include "sample/series.h"

/* With `pool`, a series that `data` already has gains the values as further runs, in its own unit.
 * On failure `data` is as it was. Either way `fresh` is then only fit to be cleared. */
pdist_status pdist_merge(struct pdist_data *data, struct pdist_data *fresh, bool pool,
                         struct failure *failure);

#endif
