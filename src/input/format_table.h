/* The table of all formats, and the choice among them. */
#ifndef PDIST_INPUT_FORMAT_TABLE_H
#define PDIST_INPUT_FORMAT_TABLE_H

#include "input/format.h"

/* The format that the options ask for, or else the first that recognises `head`. */
pdist_status pdist_choose_format(struct span head, struct builder *builder,
                                 const struct format **format);

#endif
