#include "report/document.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "report/wording/wording.h"

/* As with_room, but a failure is the document's, and leaves `items`. */
static void *grow(struct document *document, void *items, size_t count, size_t size)
{
    void *larger = document->failed ? NULL : with_room(items, count, size);
    document->failed = !larger;
    return larger ? larger : items;
}

/* NULL after a failure. */
static struct block *latest_block(struct document *document)
{
    return document->failed ? NULL : &document->blocks[document->block_count - 1];
}

void pdist_add_block(struct document *document, enum block_kind kind)
{
    document->blocks =
        grow(document, document->blocks, document->block_count, sizeof *document->blocks);
    if (!document->failed)
        document->blocks[document->block_count++] = (struct block){.kind = kind};
}

void pdist_add_notes_block(struct document *document, size_t shown)
{
    pdist_add_block(document, BLOCK_NOTES);
    struct block *block = latest_block(document);
    if (block)
        block->notes_shown = shown;
}

void pdist_make_block_optional(struct document *document)
{
    struct block *block = latest_block(document);
    if (block)
        block->is_optional = true;
}

bool pdist_is_named_instead(const struct block *notes, size_t first, size_t index)
{
    while (strcmp(notes->spans[2 * first].text, notes->spans[2 * index].text) != 0)
        first++;
    return first == index && notes->spans[2 * index].emphasis != DIM;
}

PRINTF_LIKE(2, 0)
static void extend_span(struct document *document, const char *format, va_list arguments)
{
    struct block *block = latest_block(document);
    if (!block)
        return;
    struct text_span *span = &block->spans[block->span_count - 1];
    size_t length = span->text ? strlen(span->text) : 0;
    struct buffer text = {.text = span->text, .length = length, .capacity = length};
    pdist_append_list(&text, format, arguments);
    span->text = text.text;
    document->failed = text.failed;
    if (!text.failed)
        pdist_make_printable(span->text + length);
}

void pdist_add_span(struct document *document, enum emphasis emphasis, const char *format, ...)
{
    struct block *block = latest_block(document);
    if (!block)
        return;
    block->spans = grow(document, block->spans, block->span_count, sizeof *block->spans);
    if (document->failed)
        return;
    block->spans[block->span_count++] = (struct text_span){.emphasis = emphasis};
    va_list arguments;
    va_start(arguments, format);
    extend_span(document, format, arguments);
    va_end(arguments);
}

void pdist_extend_span(struct document *document, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    extend_span(document, format, arguments);
    va_end(arguments);
}

void pdist_set_subject(struct document *document, const void *subject)
{
    struct block *block = latest_block(document);
    if (block)
        block->spans[block->span_count - 1].subject = subject;
}

void pdist_set_unit(struct document *document, const char *unit)
{
    struct block *block = latest_block(document);
    if (block)
        block->spans[block->span_count - 1].unit = unit;
}

void pdist_tuck_names_away(struct document *document)
{
    struct block *block = latest_block(document);
    if (block)
        block->first_tucked = block->span_count;
}

void pdist_tuck_sentences_away(struct document *document, size_t first)
{
    for (size_t i = first; i < document->block_count; i++)
        document->blocks[i].is_tucked_away = true;
}

void pdist_end_section(struct document *document)
{
    if (document->block_count > 0)
        document->blocks[document->block_count - 1].ends_section = true;
}

void pdist_add_column(struct document *document, enum column_kind kind, const char *title)
{
    pdist_add_span(document, DIM, "%s", title);
    struct block *block = latest_block(document);
    if (!block)
        return;
    struct table *table = &block->table;
    table->kinds = grow(document, table->kinds, table->columns, sizeof *table->kinds);
    if (!document->failed)
        table->kinds[table->columns++] = kind;
}

void pdist_mark_next_row(struct document *document)
{
    struct block *block = latest_block(document);
    if (block)
        block->table.marked_row = block->span_count / block->table.columns;
}

void pdist_let_table_fold(struct document *document)
{
    struct block *block = latest_block(document);
    if (block)
        block->table.folds = true;
}

void pdist_tuck_table_away(struct document *document)
{
    struct block *block = latest_block(document);
    if (block)
        block->is_tucked_away = true;
}

void pdist_add_plot(struct document *document, const struct plot *plot)
{
    pdist_add_block(document, BLOCK_PLOT);
    struct block *block = latest_block(document);
    if (!block)
        return;
    block->plot = malloc(sizeof *plot);
    document->failed = !block->plot;
    if (block->plot)
        *block->plot = *plot;
}

struct mark *pdist_add_layer(struct document *document, enum layer_kind kind,
                             enum emphasis emphasis, const char *label, size_t count)
{
    struct block *block = latest_block(document);
    if (!block)
        return NULL;
    struct layer *layer = &block->plot->layers[block->plot->layer_count++];
    *layer = (struct layer){.kind = kind, .emphasis = emphasis, .count = count};
    snprintf(layer->label.text, sizeof layer->label.text, "%s", label);
    pdist_make_printable(layer->label.text);
    layer->marks = calloc(count + 1, sizeof *layer->marks);
    document->failed = !layer->marks;
    return layer->marks;
}

void pdist_add_marks(struct document *document, enum layer_kind kind, enum emphasis emphasis,
                     const char *label, const struct mark *given, size_t count)
{
    struct mark *marks = pdist_add_layer(document, kind, emphasis, label, count);
    if (marks)
        memcpy(marks, given, count * sizeof *marks);
}

static void free_block(struct block *block)
{
    for (size_t i = 0; i < block->span_count; i++)
        free(block->spans[i].text);
    for (size_t i = 0; block->plot && i < block->plot->layer_count; i++)
        free(block->plot->layers[i].marks);
    free(block->spans);
    free(block->table.kinds);
    free(block->plot);
}

void pdist_keep_only_answer(struct document *document)
{
    size_t kept = 0;
    bool in_answer = true;
    for (size_t i = 0; i < document->block_count; i++) {
        enum block_kind kind = document->blocks[i].kind;
        in_answer =
            kind == BLOCK_HEADING ||
            (in_answer && (kind == BLOCK_SENTENCE || kind == BLOCK_ADVICE || kind == BLOCK_LINE));
        if (in_answer)
            document->blocks[kept++] = document->blocks[i];
        else
            free_block(&document->blocks[i]);
    }
    document->block_count = kept;
}

static bool is_empty_column(const struct block *block, size_t column)
{
    size_t columns = block->table.columns;
    for (size_t i = columns + column; i < block->span_count; i += columns)
        if (*block->spans[i].text)
            return false;
    return block->span_count > columns && *block->spans[column].text;
}

static void drop_column(struct block *block, size_t column)
{
    struct table *table = &block->table;
    size_t kept = 0;
    for (size_t i = 0; i < block->span_count; i++)
        if (i % table->columns == column)
            free(block->spans[i].text);
        else
            block->spans[kept++] = block->spans[i];
    block->span_count = kept;
    table->columns--;
    for (size_t i = column; i < table->columns; i++)
        table->kinds[i] = table->kinds[i + 1];
}

void pdist_drop_empty_columns(struct document *document)
{
    for (size_t i = 0; !document->failed && i < document->block_count; i++) {
        struct block *block = &document->blocks[i];
        /* The first column names the rows, and stays. */
        for (size_t column = block->table.columns; column > 1; column--)
            if (is_empty_column(block, column - 1))
                drop_column(block, column - 1);
    }
}

void pdist_document_free(struct document *document)
{
    for (size_t i = 0; i < document->block_count; i++)
        free_block(&document->blocks[i]);
    free(document->blocks);
    pdist_dictionary_free(&document->remarks);
    *document = (struct document){0};
}

static void extend_by_words(struct document *document, struct buffer words)
{
    document->failed |= words.failed;
    if (!words.failed && words.length > 0)
        pdist_extend_span(document, "%s", words.text);
    free(words.text);
}

static struct buffer words_of_finding(const struct document *document, const struct datum *item,
                                      unsigned parts)
{
    struct value room[MOST_VALUES + 1];
    struct finding finding = pdist_get_finding(item, "values", room);
    struct buffer words = {0};
    if (finding.kind)
        pdist_word_finding(&words, &finding, parts, &document->caller);
    return words;
}

void pdist_extend_by_finding(struct document *document, const struct datum *item, unsigned parts)
{
    extend_by_words(document, words_of_finding(document, item, parts));
}

bool pdist_add_rest_of_finding(struct document *document, const struct datum *item)
{
    struct buffer words = words_of_finding(document, item, PART_MORE);
    bool has_rest = words.length > 0;
    if (has_rest) {
        pdist_add_block(document, BLOCK_SENTENCE);
        pdist_add_span(document, PLAIN, "%s", "");
    }
    extend_by_words(document, words);
    return has_rest;
}

bool pdist_extend_by_template(struct document *document, const char *template,
                              struct finding values)
{
    struct buffer words = {0};
    bool can_give = pdist_expand(&words, template, &values, &document->caller);
    if (can_give)
        extend_by_words(document, words);
    else
        free(words.text);
    return can_give;
}

struct phrase pdist_say_option(struct document *document, const char *words)
{
    struct buffer spelt = {0};
    struct phrase phrase;
    pdist_spell_for_caller(&spelt, &document->caller, span_of(words));
    document->failed |= spelt.failed;
    snprintf(phrase.text, sizeof phrase.text, "%s", spelt.failed ? words : spelt.text);
    free(spelt.text);
    return phrase;
}

/* Takes over `words`, which may be empty. */
static bool add_advice(struct document *document, struct buffer words)
{
    const struct block *latest = latest_block(document);
    document->failed |= words.failed;
    bool is_due = latest && latest->kind != BLOCK_ADVICE && words.length > 0;
    if (is_due) {
        pdist_add_block(document, BLOCK_ADVICE);
        pdist_add_span(document, ACCENT, "\u2192 %s", words.text);
    }
    free(words.text);
    return is_due;
}

bool pdist_advise_with(struct document *document, const char *template, struct finding values)
{
    struct buffer words = {0};
    if (!pdist_expand(&words, template, &values, &document->caller))
        words.length = 0;
    return add_advice(document, words);
}

bool pdist_advise(struct document *document, const char *template)
{
    return pdist_advise_with(document, template, FINDING("advice"));
}

void pdist_advise_by_finding(struct document *document, const struct datum *item)
{
    add_advice(document, words_of_finding(document, item, PART_ADVICE));
}

void pdist_yield_from(struct document *document, size_t first)
{
    for (size_t i = first; i < document->block_count; i++)
        document->blocks[i].yields = true;
}

void pdist_yield_to_advice(struct document *document)
{
    pdist_yield_from(document, document->block_count - 1);
}

void pdist_run_on(struct document *document)
{
    struct block *block = latest_block(document);
    if (block)
        block->runs_on = true;
}

void pdist_set_apart(struct document *document)
{
    struct block *block = latest_block(document);
    if (block)
        block->stands_apart = true;
}

static size_t size_of_text(const struct block *block)
{
    size_t size = 0;
    for (size_t i = 0; i < block->span_count; i++)
        size += strlen(block->spans[i].text);
    return size;
}

bool pdist_has_room_for(const struct document *document, size_t size)
{
    enum { TWO_LINES = 135 }; /* of 80 columns, less what a long word leaves empty in the first */
    if (document->failed || document->pictures)
        return true;
    size += document->blocks->runs_on ? size_of_text(document->blocks) : 0;
    return size + size_of_text(&document->blocks[document->block_count - 1]) <= TWO_LINES;
}

bool pdist_is_in_short_prose(const struct document *document)
{
    if (document->failed || document->details || document->brief)
        return false;
    enum block_kind kind = document->blocks[document->block_count - 1].kind;
    return kind == BLOCK_SENTENCE || kind == BLOCK_NOTES;
}
