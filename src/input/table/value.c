#include "input/table/value.h"

#include <math.h>

#include "base/number.h"
#include "input/table/cell.h"

pdist_status pdist_refuse_cell(struct failure *failure, struct span content, const char *why)
{
    return pdist_fail(failure, PDIST_BAD_INPUT, "'%.*s' %s", SHOWN(content), why);
}

static bool is_exactly(struct span content, const struct buffer *text)
{
    return text->text && content.length == text->length &&
           memcmp(content.text, text->text, content.length) == 0;
}

static const char *explain_text(const struct measure *measure, struct span content)
{
    if (is_exactly(content, &measure->metric))
        return REPEATS_HEADER;
    if (pdist_unit_find(content.text, content.length))
        return "is a unit and no sample; remove the row, and name the unit in the header or with "
               "--unit";
    return "is not a number; correct or remove the row";
}

static const char *check_mark(const struct measure *measure, struct cell cell)
{
    bool fits = !cell.mark || cell.mark == (measure->mark ? measure->mark : '.');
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
static const char *convert(const struct measure *measure, struct cell cell, double *value)
{
    const struct unit *from = cell.unit ? cell.unit : measure->plain_unit, *to = measure->unit;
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

/* `unit` is the row's own, if it differs from the measure's; else empty. */
static pdist_status read_any_value(const struct measure *measure, struct span content,
                                   struct span unit, double *value, struct failure *failure)
{
    struct cell cell = pdist_read_cell(content);
    *value = NAN;
    if (cell.kind == CELL_MISSING && measure->is_edge)
        return pdist_refuse_cell(failure, content,
                                 "is no upper edge; give a number, or +Inf for the last bucket");
    if (cell.kind == CELL_MISSING)
        return PDIST_OK;
    if (measure->is_counted && is_one_of(content, "inf|+inf|infinity|+infinity|")) {
        *value = INFINITY;
        return measure->is_edge
                   ? PDIST_OK
                   : pdist_refuse_cell(failure, content,
                                       "can only be the edge of a bucket; add --buckets cumulative "
                                       "if the counts are running totals, or else --buckets upper");
    }
    if (cell.kind == CELL_TEXT)
        return pdist_refuse_cell(failure, content, explain_text(measure, content));
    if (unit.length > 0 && !cell.unit) {
        cell.unit = pdist_unit_find(unit.text, unit.length);
        if (!cell.unit || !measure->unit)
            return pdist_refuse_cell(
                failure, unit,
                "cannot be converted to the first row's unit; keep one quantity in a column");
    }
    const char *why = check_mark(measure, cell);
    if (!why && !isinf(cell.value))
        why = convert(measure, cell, value);
    if (!why && !(fabs(*value) <= MAX_MAGNITUDE))
        why = "is infinite or beyond 1e150; correct or remove the row";
    return why ? pdist_refuse_cell(failure, content, why) : PDIST_OK;
}

pdist_status pdist_read_value(const struct measure *measure, const struct span *cells,
                              double *value, struct failure *failure)
{
    struct span content = cell_content(cells[measure->column]), unit = span_of("");
    if (measure->units != NO_COLUMN &&
        !is_exactly(cell_content(cells[measure->units]), &measure->unit_name))
        unit = cell_content(cells[measure->units]);
    if (unit.length == 0 && takes_plain_numbers(measure) &&
        pdist_scan_number(content.text, value) == span_end(content) &&
        fabs(*value) <= MAX_MAGNITUDE)
        return PDIST_OK;
    return read_any_value(measure, content, unit, value, failure);
}
