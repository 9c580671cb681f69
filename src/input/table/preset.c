#include "input/table/preset.h"

#include <ctype.h>

#include "input/table/cell.h"
#include "input/table/heading.h"

/* What may stand above a table: so many rows, each of so few filled cells. */
enum { MAX_TITLE_ROWS = 100, MAX_TITLE_CELLS = 4 };

static bool has_heading(const struct row *row, struct span wanted)
{
    bool exact = wanted.text[0] == '=';
    wanted = span_between(wanted.text + exact, span_end(wanted));
    for (size_t i = 0; i < min_size(row->count, row->capacity); i++) {
        struct span heading = cell_content(row->cells[i]);
        if (exact ? heading.length == wanted.length &&
                        memcmp(heading.text, wanted.text, wanted.length) == 0
                  : pdist_heading_spells(heading, wanted))
            return true;
    }
    return false;
}

static bool is_header(const struct preset *preset, const struct row *row)
{
    for (size_t i = 0; i < MAX_SIGNATURES && preset->signatures[i]; i++) {
        bool has_all = true;
        for (struct span rest = span_of(preset->signatures[i]); has_all && rest.length > 0;)
            has_all = has_heading(row, take_until(&rest, '|'));
        if (has_all)
            return true;
    }
    return false;
}

static bool is_data(const struct row *row)
{
    size_t filled = 0;
    for (size_t i = 0; i < min_size(row->count, row->capacity); i++)
        filled += cell_content(row->cells[i]).length > 0;
    return filled > MAX_TITLE_CELLS ||
           pdist_read_cell(cell_content(row->cells[0])).kind == CELL_NUMBER;
}

static bool try_dialect(const struct preset *preset, struct row *row, struct layout *layout)
{
    const char *at = layout->body;
    bool follows_cells = false; /* with no header, a spoilt first row must not pass for a title */
    for (size_t rows = 0; rows < MAX_TITLE_ROWS; rows++) {
        const char *start = pdist_next_filled_row(&layout->dialect, &at, layout->end, row);
        if (!start)
            break;
        layout->width = row->count;
        layout->header = is_header(preset, row) ? start : NULL;
        layout->body = layout->header ? at : start;
        if (!layout->header && preset->headings_for && !follows_cells)
            layout->headings = preset->headings_for(row);
        if (layout->header || layout->headings)
            return true;
        if (is_data(row))
            break;
        follows_cells |= is_digit(*start) && row->count > 1;
    }
    return false;
}

/* A tool may be set to any separator, which then follows the first word. */
static char own_separator(struct span head)
{
    size_t i = 0;
    while (i < head.length && (isalnum((unsigned char)head.text[i]) || head.text[i] == '"'))
        i++;
    if (i < head.length && ispunct((unsigned char)head.text[i]))
        return head.text[i];
    return ',';
}

bool pdist_find_preset(const struct preset *preset, struct span head, char newline, struct row *row,
                       struct layout *layout)
{
    const struct dialect dialects[] = {
        {newline, ',', 0}, {newline, '\t', 0}, {newline, ';', 0},
        {newline, '|', 0}, {newline, ' ', 2},  {newline, own_separator(head), 0},
    };
    for (size_t i = 0; i < COUNT_OF(dialects); i++) {
        *layout = (struct layout){dialects[i], .body = head.text, .end = span_end(head)};
        if (try_dialect(preset, row, layout))
            return true;
    }
    return false;
}
