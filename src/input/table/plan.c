#include "input/table/plan.h"

#include <stdlib.h>

#include "input/table/cell.h"
#include "input/table/columns.h"
#include "input/table/heading.h"

/* "1,234" has a decimal comma if another cell's comma can be nothing else. So it has if semicolons
 * part the columns, unless some numbers lack the comma, as those below a thousand would. Between
 * semicolons, "1.234" beside "987" is as doubtful. */
static char choose_mark(const struct column *column, const struct dialect *dialect)
{
    if (dialect->separator == ';' && column->sure_points == 0 && column->points > 0 &&
        column->points < column->numbers)
        return ',';
    if (column->commas == 0 || column->points >= column->commas)
        return column->points > 0 ? '.' : 0;
    if (column->sure_commas > 0 || (dialect->separator == ';' && column->commas == column->numbers))
        return ',';
    return 0;
}

static void choose_unit(const struct column *columns, const char *requested, struct plan *plan)
{
    const struct column *column = &columns[plan->value];
    struct span name =
        plan->units == NO_COLUMN ? pdist_heading_unit(column->heading) : columns[plan->units].first;
    if (name.length == 0 && requested)
        name = span_of(requested);
    plan->unit = plan->plain_unit = pdist_unit_find(name.text, name.length);
    const struct unit *first_unit = pdist_read_cell(column->first).unit;
    if (first_unit) {
        plan->unit = first_unit;
        name = span_of(plan->unit->name);
    }
    if (name.length > 0)
        pdist_append_bytes(&plan->unit_name, name.text, name.length);
}

static pdist_status describe_values(const struct column *columns, const char *unit,
                                    const struct builder *builder, struct plan *plan)
{
    const struct column *column = &columns[plan->value];
    plan->mark = choose_mark(column, &plan->dialect);
    choose_unit(columns, unit, plan);
    pdist_append_content(&plan->metric,
                         column->heading.length ? column->heading : span_of("value"));
    if (plan->metric.failed || plan->unit_name.failed)
        return pdist_fail_memory(builder->failure);
    if (!pdist_is_utf8(plan->metric.text) ||
        (plan->unit_name.text && !pdist_is_utf8(plan->unit_name.text)))
        return pdist_fail(
            builder->failure, PDIST_BAD_INPUT,
            "%s: the header or unit of '%.*s' is in another encoding; save the file as UTF-8",
            builder->label, SHOWN(column->heading));
    return PDIST_OK;
}

pdist_status pdist_make_plan(const struct layout *layout, const struct table_request *request,
                             struct row *row, const struct builder *builder, struct plan *plan)
{
    if (layout->width > MAX_COLUMNS)
        return pdist_fail(builder->failure, PDIST_OVER_LIMIT,
                          "%s: there are more than %d columns; put one sample on each line",
                          builder->label, MAX_COLUMNS);
    struct column *columns = calloc(layout->width, sizeof *columns);
    if (!columns)
        return pdist_fail_memory(builder->failure);
    pdist_profile_columns(layout, row, columns);
    plan->dialect = layout->dialect;
    plan->width = layout->width;
    pdist_status status = pdist_choose_columns(columns, request, builder, plan);
    if (status == PDIST_OK)
        status = describe_values(columns, request->unit, builder, plan);
    free(columns);
    return status;
}

void pdist_plan_free(struct plan *plan)
{
    free(plan->metric.text);
    free(plan->unit_name.text);
}
