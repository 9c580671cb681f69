/* The limits that keep a user's regular expression within the stack that pdist.h promises. */
#ifndef PDIST_INPUT_PATTERN_LIMITS_H
#define PDIST_INPUT_PATTERN_LIMITS_H

#include "base/failure.h"

/* PDIST_OVER_LIMIT if the POSIX extended `pattern` of `option` is too complex. Its syntax is left
 * for regcomp to judge. */
pdist_status pdist_check_pattern_limits(const char *option, const char *pattern,
                                        struct failure *failure);

#endif
