/* Tables in aligned columns. No cell is ever cut short. */
#include <stdlib.h>

#include "report/terminal/screen.h"

enum {
    GAP = 2,
    WIDEST_COLUMN = 72,  /* a longer cell shifts the rest of its own row only */
    WIDEST_NAME = 56,    /* a longer first cell has a line of its own, above the rest of its row */
    NARROWEST_LIST = 24, /* with less room than this, a list is better left on one line */
};

static void draw_cell(struct screen *screen, const struct text_span *cell, enum column_kind kind,
                      size_t width)
{
    size_t start = screen->column;
    if (kind == COLUMN_NUMBER)
        pdist_screen_move(screen, start + width - min_size(pdist_text_width(cell->text), width));
    if (kind == COLUMN_LIST && start + NARROWEST_LIST <= SCREEN_COLUMNS)
        pdist_screen_wrap(screen, cell, ", ", start);
    else
        pdist_screen_put(screen, cell->emphasis, cell->text);
    pdist_screen_move(screen, max_size(start + width, screen->column) + GAP);
}

/* Draws the first column, and those from `first` to before `end`. An empty one takes no room. */
static void draw_columns(struct screen *screen, const struct block *block, const size_t *widths,
                         size_t first, size_t end)
{
    const struct table *table = &block->table;
    for (size_t row = 0; row < block->span_count / table->columns; row++) {
        const struct text_span *cells = block->spans + row * table->columns;
        if (row > 0 && row == table->marked_row)
            pdist_screen_put(screen, ACCENT, "▸");
        pdist_screen_move(screen, INDENT);
        bool stands_alone = pdist_text_width(cells->text) > WIDEST_NAME;
        if (stands_alone) {
            pdist_screen_put(screen, cells->emphasis, cells->text);
            pdist_screen_end_line(screen);
            pdist_screen_move(screen, INDENT + widths[0] + GAP);
        }
        for (size_t column = stands_alone ? first : 0; column < end;
             column = max_size(column + 1, first))
            if (widths[column] > 0)
                draw_cell(screen, &cells[column], table->kinds[column], widths[column]);
        pdist_screen_end_line(screen);
    }
}

/* A table that is too wide goes on below, with column 0 repeated. This returns the end of the
 * columns from `first` on that fit beside column 0, and always takes at least one. */
static size_t end_of_fold(const size_t *widths, size_t first, size_t columns)
{
    size_t end = first, used = INDENT + widths[0];
    while (end < columns && (end == first || used + GAP + widths[end] <= SCREEN_COLUMNS))
        used += GAP + widths[end++];
    return end;
}

void pdist_draw_table(struct screen *screen, const struct block *block)
{
    size_t columns = block->table.columns;
    size_t *widths = calloc(columns, sizeof *widths);
    if (!widths) {
        screen->out->failed = true;
        return;
    }
    for (size_t i = 0; i < block->span_count; i++) {
        size_t width = min_size(pdist_text_width(block->spans[i].text), WIDEST_COLUMN);
        if (i % columns > 0 || width <= WIDEST_NAME)
            widths[i % columns] = max_size(widths[i % columns], width);
    }
    size_t first = 1;
    do {
        size_t end = block->table.folds ? end_of_fold(widths, first, columns) : columns;
        draw_columns(screen, block, widths, first, end);
        first = end;
    } while (first < columns);
    free(widths);
}
