/* Splits text into rows and cells. Quoting is as in RFC 4180, but a quote that does not start a
 * cell is an ordinary character. */
#ifndef PDIST_INPUT_TABLE_ROW_H
#define PDIST_INPUT_TABLE_ROW_H

#include "base/span.h"
#include "base/text.h"

enum { MAX_COLUMNS = 4096 };

struct dialect {
    char newline;   /* '\n', which may follow a '\r', or '\r' alone */
    char separator; /* ' ' for aligned columns; the newline where there is only one column */
    size_t gap;     /* how many spaces part aligned columns */
};

struct row {
    struct span *cells; /* with their blanks and quotes */
    size_t capacity;    /* cells past this are counted, but not kept */
    size_t count;
    size_t lines;
    const char *next; /* the start of the next row; NULL if a quote is still open at the end */
};

/* Splits the row that starts at `at`. The text is padded, and has a newline just before `end`. */
void pdist_split_row(const struct dialect *dialect, const char *at, const char *end,
                     struct row *row);

/* The start of the next line, for text as above. */
const char *pdist_next_line(const struct dialect *dialect, const char *at, const char *end);

/* Whether the line at `at` is a comment. A spreadsheet's "#N/A" or "#DIV/0!" is not. */
bool pdist_is_comment(const char *at);

/* Whether none of the kept cells holds anything. */
bool pdist_is_empty_row(const struct row *row);

/* The length of the whole rows that the padded `text` starts with. */
size_t pdist_whole_rows(const struct dialect *dialect, struct span text);

/* A cell without its outer blanks and quotes. Inner quotes are still doubled. */
static inline struct span cell_content(struct span cell)
{
    cell = trimmed(cell);
    if (cell.length >= 2 && cell.text[0] == '"' && cell.text[cell.length - 1] == '"')
        return trimmed((struct span){cell.text + 1, cell.length - 2});
    return cell;
}

/* Appends a cell's content, with doubled quotes made single. */
void pdist_append_content(struct buffer *buffer, struct span content);

/* The reverse: appends any text as a cell, in quotes. */
void pdist_append_quoted(struct buffer *buffer, struct span text);

/* Makes the buffer's text padded, as that of cells must be. */
void pdist_append_padding(struct buffer *buffer);

/* As pdist_append_content, as a string: up to any NUL in it, and then a NUL. */
void pdist_append_string_of(struct buffer *buffer, struct span content);

#endif
