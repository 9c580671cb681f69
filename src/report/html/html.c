#include "report/html/html.h"

#include <string.h>

#include "report/html/figure.h"
#include "report/html/markup.h"
#include "report/html/script.h"
#include "report/html/style.h"
#include "report/html/table.h"

struct page {
    const struct document *document;
    struct buffer *out;
    const struct block *title;
    struct links links;
    bool is_in_section;
};

static void write_spans(struct buffer *out, const struct block *block, const char *closing)
{
    for (size_t i = 0; i < block->span_count; i++)
        pdist_html_span(out, &block->spans[i]);
    pdist_append(out, "%s\n", closing);
}

static void write_notes(struct buffer *out, const struct block *block)
{
    pdist_append(out, "<ul>\n");
    for (size_t i = 0; i + 1 < block->span_count; i += 2) {
        pdist_append(out, "<li><b>");
        pdist_html_span(out, &block->spans[i]);
        pdist_append(out, "</b> · ");
        pdist_html_span(out, &block->spans[i + 1]);
        pdist_append(out, "</li>\n");
    }
    pdist_append(out, "</ul>\n");
}

/* The first heading, which may follow a gate's verdict; or NULL. */
static const struct block *title_of(const struct document *document)
{
    for (size_t i = 0; i < document->block_count; i++)
        if (document->blocks[i].kind == BLOCK_HEADING)
            return &document->blocks[i];
    return NULL;
}

static bool is_plot(const struct document *document, size_t index)
{
    return index < document->block_count && document->blocks[index].kind == BLOCK_PLOT;
}

/* Sets the plots from `index` on side by side. Returns the index of the block after them. */
static size_t write_plots(struct page *page, size_t index)
{
    const struct block *blocks = page->document->blocks;
    pdist_append(page->out, "<div class=\"plots\">\n");
    for (size_t first = index; is_plot(page->document, index); index++) {
        if (blocks[index].plot->shares_x && is_plot(page->document, index + 1))
            continue;
        pdist_html_figure(page->out, &page->links, &blocks[first], index + 1 - first);
        first = index + 1;
    }
    pdist_append(page->out, "</div>\n");
    return index;
}

static void end_section(struct page *page)
{
    pdist_append(page->out, "%s", page->is_in_section ? "</section>\n" : "");
    page->is_in_section = false;
}

/* What a row links to is a section. A browser takes seconds to lay out a thousand of them, so of
 * many it shows only the one whose link was followed. */
static void write_heading(struct page *page, size_t index)
{
    enum { MOST_SHOWN_AT_ONCE = 200 };
    const struct block *block = &page->document->blocks[index];
    bool is_title = block == page->title;
    end_section(page);
    page->is_in_section = page->links.is_linked[index];
    if (page->is_in_section)
        pdist_append(page->out, "<section%s>",
                     page->links.subjects.count > MOST_SHOWN_AT_ONCE ? " class=\"on-call\"" : "");
    pdist_append(page->out, "<h%d id=\"s%zu\">", is_title ? 1 : 2, index);
    if (page->is_in_section)
        pdist_append(page->out, "<a class=\"back\" href=\"#r%zu\">\u2191 table</a>", index);
    write_spans(page->out, block, is_title ? "</h1>" : "</h2>");
}

static void open_details(struct buffer *out, size_t count)
{
    pdist_append(out, "<details><summary>and %s more</summary>", pdist_say_count(count).text);
}

static void write_sentence(struct buffer *out, const struct block *block)
{
    size_t shown = block->first_tucked > 0 ? block->first_tucked : block->span_count;
    pdist_append(out, "<p%s>", block->kind == BLOCK_CAPTION ? " class=\"caption\"" : "");
    for (size_t i = 0; i < shown; i++)
        pdist_html_span(out, &block->spans[i]);
    pdist_append(out, "</p>\n");
    if (shown == block->span_count)
        return;
    open_details(out, block->span_count - shown);
    for (size_t i = shown; i < block->span_count; i++) {
        struct text_span name = block->spans[i];
        name.text += i == shown ? strspn(name.text, ", ") : 0;
        pdist_html_span(out, &name);
    }
    pdist_append(out, "</details>\n");
}

/* Hides the sentences from `index` on behind their number. Returns the index of the next block. */
static size_t write_tucked_sentences(struct page *page, size_t index)
{
    const struct block *blocks = page->document->blocks;
    size_t end = index;
    while (end < page->document->block_count && blocks[end].is_tucked_away)
        end++;
    open_details(page->out, end - index);
    while (index < end)
        write_sentence(page->out, &blocks[index++]);
    pdist_append(page->out, "</details>\n");
    return end;
}

/* Returns the index of the next block to write. */
static size_t write_block(struct page *page, size_t index)
{
    const struct block *block = &page->document->blocks[index];
    switch (block->kind) {
    case BLOCK_HEADING:
        write_heading(page, index);
        break;
    case BLOCK_SENTENCE:
    case BLOCK_ADVICE:
    case BLOCK_CAPTION:
        if (block->is_tucked_away)
            return write_tucked_sentences(page, index);
        write_sentence(page->out, block);
        break;
    case BLOCK_LINE:
        pdist_append(page->out, "<pre>");
        write_spans(page->out, block, "</pre>");
        break;
    case BLOCK_TABLE:
        pdist_html_table(page->out, &page->links, block);
        break;
    case BLOCK_NOTES:
        write_notes(page->out, block);
        break;
    case BLOCK_PLOT:
        return write_plots(page, index);
    }
    return index + 1;
}

static void write_head(struct buffer *out, const struct document *document)
{
    pdist_append(out, "<head>\n<meta charset=\"utf-8\">\n"
                      "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n");
    pdist_html_script(out);
    pdist_append(out, "<title>pdist");
    const struct block *first = title_of(document);
    for (size_t i = 0; first && i < first->span_count; i++) {
        pdist_append(out, "%s", i == 0 ? ": " : "");
        pdist_html_text(out, first->spans[i].text);
    }
    pdist_append(out, "</title>\n");
    pdist_html_style(out);
    pdist_append(out, "</head>\n");
}

void pdist_write_html(const struct document *document, const struct report_options *options,
                      struct buffer *out)
{
    (void)options;
    struct page page = {document, out, .title = title_of(document)};
    bool ready = pdist_find_links(&page.links, document);
    out->failed |= !ready;
    pdist_append(out, "<!DOCTYPE html>\n<html lang=\"en\">\n");
    write_head(out, document);
    pdist_append(out, "<body>\n");
    for (size_t index = 0; ready && index < document->block_count;) {
        index = write_block(&page, index);
        if (index == document->block_count || document->blocks[index - 1].ends_section)
            end_section(&page);
    }
    pdist_links_free(&page.links);
    pdist_append(out, "</body>\n</html>\n");
}
