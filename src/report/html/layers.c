/* The marks of a plot as SVG paths. Strokes keep their width however the square is stretched, so
 * a dot is a line of no length with round ends. */
#include "report/html/markup.h"

struct spot {
    int x, y;
};

/* What lies far outside is brought nearer, where it is still clipped. */
static int place(double share)
{
    const double reach = 9; /* sides of the square: a choice, which keeps coordinates short */
    return (int)lround(SQUARE * (isnan(share) ? -reach : clamp(share, -reach, 1 + reach)));
}

static struct spot spot_of(const struct plot *plot, double x, double y)
{
    return (struct spot){place(axis_share(&plot->x, x)), SQUARE - place(axis_share(&plot->y, y))};
}

static bool is_inside(int coordinate)
{
    return coordinate >= 0 && coordinate <= SQUARE;
}

static void trace_bars(struct buffer *out, const struct plot *plot, const struct layer *layer)
{
    enum { LEAST_HEIGHT = 12 }; /* so that one sample shows beside thousands */
    for (size_t i = 0; i < layer->count; i++) {
        if (!(layer->marks[i].y > 0))
            continue;
        int top = spot_of(plot, layer->marks[i].x, layer->marks[i].y).y;
        pdist_append(out, "M%zu %dV%dH%zuV%d", SQUARE * i / layer->count, SQUARE,
                     top < SQUARE - LEAST_HEIGHT ? top : SQUARE - LEAST_HEIGHT,
                     SQUARE * (i + 1) / layer->count, SQUARE);
    }
}

/* Along the top, and back along the base. */
static void trace_band(struct buffer *out, const struct plot *plot, const struct layer *layer)
{
    char command = 'M';
    for (size_t i = 0; i < 2 * layer->count; i++) {
        bool back = i >= layer->count;
        struct mark mark = layer->marks[back ? 2 * layer->count - 1 - i : i];
        if (!isfinite(mark.x) || !isfinite(mark.y) || !isfinite(mark.base))
            continue;
        struct spot spot = spot_of(plot, mark.x, back ? mark.base : mark.y);
        pdist_append(out, "%c%d %d", command, spot.x, spot.y);
        command = ' ';
    }
}

static void trace_line(struct buffer *out, const struct plot *plot, const struct layer *layer)
{
    char command = 'M';
    for (const struct mark *mark = layer->marks; mark < layer->marks + layer->count; mark++) {
        if (!isfinite(mark->x) || !isfinite(mark->y))
            continue;
        struct spot spot = spot_of(plot, mark->x, mark->y);
        pdist_append(out, "%c%d %d", command, spot.x, spot.y);
        command = ' ';
    }
}

/* One dot for each cell of a grid finer than a dot, which bounds the size of the path. */
static void trace_dots(struct buffer *out, const struct plot *plot, const struct layer *layer)
{
    enum { CELL = 5 };
    int last_column[SQUARE / CELL + 1] = {0}; /* of each row, counted from 1 */
    for (const struct mark *mark = layer->marks; mark < layer->marks + layer->count; mark++) {
        struct spot spot = spot_of(plot, mark->x, mark->y);
        if (!is_inside(spot.x) || !is_inside(spot.y) ||
            last_column[spot.y / CELL] == spot.x / CELL + 1)
            continue;
        last_column[spot.y / CELL] = spot.x / CELL + 1;
        pdist_append(out, "M%d %dh0", spot.x, spot.y);
    }
}

static void trace_rules(struct buffer *out, const struct plot *plot, const struct layer *layer)
{
    for (size_t i = 0; i < layer->count; i++) {
        int x = place(axis_share(&plot->x, layer->marks[i].x));
        if (is_inside(x))
            pdist_append(out, "M%d 0V%d", x, SQUARE);
    }
}

static const struct style {
    const char *name;
    void (*trace)(struct buffer *out, const struct plot *plot, const struct layer *layer);
    const char *symbol; /* a path for the key */
    bool clipped, dashes;
} style_table[] = {
    [LAYER_BARS] = {"bars", trace_bars, .symbol = "M4 0H18V10H4", .clipped = true},
    [LAYER_BAND] = {"band", trace_band, .symbol = "M0 0H22V10H0", .clipped = true},
    [LAYER_LINE] = {"line", trace_line, .symbol = "M0 5H22", .clipped = true, .dashes = true},
    [LAYER_POINTS] = {"points", trace_dots, .symbol = "M11 5h0"},
    [LAYER_MARKERS] = {"markers", trace_dots, .symbol = "M11 5h0"},
    [LAYER_RULES] = {"rules", trace_rules, .symbol = "M11 0V10", .dashes = true},
    [LAYER_HEAT] = {"heat", NULL, .symbol = "M4 0H18V10H4", .clipped = true},
    [LAYER_INTERVALS] = {"line", NULL, .symbol = "M0 5H22M11 2V8"},
};

/* Opens a path up to its data. Lines of one kind are solid, dashed and dotted in turn. */
static void open_path(struct buffer *out, const struct plot *plot, size_t index)
{
    const struct layer *layer = &plot->layers[index];
    size_t earlier = 0;
    for (size_t i = 0; i < index; i++)
        earlier += plot->layers[i].kind == layer->kind;
    pdist_append(out, "<path class=\"%s %s", style_table[layer->kind].name,
                 pdist_html_class(layer->emphasis));
    if (earlier > 0 && style_table[layer->kind].dashes)
        pdist_append(out, " dash%zu", earlier);
    pdist_append(out, "\" d=\"");
}

/* Each lies low in its row, under the row's name, and has that name's emphasis. */
static void draw_intervals(struct buffer *out, const struct block *block, const struct layer *layer)
{
    const double depth_in_row = 0.72; /* about the middle of what the name leaves */
    const struct axis *axis = &block->plot->x;
    for (size_t i = 0; i < min_size(layer->count, block->span_count); i++) {
        struct mark mark = layer->marks[i];
        const char *class = pdist_html_class(block->spans[i].emphasis);
        double y = SQUARE * ((double)i + depth_in_row) / (double)block->span_count;
        if (isfinite(mark.base) && isfinite(mark.y))
            pdist_append(out, "<path class=\"%s\" d=\"M%d %.2fH%d\"/>", class,
                         place(clamp(axis_share(axis, greater(mark.base, axis->low)), 0, 1)), y,
                         place(clamp(axis_share(axis, mark.y), 0, 1)));
        if (is_inside(place(axis_share(axis, mark.x))))
            pdist_append(out, "<path class=\"markers %s\" d=\"M%d %.2fh0\"/>", class,
                         place(axis_share(axis, mark.x)), y);
    }
}

/* A path for each shade. The faintest is still dark enough for one sample to show. */
static void draw_heat(struct buffer *out, const struct layer *layer)
{
    enum { SHADES = 9 };
    const double faintest = 0.2;
    size_t rows = heat_rows(layer), columns = layer->count / rows;
    for (long shade = 1; shade <= SHADES; shade++) {
        pdist_append(out, "<path class=\"heat %s\" opacity=\"%.2f\" d=\"",
                     pdist_html_class(layer->emphasis),
                     faintest + (1 - faintest) * (double)(shade - 1) / (SHADES - 1));
        for (size_t i = 0; i < layer->count; i++) {
            size_t column = i / rows, row = i % rows, left = SQUARE * column / columns;
            if (lround(layer->marks[i].base * SHADES) == shade)
                pdist_append(out, "M%zu %zuH%zuV%zuH%zu", left, SQUARE - SQUARE * row / rows,
                             SQUARE * (column + 1) / columns, SQUARE - SQUARE * (row + 1) / rows,
                             left);
        }
        pdist_append(out, "\"/>");
    }
}

void pdist_html_layer(struct buffer *out, const struct block *block, size_t index)
{
    const struct layer *layer = &block->plot->layers[index];
    const struct style *style = &style_table[layer->kind];
    pdist_append(out, "<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\"%s>", SQUARE, SQUARE,
                 style->clipped ? "" : " overflow=\"visible\"");
    if (layer->kind == LAYER_INTERVALS) {
        draw_intervals(out, block, layer);
    } else if (layer->kind == LAYER_HEAT) {
        draw_heat(out, layer);
    } else {
        open_path(out, block->plot, index);
        style->trace(out, block->plot, layer);
        pdist_append(out, "\"/>");
    }
    pdist_append(out, "</svg>\n");
}

void pdist_html_key(struct buffer *out, const struct plot *plot, size_t index)
{
    pdist_append(out, "<span><svg aria-hidden=\"true\">");
    open_path(out, plot, index);
    pdist_append(out, "%s\"/></svg>", style_table[plot->layers[index].kind].symbol);
    pdist_html_label(out, plot->layers[index].label.text);
    pdist_append(out, "</span>");
}
