#include "message.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum exit_code complain(const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    for (unsigned char *at = (unsigned char *)message; *at; at++) {
        if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0) /* a C1 control, in UTF-8 */
            at[0] = at[1] = '?';
        else if (*at < 0x20 || *at == 0x7F)
            *at = '?';
    }
    /* CI systems obey "##[" and "##vso[" anywhere in a line. A word joiner has no width. */
    const char *rest = message;
    fputs("pdist: ", stderr);
    for (const char *marks; (marks = strstr(rest, "##")); rest = marks + 1)
        fprintf(stderr, "%.*s\u2060", (int)(marks + 1 - rest), rest);
    fprintf(stderr, "%s\n", rest);
    return EXIT_TROUBLE;
}
