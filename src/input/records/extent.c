#include "input/records/extent.h"

/* Returns the closing quote of the string that opens at `at`, or else the end of its line or of the
 * text. */
static const char *end_of_string(const char *at, const char *end, char newline)
{
    for (at++; at < end && *at != '"' && *at != newline; at++)
        at += *at == '\\' && at + 1 < end && at[1] != newline;
    return at;
}

/* Whether the line that starts `text` opens an object, and is indented no deeper than `indent`. */
static bool could_be_next_record(struct span text, size_t indent)
{
    size_t i = 0;
    while (i < text.length && i < indent && is_blank(text.text[i]))
        i++;
    return i < text.length && text.text[i] == '{';
}

struct scan {
    struct extent so_far;
    int depth, open_arrays;
    char last;            /* outside strings, and no space */
    struct extent broken; /* up to the first line that could be the next record; 0 long if none */
};

static bool expects_value(const struct scan *scan)
{
    return scan->last == '[' || scan->last == ':' || (scan->last == ',' && scan->open_arrays > 0);
}

/* Whether the record is seen to be broken at the line end that `rest` follows. Where a value is
 * due, the next line may be that value, and only a later line tells. */
static bool breaks_before(struct scan *scan, struct span rest, struct setting setting)
{
    if (setting.in_array || !could_be_next_record(rest, setting.indent))
        return false;
    if (scan->broken.length == 0)
        scan->broken = (struct extent){ENDS_BROKEN, scan->so_far.length, scan->so_far.newlines};
    return !expects_value(scan);
}

struct extent pdist_find_extent(struct span text, struct setting setting, bool is_all)
{
    struct scan scan = {0};
    struct extent *extent = &scan.so_far;
    const char *end = span_end(text);
    for (const char *at = text.text; at < end; at++) {
        extent->length = (size_t)(at - text.text);
        if (scan.depth <= 0 && at > text.text &&
            (*at == ',' || *at == ']' || *at == setting.newline))
            return *extent;
        if (*at == '"') {
            at = end_of_string(at, end, setting.newline);
            if (at == end)
                break;
            extent->length = (size_t)(at - text.text);
            scan.last = '"';
            if (*at != '"')
                extent->ending = ENDS_BROKEN;
            if (*at != '"' && extent->newlines == 0)
                return *extent;
        }
        if (*at == setting.newline) {
            if (breaks_before(&scan, span_between(at + 1, end), setting))
                return scan.broken;
            extent->newlines++;
        } else if (!is_blank(*at)) {
            scan.last = *at;
            scan.open_arrays += (*at == '[') - (*at == ']');
            scan.depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
            if (scan.depth > MAX_JSON_DEPTH)
                return (struct extent){ENDS_TOO_DEEP, extent->length, extent->newlines};
            if (scan.depth == 0 && (*at == '}' || *at == ']'))
                return (struct extent){extent->ending, extent->length + 1, extent->newlines};
        }
    }
    if (is_all && scan.broken.length > 0)
        return scan.broken;
    return (struct extent){is_all && extent->ending == ENDS_BROKEN ? ENDS_BROKEN : ENDS_LATER,
                           text.length, extent->newlines};
}
