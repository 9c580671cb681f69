#include "report/markdown.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Forges find mentions, issue numbers, emoji and addresses after they have undone the backslashes.
 * This character, which has no width, breaks the pattern instead. */
static const char word_joiner[] = "&#8288;";

static bool follows(const char *text, const char *at, const char *word)
{
    size_t length = strlen(word);
    return (size_t)(at - text) >= length && strncasecmp(at - length, word, length) == 0;
}

static bool needs_joiner_after(const char *text, const char *at)
{
    return *at == '@' || *at == '#' || (*at == ':' && at[1] != ' ') ||
           (follows(text, at + 1, "www") && at[1] == '.') || follows(text, at + 1, "gh-");
}

/* The character that would make `text` a list or a rule, were it to start a line; or NULL. */
static const char *block_marker(const char *text)
{
    const char *at = text + strspn(text, "0123456789");
    bool marks = *at && strchr(at == text ? "-+" : ".)", *at);
    return marks && (at[1] == ' ' || at[1] == '\0' || at[1] == *at) ? at : NULL;
}

static bool needs_backslash(const char *text, const char *at)
{
    if (*at == '_') /* within a word it means nothing */
        return at == text || !isalnum((unsigned char)at[-1]) || !isalnum((unsigned char)at[1]);
    return strchr("\\`*[]<>|~&#$", *at) != NULL;
}

static void append_escaped(struct buffer *out, const char *text, const char *end)
{
    const char *marker = block_marker(text);
    for (const char *at = text; at < end; at++) {
        if (at == marker || needs_backslash(text, at))
            pdist_append(out, "\\");
        pdist_append_bytes(out, at, 1);
        if (needs_joiner_after(text, at))
            pdist_append(out, "%s", word_joiner);
    }
}

/* The marks for bold work only against a word, so the spaces around the text are left out. */
static void append_trimmed(struct buffer *out, const char *text, bool bold)
{
    text += strspn(text, " ");
    const char *end = text + strlen(text);
    while (end > text && end[-1] == ' ')
        end--;
    const char *mark = bold && end > text ? "**" : "";
    pdist_append(out, "%s", mark);
    append_escaped(out, text, end);
    pdist_append(out, "%s", mark);
}

static bool stands_out(const struct text_span *span)
{
    return span->emphasis == STRONG || span->emphasis == GOOD || span->emphasis == BAD;
}

/* Whether a space or an end of the block lies before span `index`. */
static bool is_gap(const struct block *block, size_t index)
{
    if (index == 0 || index == block->span_count)
        return true;
    const char *before = block->spans[index - 1].text;
    return block->spans[index].text[0] == ' ' || follows(before, before + strlen(before), " ");
}

static void write_spans(struct buffer *out, const char *prefix, const struct block *block)
{
    pdist_append(out, "%s", prefix);
    size_t start = out->length;
    for (size_t i = 0; i < block->span_count; i++) {
        if (out->length > start && is_gap(block, i) && out->text[out->length - 1] != ' ')
            pdist_append(out, " ");
        bool closes = is_gap(block, i + 1) || strspn(block->spans[i + 1].text, ".,:;") > 0;
        append_trimmed(out, block->spans[i].text,
                       block->kind != BLOCK_HEADING && stands_out(&block->spans[i]) &&
                           is_gap(block, i) && closes);
    }
    pdist_append(out, "\n");
}

static void write_table(struct buffer *out, const struct block *block)
{
    const struct table *table = &block->table;
    for (size_t row = 0; row < block->span_count / table->columns; row++) {
        for (size_t column = 0; column < table->columns; column++) {
            const struct text_span *cell = &block->spans[row * table->columns + column];
            pdist_append(out, "| %s",
                         column == 0 && row > 0 && row == table->marked_row ? "▸ " : "");
            append_trimmed(out, cell->text, stands_out(cell));
            pdist_append(out, " ");
        }
        for (size_t column = 0; row == 0 && column < table->columns; column++)
            pdist_append(out, "%s|%s", column == 0 ? "|\n" : "",
                         table->kinds[column] == COLUMN_NUMBER ? "--:" : ":--");
        pdist_append(out, "|\n");
    }
}

static void write_notes(struct buffer *out, const struct block *block)
{
    for (size_t i = 0; i + 1 < block->span_count; i += 2) {
        pdist_append(out, "- ");
        append_trimmed(out, block->spans[i].text, block->spans[i].emphasis != DIM);
        pdist_append(out, ": ");
        append_trimmed(out, block->spans[i + 1].text, false);
        pdist_append(out, "\n");
    }
}

void pdist_write_markdown(const struct document *document, const struct report_options *options,
                          struct buffer *out)
{
    (void)options;
    bool in_list = false;
    for (size_t i = 0; i < document->block_count; i++) {
        const struct block *block = &document->blocks[i];
        if (block->kind == BLOCK_PLOT)
            continue;
        bool item = block->kind == BLOCK_LINE || (in_list && block->kind == BLOCK_CAPTION);
        if (out->length > 0 && !(item && in_list))
            pdist_append(out, "\n");
        in_list = item;
        if (block->kind == BLOCK_TABLE)
            write_table(out, block);
        else if (block->kind == BLOCK_NOTES)
            write_notes(out, block);
        else if (item)
            write_spans(out, block->kind == BLOCK_LINE ? "- " : "  - ", block);
        else
            write_spans(out, block->kind == BLOCK_HEADING ? "### " : "", block);
    }
}
