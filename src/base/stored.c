#include "base/stored.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "base/phrase.h"

static void append_escaped(struct buffer *out, const char *text, const char *also)
{
    for (const char *at = text; *at; at++) {
        unsigned char c = (unsigned char)*at;
        if (c < ' ' || c == 0x7F || strchr("%,\"", c) || strchr(also, c) ||
            (at == text && strchr("=+-@ ", c)))
            pdist_append(out, "%%%02X", c);
        else
            pdist_append_bytes(out, at, 1);
    }
}

void pdist_append_text_cell(struct buffer *out, const char *text)
{
    append_escaped(out, text, "");
    pdist_append(out, ",");
}

void pdist_append_number_cell(struct buffer *out, double value)
{
    pdist_append(out, "%s,", isnan(value) ? "" : pdist_say_exactly(value).text);
}

void pdist_append_time_cell(struct buffer *out, double time)
{
    char text[32];
    struct tm date;
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&(time_t){(time_t)time}, &date));
    int microseconds = (int)(1e6 * (time - floor(time)));
    pdist_append(out, "%s", text);
    if (microseconds > 0)
        pdist_append(out, ".%06d", microseconds);
    pdist_append(out, "Z,");
}

void pdist_append_parameter(struct buffer *out, size_t index, const char *name, const char *value)
{
    pdist_append(out, "%s", index > 0 ? ";" : "");
    append_escaped(out, name, ";=");
    pdist_append(out, "=");
    append_escaped(out, value, ";=");
}

struct span pdist_unescape(struct span cell)
{
    char *out = (char *)cell.text;
    for (const char *at = cell.text, *end = span_end(cell); at < end; at++) {
        bool escape = *at == '%' && end - at > 2 && isxdigit((unsigned char)at[1]) &&
                      isxdigit((unsigned char)at[2]);
        *out++ = (char)(escape ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
        at += escape ? 2 : 0;
    }
    return span_between(cell.text, out);
}
