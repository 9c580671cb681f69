/* Packing what pdist writes. */
#ifndef PDIST_BASE_GZIP_H
#define PDIST_BASE_GZIP_H

#include "base/text.h"

/* Replaces the buffer's bytes with their gzip. */
void pdist_gzip_buffer(struct buffer *buffer);

#endif
