/* Why a call failed, in words for the user. */
#ifndef PDIST_BASE_FAILURE_H
#define PDIST_BASE_FAILURE_H

#include <pdist.h>

#include "base/common.h"

struct failure {
    char message[1024];
};

/* Records a message and returns `status`, for `return pdist_fail(...)`. A message gives the place,
 * the cause and the remedy: "a.csv:42: 'oops' is not a number; correct or remove the row". Control
 * characters and bad UTF-8 are replaced, so users' text may be quoted as it is. */
pdist_status pdist_fail(struct failure *failure, pdist_status status, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Records that memory ran out. */
static inline pdist_status pdist_fail_memory(struct failure *failure)
{
    pdist_fail(failure, PDIST_NO_MEMORY, "out of memory");
    return PDIST_NO_MEMORY;
}

/* Records that the system refused to `verb` an input, with the errno `error`. */
pdist_status pdist_fail_system(struct failure *failure, const char *label, const char *verb,
                               int error);

#endif
