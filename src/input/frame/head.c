/* The planner judges columns by how their first rows are written. So those rows are written out
 * for it, and the rules for choosing columns stay in one place. No sample is taken from that text.
 */
#include "input/frame/head.h"

#include <stdlib.h>

#include "input/format_table.h"
#include "input/table/columns.h"

static const struct unit *known_unit(const pdist_column *column)
{
    return column->unit ? pdist_unit_find(column->unit, strlen(column->unit)) : NULL;
}

/* The text is padded. Returns its length without that, and sets *body to that of the header. */
static size_t write_head(const struct frame *frame, struct buffer *text, size_t *body)
{
    for (size_t i = 0; i < frame->width; i++) {
        pdist_append_frame_text(text, frame->columns[i].name);
        pdist_append_bytes(text, i + 1 < frame->width ? "," : "\n", 1);
    }
    *body = text->length;
    size_t rows = min_size(frame->rows, PROFILED_ROWS);
    for (size_t row = 0; row < rows && text->length - *body < HEAD_BYTES; row++)
        for (size_t i = 0; i < frame->width; i++) {
            const pdist_column *column = &frame->columns[i];
            pdist_append_frame_cell(text, column, row);
            if (known_unit(column) && isfinite(number_in(column, row)))
                pdist_append(text, "%s", column->unit);
            pdist_append_bytes(text, i + 1 < frame->width ? "," : "\n", 1);
        }
    size_t length = text->length;
    pdist_append_padding(text);
    return length;
}

/* Sets *preset where the columns are a tool's, as those of JMeter's CSV are. */
static pdist_status find_tool(struct span head, struct builder *builder,
                              const struct preset **preset)
{
    const struct format *format = NULL;
    pdist_status status = pdist_choose_format(head, builder, &format);
    if (status != PDIST_OK || format == &pdist_table_format)
        return status;
    const struct preset *tool = format->read == pdist_read_table ? format->details : NULL;
    if (tool && pdist_recognise_preset(format, head)) {
        *preset = tool;
        return tool->value ? PDIST_OK : pdist_builder_refuse(builder, "%s", tool->refusal);
    }
    if (builder->options->from)
        return pdist_builder_refuse(builder, "these are not the columns of %s; leave out --from",
                                    format->name);
    return PDIST_OK;
}

/* A column's own unit outranks its name, and holds even where the first rows are missing. */
static bool impose_unit(const pdist_column *column, struct measure *measure)
{
    if (!column->unit)
        return true;
    measure->unit = measure->plain_unit = known_unit(column);
    measure->units = NO_COLUMN;
    measure->unit_name.length = 0;
    pdist_append(&measure->unit_name, "%s", column->unit);
    return !measure->unit_name.failed;
}

static pdist_status impose_units(const struct frame *frame, struct plan *plan,
                                 struct failure *failure)
{
    for (struct measure *m = plan->measures; m < plan->measures + plan->measure_count; m++)
        if (m->column < frame->width && !impose_unit(&frame->columns[m->column], m))
            return pdist_fail_memory(failure);
    const struct unit *tick =
        plan->time < frame->width ? known_unit(&frame->columns[plan->time]) : NULL;
    if (tick && tick->dimension == DIMENSION_TIME)
        plan->ticks_a_second = pdist_unit_find("s", 1)->size / tick->size;
    return PDIST_OK;
}

pdist_status pdist_open_frame(const struct frame *frame, struct builder *builder,
                              struct table **table)
{
    if (builder->options->extract || builder->options->sanity)
        return pdist_fail(builder->failure, PDIST_BAD_ARGUMENT,
                          "%s: --%s searches the lines of a file; leave it out, or give the file",
                          builder->label, builder->options->extract ? "extract" : "sanity");
    struct buffer text = {0};
    size_t body, length = write_head(frame, &text, &body);
    const struct preset *preset = NULL;
    pdist_status status = text.failed
                              ? pdist_fail_memory(builder->failure)
                              : find_tool((struct span){text.text, length}, builder, &preset);
    if (status == PDIST_OK) {
        struct layout layout = {.dialect = {.newline = '\n', .separator = ','},
                                .width = frame->width,
                                .header = text.text,
                                .body = text.text + body,
                                .end = text.text + length};
        status = pdist_open_table(&layout, preset, builder, table);
    }
    free(text.text);
    return status == PDIST_OK ? impose_units(frame, pdist_table_plan(*table), builder->failure)
                              : status;
}
