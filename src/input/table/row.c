#include "input/table/row.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { BLOCK_BYTES = 64 }; /* one for each bit of a mask */

/* Bit i tells whether block[i] is `wanted`. */
static inline uint64_t find_in_block(const char *block, char wanted)
{
    uint64_t found = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
    for (int i = 0; i < BLOCK_BYTES; i += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)(block + i));
        found |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted))) << i;
    }
#else
    for (int i = 0; i < BLOCK_BYTES; i++)
        found |= (uint64_t)(block[i] == wanted) << i;
#endif
    return found;
}

/* The common case, without a branch for each byte. False if the row has a quote. */
static bool split_unquoted(const struct dialect *dialect, const char *at, struct row *row)
{
    struct span *cells = row->cells;
    size_t count = 0, capacity = row->capacity;
    for (const char *block = at;; block += BLOCK_BYTES) {
        uint64_t newlines = find_in_block(block, dialect->newline);
        uint64_t in_row = newlines ^ (newlines - 1);
        if (find_in_block(block, '"') & in_row)
            return false;
        uint64_t ends = (find_in_block(block, dialect->separator) | newlines) & in_row;
        for (; ends; ends &= ends - 1, count++) {
            const char *end = block + __builtin_ctzll(ends);
            if (count < capacity)
                cells[count] = span_between(at, end);
            at = end + 1;
        }
        if (newlines) {
            *row = (struct row){cells, capacity, count, .lines = 1, .next = at};
            return true;
        }
    }
}

static const char *skip_blanks(const struct dialect *dialect, const char *at)
{
    while (is_blank(*at) && *at != dialect->newline && (*at != dialect->separator || dialect->gap))
        at++;
    return at;
}

/* Returns the end of the quoted text that opens at `at`, or NULL if it is not closed. */
static const char *skip_quoted(const struct dialect *dialect, const char *at, const char *end,
                               size_t *lines)
{
    for (at++; at < end; at++) {
        if (*at == '"' && *++at != '"')
            return at;
        *lines += *at == dialect->newline;
    }
    return NULL;
}

/* One space before a bracket, as in "Time (ms)", does not part aligned columns. */
static bool ends_cell(const struct dialect *dialect, const char *at)
{
    if (*at == dialect->newline)
        return true;
    if (!dialect->gap)
        return *at == dialect->separator;
    if (*at != ' ')
        return *at == '\t';
    return dialect->gap == 1 ? at[1] != '(' && at[1] != '[' : is_blank(at[1]);
}

static void split_any(const struct dialect *dialect, const char *at, const char *end,
                      struct row *row)
{
    row->count = 0;
    row->lines = 1;
    row->next = NULL;
    do {
        const char *start = at = skip_blanks(dialect, at);
        if (*at == '"')
            at = skip_quoted(dialect, at, end, &row->lines);
        if (!at)
            return;
        while (!ends_cell(dialect, at))
            at++;
        if (row->count < row->capacity)
            row->cells[row->count] = span_between(start, at);
        row->count++;
        if (dialect->gap)
            at = skip_blanks(dialect, at);
        if (*at == dialect->newline)
            row->next = at + 1;
        else if (!dialect->gap)
            at++;
    } while (!row->next);
}

void pdist_split_row(const struct dialect *dialect, const char *at, const char *end,
                     struct row *row)
{
    if (dialect->gap || !split_unquoted(dialect, at, row))
        split_any(dialect, at, end, row);
}

const char *pdist_next_line(const struct dialect *dialect, const char *at, const char *end)
{
    return (const char *)memchr(at, dialect->newline, (size_t)(end - at)) + 1;
}

bool pdist_is_comment(const char *at)
{
    static const char *const errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
    while (*at == ' ')
        at++;
    if (*at != '#')
        return false;
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (strncmp(at, errors[i], strlen(errors[i])) == 0)
            return false;
    return true;
}

bool pdist_is_empty_row(const struct row *row)
{
    for (size_t i = 0; i < min_size(row->count, row->capacity); i++)
        if (cell_content(row->cells[i]).length > 0)
            return false;
    return true;
}

/* Only a row with a quote can span lines, so only those are split. */
size_t pdist_whole_rows(const struct dialect *dialect, struct span text)
{
    const char *last = memrchr(text.text, dialect->newline, text.length);
    const char *at = text.text, *end = last ? last + 1 : at;
    for (const char *quote; (quote = memchr(at, '"', (size_t)(end - at)));) {
        const char *before = memrchr(at, dialect->newline, (size_t)(quote - at));
        const char *start = before ? before + 1 : at;
        struct row row = {0};
        if (pdist_is_comment(start))
            row.next = pdist_next_line(dialect, start, end);
        else
            split_any(dialect, start, end, &row);
        if (!row.next)
            return (size_t)(start - text.text);
        at = row.next;
    }
    return (size_t)(end - text.text);
}

void pdist_append_content(struct buffer *buffer, struct span content)
{
    for (const char *pair; (pair = memmem(content.text, content.length, "\"\"", 2));) {
        pdist_append_bytes(buffer, content.text, (size_t)(pair + 1 - content.text));
        content = span_between(pair + 2, span_end(content));
    }
    pdist_append_bytes(buffer, content.text, content.length);
}

void pdist_append_string_of(struct buffer *buffer, struct span content)
{
    pdist_append_content(buffer, take_until(&content, '\0'));
    pdist_append_bytes(buffer, "", 1);
}

void pdist_append_quoted(struct buffer *buffer, struct span text)
{
    pdist_append_bytes(buffer, "\"", 1);
    for (const char *quote; (quote = memchr(text.text, '"', text.length));) {
        pdist_append_bytes(buffer, text.text, (size_t)(quote + 1 - text.text));
        pdist_append_bytes(buffer, "\"", 1);
        text = span_between(quote + 1, span_end(text));
    }
    pdist_append_bytes(buffer, text.text, text.length);
    pdist_append_bytes(buffer, "\"", 1);
}

void pdist_append_padding(struct buffer *buffer)
{
    static const char padding[PADDING];
    pdist_append_bytes(buffer, padding, sizeof padding);
}
