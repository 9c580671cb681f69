#include "report/terminal/terminal.h"

#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "report/terminal/screen.h"

static void draw_paragraph(struct screen *screen, const struct block *block, size_t margin)
{
    pdist_screen_move(screen, margin);
    for (size_t i = 0; i < block->span_count; i++)
        pdist_screen_wrap(screen, &block->spans[i], " ", margin);
}

/* Draws at most `most` notes in full, and names the other warnings. */
static void draw_notes(struct screen *screen, const struct document *document,
                       const struct block *block, size_t most)
{
    size_t count = block->span_count / 2,
           shown = min_size(min_size(most, block->notes_shown), count), named = 0;
    for (size_t i = 0; i < shown; i++) {
        const struct text_span *name = &block->spans[2 * i], *message = name + 1;
        pdist_screen_put(screen, name->emphasis, name->emphasis == DIM ? "· " : "! ");
        pdist_screen_wrap(screen, message, " ", INDENT);
        pdist_screen_end_line(screen);
    }
    for (size_t i = shown; i < count; i++) {
        if (!pdist_is_named_instead(block, shown, i))
            continue;
        if (named++ == 0) {
            pdist_screen_put(screen, DIM, "  In ");
            pdist_screen_put(screen, DIM, document->details_option.text);
        }
        pdist_screen_put(screen, DIM, named == 1 ? ": " : ", ");
        pdist_screen_wrap(screen,
                          &(struct text_span){.text = block->spans[2 * i].text, .emphasis = DIM},
                          ", ", INDENT);
    }
    if (named == 0)
        return;
    pdist_screen_put(screen, DIM, ".");
    pdist_screen_end_line(screen);
}

static bool is_prose(const struct block *block)
{
    return block->kind == BLOCK_SENTENCE || block->kind == BLOCK_ADVICE;
}

static bool needs_gap(const struct block *above, const struct block *block)
{
    if (above->kind == BLOCK_HEADING)
        return block->kind == BLOCK_HEADING || block->kind == BLOCK_NOTES;
    if (block->kind == BLOCK_SENTENCE)
        return block->stands_apart || !is_prose(above);
    if (block->kind == BLOCK_PLOT)
        return above->kind != BLOCK_PLOT || !block->plot->small;
    return block->kind != BLOCK_ADVICE && block->kind != BLOCK_CAPTION && block->kind != BLOCK_LINE;
}

/* A paragraph leaves its last line open, since short advice stays on it. */
static void start_block(struct screen *screen, const struct block *above, const struct block *block)
{
    bool stays =
        block->kind == BLOCK_ADVICE
            ? above->kind == BLOCK_SENTENCE &&
                  screen->column + 1 + pdist_text_width(block->spans->text) < SCREEN_COLUMNS
            : above->runs_on && block->kind == BLOCK_SENTENCE;
    if (stays) {
        pdist_screen_move(screen, screen->column + 1);
        return;
    }
    if (screen->column > 0)
        pdist_screen_end_line(screen);
    if (needs_gap(above, block))
        pdist_screen_end_line(screen);
}

static void draw_block(struct screen *screen, const struct document *document,
                       const struct block *block, size_t most_notes)
{
    switch (block->kind) {
    case BLOCK_HEADING:
    case BLOCK_SENTENCE:
        draw_paragraph(screen, block, 0);
        break;
    case BLOCK_ADVICE:
        pdist_screen_wrap(screen, block->spans, " ", INDENT);
        break;
    case BLOCK_LINE:
        for (size_t i = 0; i < block->span_count; i++)
            pdist_screen_put(screen, block->spans[i].emphasis, block->spans[i].text);
        pdist_screen_end_line(screen);
        break;
    case BLOCK_CAPTION:
        draw_paragraph(screen, block, INDENT);
        break;
    case BLOCK_TABLE:
        pdist_draw_table(screen, block);
        break;
    case BLOCK_NOTES:
        draw_notes(screen, document, block, most_notes);
        break;
    case BLOCK_PLOT:
        pdist_draw_plot(screen, block->plot);
        break;
    }
}

/* How much of a document is drawn. */
struct extent {
    bool has_optional, has_plots;
    size_t most_notes;
};

/* Returns the number of lines. */
static size_t draw(const struct document *document, struct extent extent, bool color,
                   struct buffer *out)
{
    struct screen screen = {.out = out, .color = color};
    const struct block *above = NULL;
    for (size_t i = 0; i < document->block_count; i++) {
        const struct block *block = &document->blocks[i];
        if ((block->is_optional && !extent.has_optional) ||
            (block->kind == BLOCK_PLOT && !extent.has_plots))
            continue;
        if (above)
            start_block(&screen, above, block);
        draw_block(&screen, document, block, extent.most_notes);
        above = block;
    }
    if (screen.column > 0)
        pdist_screen_end_line(&screen);
    return screen.line;
}

/* ---- The opening, which is all before the first table or plot ---- */

static bool is_text(const struct block *block)
{
    return is_prose(block) || block->kind == BLOCK_CAPTION || block->kind == BLOCK_LINE;
}

static void swap_with_previous(struct block *block)
{
    struct block previous = block[-1];
    block[-1] = *block;
    *block = previous;
}

static size_t count_lines(struct document part, size_t blocks, struct buffer *out)
{
    struct buffer trial = {0};
    part.block_count = blocks;
    size_t lines = draw(&part, (struct extent){true, true, SIZE_MAX}, false, &trial);
    out->failed |= trial.failed;
    free(trial.text);
    return lines;
}

/* Gives the first lines to the answer. A title above it moves down to head the figures, and the
 * first advice moves up past the sentences that yield to it. */
static void put_answer_first(struct document *document, struct buffer *out)
{
    struct block *blocks = document->blocks;
    size_t title = blocks->runs_on, end = title + 1;
    if (end < document->block_count && blocks[title].kind == BLOCK_HEADING &&
        blocks[end].kind == BLOCK_SENTENCE)
        for (; end < document->block_count && is_text(&blocks[end]); end++)
            swap_with_previous(&blocks[end]);
    size_t advice = 0;
    while (advice < document->block_count && blocks[advice].kind == BLOCK_SENTENCE)
        advice++;
    if (advice == document->block_count || blocks[advice].kind != BLOCK_ADVICE)
        return;
    while (advice > 0 && blocks[advice - 1].yields &&
           count_lines(*document, advice + 1, out) > OPENING_LINES)
        swap_with_previous(&blocks[advice--]);
}

/* ---- The limits of a compact document ---- */

/* A word is two letters or more in a row. */
static size_t count_words(const char *text)
{
    size_t words = 0;
    for (size_t letters = 0; *text; text++) {
        letters = isascii(*text) && isalpha((unsigned char)*text) ? letters + 1 : 0;
        words += letters == 2;
    }
    return words;
}

/* The most of a compact document that stays within its limits. */
static struct extent fitting_extent(const struct document *document, struct buffer *out)
{
    static const struct extent extents[] = {
        {true, true, SIZE_MAX}, {false, true, SIZE_MAX}, {false, true, 2}, {false, true, 1},
        {false, true, 0},       {false, false, 1},       {false, false, 0}};
    size_t i = 0;
    for (bool fits = !document->is_compact; !fits && i + 1 < COUNT_OF(extents); i += !fits) {
        struct buffer trial = {0};
        size_t lines = draw(document, extents[i], false, &trial);
        out->failed |= trial.failed;
        fits = trial.failed || !trial.text ||
               (lines <= COMPACT_LINES && count_words(trial.text) <= COMPACT_WORDS);
        free(trial.text);
    }
    return extents[i];
}

void pdist_write_terminal(const struct document *document, const struct report_options *options,
                          struct buffer *out)
{
    /* wcwidth knows wide and combining characters only in a UTF-8 locale. Where there is none,
     * uselocale changes nothing and every character counts as one column. */
    errno = 0;
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    out->failed |= !utf8 && errno == ENOMEM;
    locale_t before = uselocale(utf8);

    struct document arranged = *document;
    arranged.blocks = calloc(document->block_count + 1, sizeof *arranged.blocks);
    out->failed |= !arranged.blocks;
    if (arranged.blocks && document->block_count > 0) {
        memcpy(arranged.blocks, document->blocks, document->block_count * sizeof *arranged.blocks);
        put_answer_first(&arranged, out);
        draw(&arranged, fitting_extent(&arranged, out), options->color, out);
    }
    free(arranged.blocks);

    uselocale(before);
    if (utf8)
        freelocale(utf8);
}
