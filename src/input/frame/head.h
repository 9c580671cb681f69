/* Gives a frame the plan that a file of the same table would get. */
#ifndef PDIST_INPUT_FRAME_HEAD_H
#define PDIST_INPUT_FRAME_HEAD_H

#include "input/frame/cells.h"
#include "input/table/table.h"

/* Close *table, which starts as NULL, even after a failure. */
pdist_status pdist_open_frame(const struct frame *frame, struct builder *builder,
                              struct table **table);

#endif
