#include "base/failure.h"

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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

pdist_status pdist_fail_system(struct failure *failure, const char *label, const char *verb,
                               int error)
{
    return pdist_fail(failure, PDIST_IO_ERROR, "%s: cannot %s: %s", label, verb,
                      strerror_l(error, uselocale((locale_t)0)));
}
