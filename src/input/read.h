/* Reads one input of any format. */
#ifndef PDIST_INPUT_READ_H
#define PDIST_INPUT_READ_H

#include "input/builder.h"
#include "input/source.h"

/* Adds the input's series to `data`, which on failure is as it was. */
pdist_status pdist_read(struct origin origin, const struct reading_options *options,
                        struct pdist_data *data, struct failure *failure);

#endif
