/* A plot with its title, key and axes. Places are percentages, so that a plot takes the width of
 * any screen while its text keeps its size. */
#include "report/html/markup.h"

/* In pixels. NARROWEST is what a small phone leaves for a plot and the labels to its left. */
enum { NARROWEST = 290, SMALL = 100, USUAL = 190, TALL = 300, ROW = 36, LEAST_MARGIN = 20 };

enum { ROW_BASELINE = 15 }; /* of a row's name, which takes the row's upper half */

static size_t height_of(const struct block *block)
{
    if (block->span_count > 0)
        return ROW * block->span_count;
    return block->plot->tall ? TALL : block->plot->small ? SMALL : USUAL;
}

static struct labelled_ticks y_ticks_of(const struct block *block)
{
    if (block->span_count > 0)
        return (struct labelled_ticks){0};
    return pdist_fit_ticks(&block->plot->y, (double)height_of(block), true);
}

/* "time (ms, log scale)" */
static void write_axis_title(struct buffer *out, const char *title, const struct axis *axis)
{
    const char *unit =
        axis->notation.unit && !pdist_ticks_have_units(axis) ? axis->notation.unit : "";
    bool brackets = *title && (*unit || axis->logarithmic);
    pdist_html_label(out, title);
    pdist_append(out, "%s", brackets ? " (" : "");
    pdist_html_label(out, unit);
    if (axis->logarithmic)
        pdist_append(out, "%slog scale", *unit ? ", " : "");
    pdist_append(out, "%s", brackets ? ")" : "");
}

static void write_key(struct buffer *out, const struct plot *plot)
{
    pdist_append(out, "<div class=\"key\"><span class=\"y\">");
    write_axis_title(out, plot->y_title.text, &plot->y);
    pdist_append(out, "</span>");
    for (size_t i = 0; i < plot->layer_count; i++)
        pdist_html_key(out, plot, i);
    if (*plot->remark.text) {
        pdist_append(out, "<span>");
        pdist_html_label(out, plot->remark.text);
        pdist_append(out, "</span>");
    }
    pdist_append(out, "</div>\n");
}

static void draw_x_ticks(struct buffer *out, const struct labelled_ticks *ticks, bool labelled)
{
    pdist_append(out, "<g class=\"dim\" text-anchor=\"middle\">");
    for (size_t i = 0; i < ticks->count; i++) {
        double x = 100 * ticks->shares[i];
        pdist_append(out, "<line x1=\"%.1f%%\" x2=\"%.1f%%\" y2=\"100%%\"/>", x, x);
        if (labelled)
            pdist_append(out, "<text x=\"%.1f%%\" y=\"100%%\" dy=\"19\">%s</text>", x,
                         ticks->labels[i].text);
    }
    pdist_append(out, "<line x2=\"100%%\" y1=\"100%%\" y2=\"100%%\"/></g>\n");
}

static void draw_y_ticks(struct buffer *out, const struct labelled_ticks *ticks)
{
    pdist_append(out, "<g class=\"dim\" text-anchor=\"end\">");
    for (size_t i = 0; i < ticks->count; i++) {
        double y = 100 * (1 - ticks->shares[i]);
        pdist_append(out, "<line x2=\"100%%\" y1=\"%.1f%%\" y2=\"%.1f%%\"/>", y, y);
        pdist_append(out, "<text x=\"-7\" y=\"%.1f%%\" dy=\"4\">%s</text>", y,
                     ticks->labels[i].text);
    }
    pdist_append(out, "</g>\n");
}

/* The inner picture clips a name that is too long. */
static void draw_row_names(struct buffer *out, const struct block *block)
{
    pdist_append(out, "<svg>");
    for (size_t i = 0; i < block->span_count; i++) {
        pdist_append(out, "<text class=\"row\" y=\"%zu\">", ROW * i + ROW_BASELINE);
        pdist_html_text(out, block->spans[i].text);
        pdist_append(out, "</text>");
    }
    pdist_append(out, "</svg>");
}

static void draw_plot(struct buffer *out, const struct block *block, size_t margin, bool last)
{
    const struct plot *plot = block->plot;
    struct labelled_ticks across = pdist_fit_ticks(&plot->x, NARROWEST - (double)margin, false);
    struct labelled_ticks up = y_ticks_of(block);
    write_key(out, plot);
    pdist_append(out, "<div class=\"frame\" style=\"margin-left:%zupx\">", margin);
    pdist_append(out, "<svg height=\"%zu\" role=\"img\" aria-label=\"", height_of(block));
    pdist_html_label(out, *plot->title.text ? plot->title.text : "Plot");
    pdist_append(out, "\">\n");
    draw_x_ticks(out, &across, last);
    draw_y_ticks(out, &up);
    for (size_t i = 0; i < plot->layer_count; i++)
        pdist_html_layer(out, block, i);
    if (block->span_count > 0)
        draw_row_names(out, block);
    pdist_append(out, "</svg>");
    if (last) {
        pdist_append(out, "<div class=\"x\">");
        write_axis_title(out, plot->x_title.text, &plot->x);
        pdist_append(out, "</div>");
    }
    pdist_append(out, "</div>\n");
}

void pdist_html_figure(struct buffer *out, const struct block *blocks, size_t count)
{
    size_t margin = LEAST_MARGIN;
    for (size_t i = 0; i < count; i++)
        margin = max_size(margin, LETTER_PIXELS * (y_ticks_of(&blocks[i]).widest + 1));
    pdist_append(out, "<figure%s>", blocks->plot->tall ? " class=\"wide\"" : "");
    if (*blocks->plot->title.text) {
        pdist_append(out, "<figcaption>");
        pdist_html_label(out, blocks->plot->title.text);
        pdist_append(out, "</figcaption>\n");
    }
    for (size_t i = 0; i < count; i++)
        draw_plot(out, &blocks[i], margin, i + 1 == count);
    pdist_append(out, "</figure>\n");
}
