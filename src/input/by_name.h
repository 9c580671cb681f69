/* The name of a series under --by. */
#ifndef PDIST_INPUT_BY_NAME_H
#define PDIST_INPUT_BY_NAME_H

#include "base/text.h"

/* Stands for a value that is empty or absent. */
#define BLANK_NAME "(blank)"

/* The name for one value of each --by, of which any may be NULL: the value itself, or several as
 * "GET / eu", in `buffer`. No two combinations get one name. NULL if memory ran out. */
const char *pdist_by_name(const char *const *values, size_t count, struct buffer *buffer);

#endif
