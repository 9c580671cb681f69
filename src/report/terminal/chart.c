/* A plot on the screen: its canvas, with a key to the right and the x axis below. */
#include <stdio.h>

#include "report/terminal/canvas.h"

enum { SMALL_ROWS = 4, USUAL_ROWS = 6, LEGEND_GAP = 2, TICK_GAP = 2, MOST_TICKS = 8 };

/* Bars look uneven unless each takes the same number of columns. */
static size_t columns_for(const struct plot *plot)
{
    for (size_t i = 0; i < plot->layer_count; i++) {
        size_t bars = plot->layers[i].kind == LAYER_BARS ? plot->layers[i].count : 0;
        if (bars > 0 && bars <= CANVAS_COLUMNS)
            return CANVAS_COLUMNS / bars * bars;
    }
    return CANVAS_COLUMNS;
}

/* A unit is the user's text. */
static void put_phrase(struct screen *screen, struct phrase phrase)
{
    pdist_make_printable(phrase.text);
    pdist_screen_put(screen, DIM, phrase.text);
}

/* Line `line` from the top of the key: the ends of the y axis, and between them the layers. */
static void draw_key(struct screen *screen, const struct plot *plot, size_t line, size_t lines)
{
    static const char *const symbols[] = {
        [LAYER_BARS] = "▆ ",    [LAYER_BAND] = "░ ",  [LAYER_LINE] = "⠒ ", [LAYER_POINTS] = "⠂ ",
        [LAYER_MARKERS] = "● ", [LAYER_RULES] = "┆ ", [LAYER_HEAT] = "▓ "};
    size_t entry = plot->y_matters ? line - 1 : line;
    if (plot->y_matters && (line == 0 || line == lines - 1)) {
        double end = line ? plot->y.low : plot->y.high;
        put_phrase(screen, plot->y.logarithmic ? pdist_say_value(end * plot->y.notation.factor,
                                                                 plot->y.notation.unit)
                                               : pdist_say_measured(plot->y.notation, end));
    } else if (entry < plot->layer_count) {
        const struct layer *layer = &plot->layers[entry];
        pdist_screen_put(screen, layer->emphasis, symbols[layer->kind]);
        put_phrase(screen, layer->label);
    } else if (line + plot->y_matters == lines - 1) {
        put_phrase(screen, plot->remark);
    }
}

/* As many ticks as leave room for their labels. */
static struct axis_ticks ticks_for(const struct axis *axis, size_t columns)
{
    for (size_t parts = MOST_TICKS;; parts--) {
        struct axis_ticks ticks = pdist_axis_ticks(axis, (double)parts);
        size_t widest = 0;
        for (size_t i = 0; i < ticks.count; i++)
            widest = max_size(widest, pdist_text_width(pdist_tick_label(axis, &ticks, i).text));
        double room =
            (axis_share(axis, pdist_tick_value(axis, &ticks, 1)) - axis_share(axis, ticks.first)) *
            (double)columns;
        if (parts == 2 || room >= (double)(1 + widest + TICK_GAP))
            return ticks;
    }
}

static void draw_x_axis(struct screen *screen, const struct plot *plot, size_t columns)
{
    struct axis_ticks ticks = ticks_for(&plot->x, columns);
    const char *unit = plot->x.notation.unit;
    for (size_t i = 0; i < ticks.count; i++) {
        double share = axis_share(&plot->x, pdist_tick_value(&plot->x, &ticks, i));
        size_t column = INDENT + (size_t)clamp(share * (double)columns, 0, (double)columns - 1);
        struct phrase label = pdist_tick_label(&plot->x, &ticks, i);
        if (i > 0 && (column <= screen->column ||
                      column + pdist_text_width(label.text) >= INDENT + columns + LEGEND_GAP + 1))
            continue;
        pdist_screen_move(screen, column);
        pdist_screen_put(screen, DIM, "└");
        put_phrase(screen, label);
    }
    if (*unit && !pdist_ticks_have_units(&plot->x)) {
        struct phrase phrase;
        snprintf(phrase.text, sizeof phrase.text, " %s", unit);
        put_phrase(screen, phrase);
    }
    pdist_screen_move(screen, max_size(INDENT + columns + LEGEND_GAP, screen->column + 1));
    put_phrase(screen, plot->x_title);
    pdist_screen_end_line(screen);
}

void pdist_draw_plot(struct screen *screen, const struct plot *plot)
{
    struct canvas canvas = {.columns = columns_for(plot),
                            .rows = plot->small  ? SMALL_ROWS
                                    : plot->tall ? CANVAS_ROWS
                                                 : USUAL_ROWS};
    for (size_t i = 0; i < plot->layer_count; i++)
        pdist_paint_layer(&canvas, plot, &plot->layers[i]);
    for (size_t line = 0; line < canvas.rows; line++) {
        pdist_screen_move(screen, INDENT);
        pdist_draw_canvas_row(screen, &canvas, canvas.rows - 1 - line);
        pdist_screen_move(screen, screen->column + LEGEND_GAP);
        draw_key(screen, plot, line, canvas.rows);
        pdist_screen_end_line(screen);
    }
    if (!plot->shares_x)
        draw_x_axis(screen, plot, canvas.columns);
}
