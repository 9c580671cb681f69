/* Reads a frame by the rules for tables. */
#ifndef PDIST_INPUT_FRAME_FRAME_H
#define PDIST_INPUT_FRAME_FRAME_H

#include "input/frame/cells.h"

pdist_status pdist_read_frame(const struct frame *frame, struct builder *builder);

#endif
