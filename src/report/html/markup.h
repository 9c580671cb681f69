/* What the parts of the HTML writer share. */
#ifndef PDIST_REPORT_HTML_MARKUP_H
#define PDIST_REPORT_HTML_MARKUP_H

#include "base/text.h"
#include "report/document.h"

/* markup.c */

/* Appends printable text so that it stays text, in an element or in a quoted attribute. */
void pdist_html_text(struct buffer *out, const char *text);

/* The same for a label or a unit, which need not be printable yet. */
void pdist_html_label(struct buffer *out, const char *text);

/* The class that the style sheet gives to an emphasis. */
const char *pdist_html_class(enum emphasis emphasis);

void pdist_html_style(struct buffer *out);

/* ticks.c */

enum { MOST_LABELS = 12, LETTER_PIXELS = 8 };

struct labelled_ticks {
    double shares[MOST_LABELS]; /* ascending, as from axis_share */
    struct phrase labels[MOST_LABELS];
    size_t count, widest; /* in letters */
};

/* As many round ticks as have room along `pixels`, with their labels side by side or stacked. */
struct labelled_ticks pdist_fit_ticks(const struct axis *axis, double pixels, bool stacked);

/* figure.c */

/* Draws `count` plots in one figure; all but the last share their x axis. */
void pdist_html_figure(struct buffer *out, const struct block *blocks, size_t count);

/* layers.c */

/* Layers are drawn in a square of this side, which the browser stretches over the plot. */
enum { SQUARE = 1000 };

void pdist_html_layer(struct buffer *out, const struct block *block, size_t index);

/* A layer's entry in the key. */
void pdist_html_key(struct buffer *out, const struct plot *plot, size_t index);

#endif
