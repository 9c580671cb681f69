#include "report/report.h"

#include <stdlib.h>
#include <string.h>

#include "report/csv.h"
#include "report/html/html.h"
#include "report/json.h"
#include "report/junit.h"
#include "report/layout/capacity.h"
#include "report/layout/check.h"
#include "report/layout/compare.h"
#include "report/layout/explain.h"
#include "report/layout/fit.h"
#include "report/layout/gate.h"
#include "report/layout/layout.h"
#include "report/layout/models.h"
#include "report/layout/run.h"
#include "report/layout/scale.h"
#include "report/layout/summary.h"
#include "report/layout/tail.h"
#include "report/layout/trend.h"
#include "report/markdown.h"
#include "report/perflog.h"
#include "report/terminal/terminal.h"

static const struct layout {
    const char *command;
    void (*lay_out)(struct document *document, const struct datum *root);
} layout_table[] = {
    {"summary", pdist_lay_out_summary},   {"fit", pdist_lay_out_fit},
    {"tail", pdist_lay_out_tail},         {"explain", pdist_lay_out_explain},
    {"compare", pdist_lay_out_compare},   {"check", pdist_lay_out_check},
    {"run", pdist_lay_out_run},           {"scale", pdist_lay_out_scale},
    {"capacity", pdist_lay_out_capacity}, {"trend", pdist_lay_out_trend},
    {"model_value", pdist_lay_out_model},
};

static void write_references(const struct datum *root, struct buffer *out)
{
    pdist_write_json(pdist_get(root, "baseline"), out);
}

/* A format for programs writes the tree itself, and one for people writes its document. */
static const struct format {
    const char *name;
    void (*write_tree)(const struct datum *root, struct buffer *out);
    void (*write_document)(const struct document *document, const struct report_options *options,
                           struct buffer *out);
    const char *needs; /* a key that the result must have, or NULL */
    bool needs_verdicts;
    bool is_page; /* it has room for every detail, and for pictures */
} format_table[] = {
    {"text", .write_document = pdist_write_terminal},
    {"json", .write_tree = pdist_write_json},
    {"csv", .write_tree = pdist_write_csv},
    {"markdown", .write_document = pdist_write_markdown},
    {"html", .write_document = pdist_write_html, .is_page = true},
    {"junit", .write_tree = pdist_write_junit, .needs_verdicts = true},
    {"perflog", .write_tree = pdist_write_perflog, .needs = "checks"},
    {"references", .write_tree = write_references, .needs = "baseline"},
};

/* A gate's verdict comes first. Its reasons follow at once, unless the report itself opens with the
 * worst of them: a terminal then has them at the end, where a long log stops scrolling. */
static void lay_out(const struct layout *layout, const struct datum *root, bool scrolls,
                    struct document *document)
{
    bool reasons_last = scrolls && pdist_report_tells_of_gate(root);
    if (reasons_last)
        pdist_open_with_verdict(document, root);
    else
        pdist_add_gate(document, root);
    layout->lay_out(document, root);
    pdist_drop_empty_columns(document);
    if (document->brief)
        pdist_keep_only_answer(document);
    if (reasons_last && pdist_gate_has_news(root))
        pdist_add_gate(document, root);
}

static void write_for_people(const struct datum *root, const struct format *format,
                             const struct report_options *options, struct buffer *out)
{
    bool brief = options->brief && !options->details;
    struct document document = {.caller = {pdist_get_text(root, "command"), options->spelling},
                                .details = options->details || (format->is_page && !brief),
                                .brief = brief,
                                .pictures = format->is_page,
                                .tucks = format->write_document == pdist_write_markdown};
    document.named = pdist_find(root, pdist_find(root, "series") ? "series" : "comparisons");
    document.details_option = pdist_say_option(&document, "--details");
    for (size_t i = 0; i < COUNT_OF(layout_table); i++)
        if (pdist_text_is(root, "command", layout_table[i].command))
            lay_out(&layout_table[i], root, format->write_document == pdist_write_terminal,
                    &document);
    out->failed = document.failed;
    if (!document.failed)
        format->write_document(&document, options, out);
    pdist_document_free(&document);
}

/* Names the formats that every result has. */
static pdist_status refuse_format(const char *format, struct failure *failure)
{
    struct buffer names = {0};
    for (size_t i = 0; i < COUNT_OF(format_table); i++)
        if (!format_table[i].needs && !format_table[i].needs_verdicts)
            pdist_append(&names, "%s%s", i > 0 ? ", " : "", format_table[i].name);
    pdist_status status =
        names.failed ? pdist_fail_memory(failure)
                     : pdist_fail(failure, PDIST_BAD_ARGUMENT,
                                  "there is no format '%s'; choose from %s", format, names.text);
    free(names.text);
    return status;
}

pdist_status pdist_report(const struct datum *root, const char *format,
                          const struct report_options *options, char **text,
                          struct failure *failure)
{
    *text = NULL;
    const struct format *row = format_table, *end = row + COUNT_OF(format_table);
    while (row < end && strcmp(row->name, format) != 0)
        row++;
    if (row == end)
        return refuse_format(format, failure);

    if (row->needs && !pdist_find(root, row->needs))
        return pdist_fail(failure, PDIST_BAD_ARGUMENT, "the format %s needs a result with '%s'",
                          format, row->needs);

    if (row->needs_verdicts && !pdist_has_verdicts(root))
        return pdist_fail(failure, PDIST_BAD_ARGUMENT,
                          "the format %s needs the result of compare, check, run or trend", format);

    struct buffer out = {0};
    if (row->write_tree)
        row->write_tree(root, &out);
    else
        write_for_people(root, row, options, &out);
    pdist_append_bytes(&out, "", 0); /* even an empty report is a string */
    if (out.failed) {
        free(out.text);
        return pdist_fail_memory(failure);
    }
    *text = out.text;
    return PDIST_OK;
}
