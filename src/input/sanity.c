#include "input/sanity.h"

#include "input/line_limit.h"

void pdist_watch(struct sanity *sanity, struct span bytes)
{
    struct buffer *text = &sanity->unfinished;
    if (sanity->found)
        return;
    size_t start = text->length;
    pdist_append_bytes(text, bytes.text, bytes.length);
    if (text->failed)
        return;
    /* A pattern's $ is to match before CRLF too. */
    for (char *at = text->text + start;
         (at = memchr(at, '\r', (size_t)(text->text + text->length - at)));)
        *at = '\n';
    const char *newline = memrchr(text->text + start, '\n', text->length - start);
    bool all = bytes.length == 0 || text->length > MAX_LINE_BYTES;
    size_t whole = all ? text->length : newline ? (size_t)(newline - text->text) : 0;
    if (whole == 0)
        return;
    sanity->found = regexec(&sanity->pattern, text->text, 1, &(regmatch_t){0, (regoff_t)whole},
                            REG_STARTEND) == 0;
    text->length -= whole;
    memmove(text->text, text->text + whole, text->length);
}
