#include "base/failure.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

pdist_status pdist_fail(struct failure *failure, pdist_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    pdist_make_printable(failure->message);
    return status;
}
