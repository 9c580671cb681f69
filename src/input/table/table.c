#include "input/table/table.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/phrase.h"
#include "input/chunks.h"
#include "input/table/batch.h"

struct table {
    struct plan plan;

    /* These belong to the thread that is committing. */
    struct builder *builder;
    uint64_t line; /* the next chunk's first */
    struct sighting sightings[SUSPECTS];
    struct buffer name;
};

static size_t whole_rows(const void *self, struct span text)
{
    const struct table *table = self;
    return pdist_whole_rows(&table->plan.dialect, text);
}

static void parse(const void *self, struct span text, void *batch)
{
    const struct table *table = self;
    pdist_parse_batch(&table->plan, text, batch);
}

static void free_batch(void *batch)
{
    pdist_batch_free(batch);
}

static pdist_status find_series(struct table *table, struct span name, size_t *series)
{
    const struct plan *plan = &table->plan;
    table->name.length = 0;
    pdist_append_content(&table->name, name.length > 0 ? name : span_of("(blank)"));
    if (table->name.failed)
        return pdist_fail_memory(table->builder->failure);
    struct series_facts facts = {.name =
                                     plan->by == NO_COLUMN ? plan->metric.text : table->name.text,
                                 .metric = plan->metric.text,
                                 .unit = plan->unit_name.text};
    return pdist_builder_series(table->builder, &facts, series);
}

static pdist_status commit_group(struct table *table, const struct batch *batch, size_t number)
{
    const struct group *group = &batch->groups[number];
    if (group->count == 0 && group->missing == 0)
        return PDIST_OK;
    size_t series = 0;
    pdist_status status =
        find_series(table, span_of(pdist_dictionary_key(&batch->keys, number).text), &series);
    if (status != PDIST_OK)
        return status;
    pdist_builder_miss(table->builder, series, group->missing);
    batch->groups[number].series = series;
    if (table->plan.run != NO_COLUMN)
        return PDIST_OK;
    return pdist_builder_append(table->builder, series, 0, batch->grouped + group->start,
                                group->count);
}

/* The runs of a series may alternate, so these values go in the order of their rows. */
static pdist_status commit_runs(struct table *table, const struct batch *batch)
{
    pdist_status status = PDIST_OK;
    for (size_t i = 0, end; status == PDIST_OK && i < batch->count; i = end) {
        struct group *group = &batch->groups[batch->owners[i]];
        for (end = i + 1; end < batch->count && batch->owners[end] == batch->owners[i];)
            end++;
        if (!group->has_run) {
            struct span key = pdist_dictionary_key(&batch->keys, batch->owners[i]);
            struct span run = span_between(key.text + strlen(key.text), span_end(key));
            status = pdist_builder_run(table->builder, group->series, run, &group->run);
            group->has_run = true;
        }
        if (status == PDIST_OK)
            status = pdist_builder_append(table->builder, group->series, group->run,
                                          batch->values + i, end - i);
    }
    return status;
}

static void add_sighting(struct sighting *all, struct sighting more, uint64_t first_line)
{
    if (all->count == 0)
        *all = (struct sighting){0, first_line + more.line, more.value};
    all->count += more.count;
}

static pdist_status commit(void *self, void *parsed)
{
    struct table *table = self;
    const struct batch *batch = parsed;
    if (batch->status != PDIST_OK)
        return pdist_fail(table->builder->failure, batch->status, "%s:%" PRIu64 ": %s",
                          table->builder->label, table->line + batch->lines,
                          batch->failure.message);
    for (size_t i = 0; i < SUSPECTS; i++)
        add_sighting(&table->sightings[i], batch->sightings[i], table->line);
    table->line += batch->lines;
    pdist_status status = PDIST_OK;
    for (size_t i = 0; status == PDIST_OK && i < batch->keys.count; i++)
        status = commit_group(table, batch, i);
    return status == PDIST_OK && table->plan.run != NO_COLUMN ? commit_runs(table, batch) : status;
}

/* Whether `value`, which is one of the data's, is the sum of three or more others, but for
 * rounding. */
static bool is_sum_of_the_rest(const struct pdist_data *data, double value)
{
    double sum = -value;
    size_t count = 0;
    for (size_t i = 0; i < data->count; i++)
        for (size_t j = 0; j < data->series[i]->length; j++, count++)
            sum += data->series[i]->values[j];
    return count > 3 && fabs(sum - value) < 1e-3 * value;
}

static pdist_status judge_sightings(const struct table *table)
{
    struct builder *builder = table->builder;
    struct sighting total = table->sightings[SUSPECT_TOTAL];
    struct sighting unlabelled = table->sightings[SUSPECT_UNLABELLED];
    if (unlabelled.count == 1 && is_sum_of_the_rest(&builder->data, unlabelled.value))
        total = unlabelled;
    if (total.count == 1)
        return pdist_fail(builder->failure, PDIST_BAD_INPUT,
                          "%s:%" PRIu64 ": this looks like a totals row, which is no sample; "
                          "remove the row, or give it another label",
                          builder->label, total.line);
    struct sighting comment = table->sightings[SUSPECT_COMMENT];
    if (comment.count > 0 && builder->data.count > 0)
        pdist_note(&builder->data.series[0]->notes, NOTE_SKIPPED,
                   "Left out %s row%s starting with '#', from line %" PRIu64
                   " of %s. Quote the first cell of any that is not a comment.",
                   pdist_say_count(comment.count).text, pdist_plural(comment.count), comment.line,
                   builder->label);
    return PDIST_OK;
}

static pdist_status read_rows(struct source *source, struct table *table)
{
    struct chunk_reader reader = {
        table,     table->plan.dialect.newline, sizeof(struct batch), whole_rows, parse, commit,
        free_batch};
    pdist_status status =
        pdist_read_chunks(source, &reader, table->builder->options, table->builder->failure);
    return status == PDIST_OK ? judge_sightings(table) : status;
}

/* Copies the head's whole lines, padded. Returns their length. */
static size_t copy_lines(const struct source *source, char newline, char *copy)
{
    struct span head = pdist_source_head(source);
    memcpy(copy, head.text, head.length);
    if (pdist_source_is_short(source))
        copy[head.length++] = newline;
    memset(copy + head.length, 0, PADDING);
    const char *last = memrchr(copy, newline, head.length);
    return last ? (size_t)(last + 1 - copy) : 0;
}

/* Refuses a head in which no row of data ends. */
static pdist_status require_row(const struct layout *layout, bool is_whole_input, struct row *row,
                                const struct builder *builder)
{
    const char *at = layout->body;
    if (pdist_next_filled_row(&layout->dialect, &at, layout->end, row))
        return PDIST_OK;
    if (!is_whole_input)
        return pdist_fail(builder->failure, PDIST_OVER_LIMIT,
                          "%s: no row ends within the first %d KiB; put one sample on each line",
                          builder->label, HEAD_BYTES >> 10);
    if (at < layout->end)
        return pdist_fail(builder->failure, PDIST_BAD_INPUT,
                          "%s: a quote in the first row is not closed; close or remove it",
                          builder->label);
    return pdist_fail(builder->failure, PDIST_BAD_INPUT,
                      "%s: there are no data rows; give one number a line, or a table",
                      builder->label);
}

/* Makes the plan, and moves the source to the first row of data. */
static pdist_status read_head(struct source *source, struct table *table, char *copy,
                              struct row *row)
{
    struct span head = pdist_source_head(source);
    char newline = pdist_find_newline(head);
    struct span lines = {copy, copy_lines(source, newline, copy)};
    struct layout layout = pdist_find_layout(lines, newline, row);
    pdist_status status = require_row(&layout, pdist_source_is_short(source), row, table->builder);
    if (status != PDIST_OK)
        return status;
    for (const char *at = copy; at < layout.body; at++)
        table->line += *at == newline;
    pdist_source_skip(source, (size_t)(layout.body - copy));

    const struct options *options = table->builder->options;
    struct table_request request = {options->column, options->by, options->run, options->unit};
    return pdist_make_plan(&layout, &request, row, table->builder, &table->plan);
}

static pdist_status read_table(const struct format *format, struct source *source,
                               struct builder *builder)
{
    (void)format;
    struct table table = {.builder = builder, .line = 1};
    builder->selection.metric = NULL;
    char *copy = malloc(pdist_source_head(source).length + 1 + PADDING);
    struct row row = {.cells = malloc(MAX_COLUMNS * sizeof *row.cells), .capacity = MAX_COLUMNS};
    pdist_status status = copy && row.cells ? read_head(source, &table, copy, &row)
                                            : pdist_fail_memory(builder->failure);
    free(copy);
    free(row.cells);
    if (status == PDIST_OK)
        status = read_rows(source, &table);
    pdist_plan_free(&table.plan);
    free(table.name.text);
    return status;
}

static bool is_text(const struct format *format, struct span head)
{
    (void)format;
    return !memchr(head.text, '\0', head.length);
}

const struct format pdist_table_format = {
    .name = "table", .recognises = is_text, .read = read_table, .has_columns = true};
