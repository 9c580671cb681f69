#include "input/table/batch.h"

#include <math.h>
#include <stdlib.h>

#include "base/phrase.h"
#include "input/chunks.h"
#include "input/number.h"
#include "input/table/cell.h"
#include "input/table/value.h"

/* A value takes at least a digit and a newline. Only the part in use is ever touched. */
enum { MAX_VALUES = CHUNK_BYTES / 2 + 1 };

static bool find_group(struct batch *batch, struct span key, size_t *group)
{
    size_t known = batch->keys.count;
    if (!pdist_dictionary_add(&batch->keys, key, group))
        return false;
    if (*group < known)
        return true;
    if (known == batch->group_capacity) {
        struct group *groups = reallocarray(batch->groups, 2 * known + 1, sizeof *groups);
        if (!groups)
            return false;
        batch->groups = groups;
        batch->group_capacity = 2 * known + 1;
    }
    batch->groups[known] = (struct group){0};
    return true;
}

static bool is_utf8_name(struct span name, const struct batch *batch, size_t group)
{
    const char *copy = pdist_dictionary_key(&batch->keys, group).text;
    return strlen(copy) == name.length && pdist_is_utf8(copy);
}

static pdist_status find_row_group(const struct plan *plan, struct batch *batch, size_t *group)
{
    const struct span *cells = batch->row.cells;
    struct span name = plan->by == NO_COLUMN ? span_of("") : cell_content(cells[plan->by]);
    struct span key = name;
    if (plan->run != NO_COLUMN) {
        struct span run = cell_content(cells[plan->run]);
        batch->key.length = 0;
        pdist_append_bytes(&batch->key, name.text, name.length);
        pdist_append_bytes(&batch->key, "", 1);
        pdist_append_bytes(&batch->key, run.text, run.length);
        key = (struct span){batch->key.text, batch->key.length};
    }
    size_t known = batch->keys.count;
    if (batch->key.failed || !find_group(batch, key, group))
        return pdist_fail_memory(&batch->failure);
    if (*group == known && !is_utf8_name(name, batch, *group))
        return pdist_refuse_cell(&batch->failure, name,
                                 "is in another encoding; save the file as UTF-8");
    return PDIST_OK;
}

static void sight(struct batch *batch, enum suspect suspect, double value)
{
    struct sighting *sighting = &batch->sightings[suspect];
    if (sighting->count++ == 0)
        *sighting = (struct sighting){1, batch->lines, value};
}

/* Among numbers, any such word marks a totals row. Among names, "sum" may well be a benchmark's,
 * and so may "total" if it has several rows, which only the whole table shows. */
static pdist_status check_label(const struct plan *plan, double value, struct batch *batch)
{
    struct span label = cell_content(batch->row.cells[plan->label]);
    if (label.length == 0)
        sight(batch, SUSPECT_UNLABELLED, value);
    if (label.length < 3 || is_digit(label.text[0]))
        return PDIST_OK;
    label.length -= label.text[label.length - 1] == ':';
    char initial = (char)(label.text[0] | ('a' - 'A'));
    bool is_total =
        (initial == 't' || initial == 'g') && is_one_of(label, "total|totals|grand total|");
    if (plan->label_is_numeric &&
        (is_total || is_one_of(label, "sum|subtotal|all|overall|mean|average|avg|median|min|max|")))
        return pdist_refuse_cell(&batch->failure, label,
                                 "marks a totals row, which is no sample; remove the row");
    if (is_total)
        sight(batch, SUSPECT_TOTAL, value);
    return PDIST_OK;
}

/* Empty cells past the last column do no harm. */
static pdist_status check_width(const struct plan *plan, struct batch *batch)
{
    const struct row *row = &batch->row;
    size_t count = row->count;
    while (count > plan->width && count <= row->capacity &&
           cell_content(row->cells[count - 1]).length == 0)
        count--;
    if (count == plan->width)
        return PDIST_OK;
    bool commas = count > plan->width && plan->dialect.separator == ',';
    return pdist_fail(
        &batch->failure, PDIST_BAD_INPUT, "the row has %zu field%s where the table has %zu; %s",
        count, pdist_plural(count), plan->width,
        commas ? "look for a decimal comma, a thousands separator or an unquoted comma"
               : "correct or remove the row");
}

static pdist_status take_row(const struct plan *plan, struct batch *batch)
{
    const struct row *row = &batch->row;
    /* Where there is one column, "" is a missing value and not an empty row. */
    if (row->count <= row->capacity && pdist_is_empty_row(row) &&
        (plan->width > 1 || trimmed(row->cells[0]).length == 0))
        return PDIST_OK;
    double value = NAN;
    size_t group = 0;
    pdist_status status = row->count == plan->width ? PDIST_OK : check_width(plan, batch);

    if (status == PDIST_OK)
        status = pdist_read_value(plan, row->cells, &value, &batch->failure);
    if (status == PDIST_OK && plan->label != NO_COLUMN)
        status = check_label(plan, value, batch);
    if (status == PDIST_OK && (plan->by != NO_COLUMN || plan->run != NO_COLUMN))
        status = find_row_group(plan, batch, &group);
    if (status != PDIST_OK)
        return status;
    if (isnan(value)) {
        batch->groups[group].missing++;
    } else {
        batch->groups[group].count++;
        batch->owners[batch->count] = (uint32_t)group;
        batch->values[batch->count++] = value;
    }
    return PDIST_OK;
}

/* A name may start with '#', so a comment that could be a row is worth a note. */
static void look_at_comment(const struct plan *plan, const char *at, const char *next,
                            struct batch *batch)
{
    struct row *row = &batch->row;
    if (plan->value == 0 || plan->label_is_numeric)
        return;
    pdist_split_row(&plan->dialect, at, next, row);
    if (row->next && row->count == plan->width &&
        pdist_read_cell(cell_content(row->cells[plan->value])).kind == CELL_NUMBER)
        sight(batch, SUSPECT_COMMENT, NAN);
}

/* Takes the row or comment at *at, and moves past it. */
static pdist_status take_line(const struct plan *plan, const char **at, const char *end,
                              struct batch *batch)
{
    const char *start = *at, *next;
    bool is_comment = !is_digit(*start) && pdist_is_comment(start);
    if (is_comment) {
        next = pdist_next_line(&plan->dialect, start, end);
        look_at_comment(plan, start, next, batch);
    } else {
        pdist_split_row(&plan->dialect, start, end, &batch->row);
        next = batch->row.next;
    }
    if (!next)
        return pdist_fail(&batch->failure, PDIST_BAD_INPUT,
                          "a quote opens in this row and is not closed; close or remove it");
    if (next - start > MAX_ROW_BYTES)
        return pdist_fail(&batch->failure, PDIST_OVER_LIMIT,
                          "the row is longer than %d KiB; put one sample on each line",
                          MAX_ROW_BYTES >> 10);
    *at = next;
    pdist_status status = is_comment ? PDIST_OK : take_row(plan, batch);
    if (status == PDIST_OK)
        batch->lines += is_comment ? 1 : batch->row.lines;
    return status;
}

/* Takes lines that are just a number, without splitting them. Returns the first other one. */
static const char *take_numbers(char newline, const char *at, const char *end, struct batch *batch)
{
    double *first = batch->values + batch->count, *value = first;
    while (at < end) {
        const char *stop = pdist_scan_number(at, value);
        if (!stop || stop - at >= MAX_ROW_BYTES - 1 || !(fabs(*value) <= MAX_MAGNITUDE))
            break;
        if (*stop != newline && (*stop++ != '\r' || *stop != newline))
            break;
        at = stop + 1;
        value++;
    }
    size_t taken = (size_t)(value - first);
    batch->count += taken;
    batch->lines += taken;
    batch->groups[0].count += taken;
    return at;
}

/* A counting sort, so that the serial commit copies whole groups. */
static void gather_groups(struct batch *batch)
{
    batch->grouped = batch->values;
    if (batch->keys.count <= 1)
        return;
    size_t end = 0;
    for (size_t i = 0; i < batch->keys.count; i++)
        batch->groups[i].start = end += batch->groups[i].count;
    for (size_t i = batch->count; i-- > 0;)
        batch->sorted[--batch->groups[batch->owners[i]].start] = batch->values[i];
    batch->grouped = batch->sorted;
}

static bool reset(struct batch *batch)
{
    if (!batch->values) {
        batch->values = malloc(MAX_VALUES * sizeof *batch->values);
        batch->sorted = malloc(MAX_VALUES * sizeof *batch->sorted);
        batch->owners = malloc(MAX_VALUES * sizeof *batch->owners);
        batch->row.cells = malloc(MAX_COLUMNS * sizeof *batch->row.cells);
        batch->row.capacity = MAX_COLUMNS;
    }
    pdist_dictionary_clear(&batch->keys);
    batch->count = batch->lines = 0;
    memset(batch->sightings, 0, sizeof batch->sightings);
    return batch->values && batch->sorted && batch->owners && batch->row.cells;
}

void pdist_parse_batch(const struct plan *plan, struct span text, struct batch *batch)
{
    bool one_group = plan->by == NO_COLUMN && plan->run == NO_COLUMN;
    bool only_numbers = one_group && plan->width == 1 && takes_plain_numbers(plan);
    size_t group;
    batch->status = PDIST_OK;
    if (!reset(batch) || (one_group && !find_group(batch, span_of(""), &group)))
        batch->status = pdist_fail_memory(&batch->failure);
    for (const char *at = text.text, *end = span_end(text);
         batch->status == PDIST_OK && at < end;) {
        if (only_numbers)
            at = take_numbers(plan->dialect.newline, at, end, batch);
        if (at < end)
            batch->status = take_line(plan, &at, end, batch);
    }
    if (batch->status == PDIST_OK)
        gather_groups(batch);
}

void pdist_batch_free(struct batch *batch)
{
    pdist_dictionary_free(&batch->keys);
    free(batch->groups);
    free(batch->values);
    free(batch->sorted);
    free(batch->owners);
    free(batch->row.cells);
    free(batch->key.text);
}
