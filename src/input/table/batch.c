#include "input/table/batch.h"

#include <math.h>
#include <stdlib.h>

#include "base/phrase.h"
#include "input/chunks.h"
#include "input/number.h"
#include "input/table/cell.h"

/* A value takes at least a digit and a newline. Only the part in use is ever touched. */
enum { MAX_VALUES = CHUNK_BYTES / 2 + 1 };

static pdist_status refuse_cell(struct batch *batch, struct span content, const char *why)
{
    return pdist_fail(&batch->failure, PDIST_BAD_INPUT, "'%.*s' %s", SHOWN(content), why);
}

/* Whether a number with a decimal point and no unit stands for itself. */
static bool takes_plain_numbers(const struct plan *plan)
{
    return plan->mark != ',' && plan->unit == plan->plain_unit;
}

static const char *check_mark(const struct plan *plan, struct cell cell)
{
    bool fits = !cell.mark || cell.mark == (plan->mark ? plan->mark : '.');
    if (cell.kind == CELL_GROUPED)
        return "has a thousands separator; save the numbers without one";
    if (fits)
        return NULL;
    if (cell.may_be_grouped)
        return "could have a thousands separator or a decimal mark; save the numbers with a "
               "decimal point and no separators";
    return "has another decimal mark than the first rows; use a decimal point throughout";
}

/* Dividing by the larger ratio keeps 900 us exactly 0.9 ms. */
static const char *convert(const struct plan *plan, struct cell cell, double *value)
{
    const struct unit *from = cell.unit ? cell.unit : plan->plain_unit, *to = plan->unit;
    *value = cell.value;
    if (from == to || (!from && cell.value == 0))
        return NULL;
    if (!from)
        return "has no unit, but the first cell has; add one, or give it with --unit";
    if (!to)
        return "has a unit, but the first cell has none; give that one's with --unit";
    if (from->dimension != to->dimension)
        return "cannot be converted to the column's unit; keep one quantity in a column";
    *value = from->size > to->size ? cell.value * (from->size / to->size)
                                   : cell.value / (to->size / from->size);
    return NULL;
}

/* Sets *value, to NaN if the cell is missing. */
static pdist_status read_value(const struct plan *plan, struct span content, struct batch *batch,
                               double *value)
{
    if (takes_plain_numbers(plan) && pdist_scan_number(content.text, value) == span_end(content) &&
        fabs(*value) <= MAX_MAGNITUDE)
        return PDIST_OK;

    struct cell cell = pdist_read_cell(content);
    *value = NAN;
    if (cell.kind == CELL_MISSING)
        return PDIST_OK;
    if (cell.kind == CELL_TEXT)
        return refuse_cell(batch, content,
                           content.length != plan->metric.length ||
                                   memcmp(content.text, plan->metric.text, content.length) != 0
                               ? "is not a number; correct or remove the row"
                               : "repeats the header; give joined files one by one, with --pool");
    const char *why = check_mark(plan, cell);
    if (!why && !isinf(cell.value))
        why = convert(plan, cell, value);
    if (!why && !(fabs(*value) <= MAX_MAGNITUDE))
        why = "is infinite or beyond 1e150; correct or remove the row";
    return why ? refuse_cell(batch, content, why) : PDIST_OK;
}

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
        return refuse_cell(batch, name, "is in another encoding; save the file as UTF-8");
    return PDIST_OK;
}

static void sight(struct sighting *sighting, size_t line)
{
    if (sighting->count++ == 0)
        sighting->line = line;
}

/* Among numbers, any such word marks a totals row. Among names, "sum" may well be a benchmark's,
 * and so may "total" if it has several rows, which only the whole table shows. */
static pdist_status check_label(const struct plan *plan, struct batch *batch)
{
    struct span label = cell_content(batch->row.cells[plan->label]);
    if (label.length < 3 || is_digit(label.text[0]))
        return PDIST_OK;
    label.length -= label.text[label.length - 1] == ':';
    char initial = (char)(label.text[0] | ('a' - 'A'));
    bool is_total =
        (initial == 't' || initial == 'g') && is_one_of(label, "total|totals|grand total|");
    if (plan->label_is_numeric &&
        (is_total || is_one_of(label, "sum|subtotal|all|overall|mean|average|avg|median|min|max|")))
        return refuse_cell(batch, label, "marks a totals row, which is no sample; remove the row");
    if (is_total)
        sight(&batch->totals, batch->lines);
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
    if (status == PDIST_OK && plan->label != NO_COLUMN)
        status = check_label(plan, batch);
    if (status == PDIST_OK)
        status = read_value(plan, cell_content(row->cells[plan->value]), batch, &value);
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
        sight(&batch->commented, batch->lines);
}

/* Takes the row or comment at *at, and moves past it. */
static pdist_status take_line(const struct plan *plan, const char **at, const char *end,
                              struct batch *batch)
{
    const char *start = *at;
    bool is_comment = !is_digit(*start) && pdist_is_comment(start);
    if (is_comment) {
        *at = pdist_next_line(&plan->dialect, start, end);
        look_at_comment(plan, start, *at, batch);
    } else {
        pdist_split_row(&plan->dialect, start, end, &batch->row);
        *at = batch->row.next;
    }
    if (!*at)
        return pdist_fail(&batch->failure, PDIST_BAD_INPUT,
                          "a quote opens in this row and is not closed; close or remove it");
    if (*at - start > MAX_ROW_BYTES)
        return pdist_fail(&batch->failure, PDIST_OVER_LIMIT,
                          "the row is longer than %d KiB; put one sample on each line",
                          MAX_ROW_BYTES >> 10);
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
    batch->totals = batch->commented = (struct sighting){0};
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
