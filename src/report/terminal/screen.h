/* Placing text in the columns of a terminal, and the blocks that are drawn that way. */
#ifndef PDIST_REPORT_TERMINAL_SCREEN_H
#define PDIST_REPORT_TERMINAL_SCREEN_H

#include "base/text.h"
#include "report/document.h"

enum { SCREEN_COLUMNS = 80, INDENT = 2 };

/* This many lines say what was found, and what to do. */
enum { OPENING_LINES = 3 };

/* A compact report is read in under a minute, and can be pasted into a chat. */
enum { COMPACT_LINES = 30, COMPACT_WORDS = 170 };

struct screen {
    struct buffer *out;
    bool color;
    bool has_text;          /* on this line, besides spaces */
    size_t line, column;    /* of the cursor, from 0 */
    size_t pending_spaces;  /* written only once text follows, so that no line ends in one */
    enum emphasis emphasis; /* of the text that was written last */
};

/* How many columns `text` takes. The thread's locale must be a UTF-8 one. */
size_t pdist_text_width(const char *text);

/* Text must be printable. */
void pdist_screen_put(struct screen *screen, enum emphasis emphasis, const char *text);

/* As pdist_screen_put, but text that does not fit continues on a new line, at the column `margin`.
 * Lines break only after a `separator`, which ends in a space. */
void pdist_screen_wrap(struct screen *screen, const struct text_span *span, const char *separator,
                       size_t margin);

/* Moves right to `column`, unless the cursor is past it. */
void pdist_screen_move(struct screen *screen, size_t column);
void pdist_screen_end_line(struct screen *screen);

/* These are in table.c and chart.c. */
void pdist_draw_table(struct screen *screen, const struct block *block);
void pdist_draw_plot(struct screen *screen, const struct plot *plot);

#endif
