/* Any log: the samples are what group 1 of --extract matches. */
#include <stdlib.h>

#include "input/formats/logs.h"
#include "input/lines.h"
#include "input/table/cell.h"

struct extraction {
    struct builder *builder;
    regex_t pattern;
    const struct unit *unit; /* of the first sample; later ones are converted to it */
    bool started;
    size_t series;
};

static pdist_status add_match(struct extraction *self, struct span text, uint64_t line)
{
    struct builder *builder = self->builder;
    struct cell cell = pdist_read_cell(trimmed(text));
    if (cell.kind == CELL_GROUPED ||
        (cell.kind == CELL_NUMBER && cell.mark == ',' && cell.may_be_grouped))
        return pdist_builder_bad_row(
            builder, line, "'%.*s' may have thousands separators; log plain numbers", SHOWN(text));
    if (cell.kind == CELL_TEXT ||
        (cell.kind == CELL_NUMBER && !(fabs(cell.value) <= MAX_MAGNITUDE)))
        return pdist_builder_bad_row(
            builder, line,
            "--extract matched '%.*s', which is not a number; put only the number, or "
            "it and its unit, in the first (...)",
            SHOWN(text));
    if (cell.kind == CELL_MISSING) {
        cell = (struct cell){.value = NAN, .unit = self->unit};
    } else if (!self->started) {
        self->unit = cell.unit;
        self->started = true;
    }
    if (cell.unit && self->unit && cell.unit != self->unit &&
        cell.unit->dimension == self->unit->dimension)
        cell.value = cell.value * cell.unit->size / self->unit->size;
    else if (cell.unit != self->unit)
        return pdist_builder_bad_row(
            builder, line, "'%.*s' is not in the first sample's kind of unit; narrow --extract",
            SHOWN(text));

    struct series_facts facts = {
        .name = "value", .metric = "value", .unit = self->unit ? self->unit->name : NULL};
    pdist_status status = pdist_builder_series(builder, &facts, &self->series);

    return status == PDIST_OK
               ? pdist_builder_add(builder, self->series, &(struct record){.value = cell.value})
               : status;
}

static pdist_status visit(void *shared, struct line *line)
{
    struct extraction *self = shared;
    regmatch_t groups[2] = {{0, (regoff_t)line->length}};
    int outcome = regexec(&self->pattern, line->text, 2, groups, REG_STARTEND);
    if (outcome == REG_ESPACE)
        return pdist_fail_memory(self->builder->failure);
    regmatch_t match = groups[self->pattern.re_nsub > 0];
    if (outcome != 0 || match.rm_so < 0)
        return PDIST_OK;
    return add_match(self, span_between(line->text + match.rm_so, line->text + match.rm_eo),
                     line->number);
}

static pdist_status read_log(const struct format *format, struct source *source,
                             struct builder *builder)
{
    (void)format;
    struct extraction self = {.builder = builder};
    const char *pattern = builder->options->extract;
    pdist_status status =
        pdist_compile_pattern(&self.pattern, "extract", pattern, 0, builder->failure);
    if (status != PDIST_OK)
        return status;
    status = pdist_read_lines(source, builder, visit, &self);
    regfree(&self.pattern);
    if (status == PDIST_OK && pdist_builder_saw_nothing(builder))
        return pdist_builder_refuse_empty(
            builder, "no line matches --extract '%s'; try it with grep -E", pattern);
    return status;
}

const struct format pdist_extract_format = {.name = "a log", .read = read_log};
