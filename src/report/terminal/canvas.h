/* A plot's layers as a grid of characters: blocks for bars, braille dots for lines and points. */
#ifndef PDIST_REPORT_TERMINAL_CANVAS_H
#define PDIST_REPORT_TERMINAL_CANVAS_H

#include "report/terminal/screen.h"

enum { CANVAS_COLUMNS = 60, CANVAS_ROWS = 9 };

struct canvas_cell {
    uint8_t eighths; /* of a bar */
    uint8_t dots;    /* as the low byte of a braille character */
    uint8_t heat;    /* the shade of a heat map, from 1; or 0 */
    bool shaded, marked, ruled;
    enum emphasis fill_emphasis, dot_emphasis;
};

/* Starts zeroed but for its size. Row 0 is at the bottom. */
struct canvas {
    size_t columns, rows;
    struct canvas_cell cells[CANVAS_ROWS][CANVAS_COLUMNS];
};

void pdist_paint_layer(struct canvas *canvas, const struct plot *plot, const struct layer *layer);
void pdist_draw_canvas_row(struct screen *screen, const struct canvas *canvas, size_t row);

#endif
