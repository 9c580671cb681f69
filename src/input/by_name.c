#include "input/by_name.h"

#include "input/table/row.h"

/* A value that could pass for a separator, a blank or a quoted value is quoted as in CSV. */
static void append_value(struct buffer *buffer, const char *value)
{
    if (!value || !*value)
        pdist_append(buffer, BLANK_NAME);
    else if (strstr(value, " /") || *value == '"' || strcmp(value, BLANK_NAME) == 0)
        pdist_append_quoted(buffer, span_of(value));
    else
        pdist_append_bytes(buffer, value, strlen(value));
}

const char *pdist_by_name(const char *const *values, size_t count, struct buffer *buffer)
{
    if (count == 1)
        return *values && **values ? *values : BLANK_NAME;
    buffer->length = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            pdist_append_bytes(buffer, " / ", 3);
        append_value(buffer, values[i]);
    }
    return buffer->failed ? NULL : buffer->text;
}
