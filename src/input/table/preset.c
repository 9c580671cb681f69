#include "input/table/preset.h"

#include <ctype.h>

#include "input/table/cell.h"

/* What may stand above a table: so many rows, each of so few cells. */
enum { MAX_TITLE_ROWS = 100, MAX_TITLE_CELLS = 4 };

static bool has_heading(const struct row *row, struct span wanted)
{
    bool exact = wanted.text[0] == '=';
    wanted = span_between(wanted.text + exact, span_end(wanted));
    for (size_t i = 0; i < min_size(row->count, row->capacity); i++) {
        struct span heading = cell_content(row->cells[i]);
        if (is_same_word(heading, wanted) &&
            (!exact || memcmp(heading.text, wanted.text, wanted.length) == 0))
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
    return row->count > MAX_TITLE_CELLS ||
           pdist_read_cell(cell_content(row->cells[0])).kind == CELL_NUMBER;
}

static bool try_dialect(const struct preset *preset, struct row *row, struct layout *layout)
{
    const char *at = layout->body;
    for (size_t rows = 0; rows < MAX_TITLE_ROWS; rows++) {
        const char *start = pdist_next_filled_row(&layout->dialect, &at, layout->end, row);
        if (!start)
            break;
        layout->width = row->count;
        layout->header = is_header(preset, row) ? start : NULL;
        layout->body = layout->header ? at : start;
        if (!layout->header && preset->headings_for)
            layout->headings = preset->headings_for(row);
        if (layout->header || layout->headings)
            return true;
        if (is_data(row))
            break;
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
