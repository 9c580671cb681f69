#include "report/terminal/canvas.h"

#include <math.h>

enum { DOTS_ACROSS = 2, DOTS_UP = 4, EIGHTHS = 8, SHADES = 5 };

/* Which of `count` equal parts holds `share`; the nearest if none does. */
static size_t part_at(double share, size_t count)
{
    return (size_t)clamp(share * (double)count, 0, (double)count - 1);
}

/* The value on `axis` in the middle of one of `count` equal parts. */
static double middle_of(const struct axis *axis, size_t part, size_t count)
{
    return axis_value(axis, ((double)part + 0.5) / (double)count);
}

/* The layer at `x`: straight between its marks, and level beyond them. */
static struct mark mark_at(const struct layer *layer, double x)
{
    const struct mark *a = layer->marks, *last = a + layer->count - 1;
    while (a < last && a[1].x <= x)
        a++;
    if (a == last || x <= a->x)
        return *a;
    double along = (x - a->x) / (a[1].x - a->x);
    return (struct mark){x, a->y + along * (a[1].y - a->y),
                         a->base + along * (a[1].base - a->base)};
}

static void paint_bars(struct canvas *canvas, const struct plot *plot, const struct layer *layer)
{
    /* Where bars share a column the tallest shows, and no bar is rounded down to nothing. */
    for (size_t bar = 0; bar < layer->count; bar++) {
        double share = clamp(axis_share(&plot->y, layer->marks[bar].y), 0, 1);
        size_t height = max_size((size_t)round(share * (double)canvas->rows * EIGHTHS), share > 0);
        size_t first = bar * canvas->columns / layer->count;
        size_t end = max_size((bar + 1) * canvas->columns / layer->count, first + 1);
        for (size_t row = 0; row * EIGHTHS < height; row++) {
            for (size_t column = first; column < end; column++) {
                struct canvas_cell *cell = &canvas->cells[row][column];
                size_t eighths = min_size(height - row * EIGHTHS, EIGHTHS);
                cell->eighths = (uint8_t)max_size(cell->eighths, eighths);
                cell->fill_emphasis = layer->emphasis;
            }
        }
    }
}

static void paint_band(struct canvas *canvas, const struct plot *plot, const struct layer *layer)
{
    for (size_t column = 0; column < canvas->columns; column++) {
        struct mark mark = mark_at(layer, middle_of(&plot->x, column, canvas->columns));
        for (size_t row = 0; row < canvas->rows; row++) {
            double y = middle_of(&plot->y, row, canvas->rows);
            if (y >= mark.base && y <= mark.y) {
                canvas->cells[row][column].shaded = true;
                canvas->cells[row][column].fill_emphasis = layer->emphasis;
            }
        }
    }
}

static void paint_dot(struct canvas *canvas, size_t across, double y_share, enum emphasis emphasis)
{
    static const uint8_t bits[DOTS_UP][DOTS_ACROSS] = {
        {0x40, 0x80}, {0x04, 0x20}, {0x02, 0x10}, {0x01, 0x08}};
    if (!isfinite(y_share))
        return;
    size_t up = part_at(y_share, canvas->rows * DOTS_UP);
    struct canvas_cell *cell = &canvas->cells[up / DOTS_UP][across / DOTS_ACROSS];
    cell->dots |= bits[up % DOTS_UP][across % DOTS_ACROSS];
    cell->dot_emphasis = emphasis;
}

static void paint_line(struct canvas *canvas, const struct plot *plot, const struct layer *layer)
{
    size_t width = canvas->columns * DOTS_ACROSS, height = canvas->rows * DOTS_UP;
    double before = NAN;
    for (size_t across = 0; across < width; across++) {
        double share = axis_share(&plot->y, mark_at(layer, middle_of(&plot->x, across, width)).y);
        paint_dot(canvas, across, share, layer->emphasis);
        /* A steep stretch is joined to the dot before it. */
        for (size_t up = 0; up < height; up++) {
            double level = ((double)up + 0.5) / (double)height;
            if (fabs(before - share) * (double)height > 2 && (level < before) != (level < share))
                paint_dot(canvas, across, level, layer->emphasis);
        }
        before = share;
    }
}

static void paint_points(struct canvas *canvas, const struct plot *plot, const struct layer *layer)
{
    for (const struct mark *mark = layer->marks; mark < layer->marks + layer->count; mark++)
        if (isfinite(mark->x))
            paint_dot(canvas, part_at(axis_share(&plot->x, mark->x), canvas->columns * DOTS_ACROSS),
                      axis_share(&plot->y, mark->y), layer->emphasis);
}

static void paint_markers(struct canvas *canvas, const struct plot *plot, const struct layer *layer)
{
    for (const struct mark *mark = layer->marks; mark < layer->marks + layer->count; mark++)
        if (isfinite(mark->x) && isfinite(mark->y))
            canvas
                ->cells[part_at(axis_share(&plot->y, mark->y), canvas->rows)]
                       [part_at(axis_share(&plot->x, mark->x), canvas->columns)]
                .marked = true;
}

static void paint_rules(struct canvas *canvas, const struct plot *plot, const struct layer *layer)
{
    for (const struct mark *mark = layer->marks; mark < layer->marks + layer->count; mark++)
        for (size_t row = 0; row < canvas->rows; row++)
            canvas->cells[row][part_at(axis_share(&plot->x, mark->x), canvas->columns)].ruled =
                true;
}

/* A character shows the fullest of the cells that it covers. */
static void paint_heat(struct canvas *canvas, const struct plot *plot, const struct layer *layer)
{
    (void)plot;
    size_t rows = heat_rows(layer), columns = layer->count / rows;
    for (size_t column = 0; column < canvas->columns; column++) {
        const struct mark *marks = layer->marks + column * columns / canvas->columns * rows;
        for (size_t row = 0; row < rows; row++) {
            struct canvas_cell *cell = &canvas->cells[row * canvas->rows / rows][column];
            cell->heat = (uint8_t)greater(ceil(marks[row].base * SHADES), cell->heat);
            cell->fill_emphasis = layer->emphasis;
        }
    }
}

void pdist_paint_layer(struct canvas *canvas, const struct plot *plot, const struct layer *layer)
{
    static void (*const painters[])(struct canvas *, const struct plot *, const struct layer *) = {
        [LAYER_BARS] = paint_bars,     [LAYER_BAND] = paint_band,       [LAYER_LINE] = paint_line,
        [LAYER_POINTS] = paint_points, [LAYER_MARKERS] = paint_markers, [LAYER_RULES] = paint_rules,
        [LAYER_HEAT] = paint_heat,
    };
    if (layer->count > 0)
        painters[layer->kind](canvas, plot, layer);
}

/* A character holds dots or a block, not both. A line shows as a lighter block where it crosses the
 * body of a bar, and gives way to the top, which is the measurement. */
static void draw_cell(struct screen *screen, const struct canvas_cell *cell, bool bar_goes_on)
{
    static const char *const blocks[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const shades[SHADES] = {"·", "░", "▒", "▓", "█"};
    /* U+2800 + dots, in UTF-8. */
    const char braille[] = {(char)0xE2, (char)(0xA0 | cell->dots >> 6),
                            (char)(0x80 | (cell->dots & 0x3F)), '\0'};
    if (cell->marked)
        pdist_screen_put(screen, STRONG, "●");
    else if (cell->ruled && !cell->dots && !cell->eighths)
        pdist_screen_put(screen, CAUTION, "┆");
    else if (cell->dots && bar_goes_on)
        pdist_screen_put(screen, cell->dot_emphasis, "▒");
    else if (cell->eighths > 0)
        pdist_screen_put(screen, cell->fill_emphasis, blocks[cell->eighths]);
    else if (cell->dots)
        pdist_screen_put(screen, cell->dot_emphasis, braille);
    else if (cell->heat > 0)
        pdist_screen_put(screen, cell->fill_emphasis, shades[cell->heat - 1]);
    else
        pdist_screen_put(screen, cell->fill_emphasis, cell->shaded ? "░" : " ");
}

void pdist_draw_canvas_row(struct screen *screen, const struct canvas *canvas, size_t row)
{
    for (size_t column = 0; column < canvas->columns; column++)
        draw_cell(screen, &canvas->cells[row][column],
                  row + 1 < canvas->rows && canvas->cells[row + 1][column].eighths > 0);
}
