#include "input/table/plan.h"

#include <stdlib.h>

#include "input/table/cell.h"
#include "input/table/heading.h"

enum { PROFILED_ROWS = 1000, LISTED_COLUMNS = 20 };

/* Seconds since 1970 have been above this since 2001. */
#define EPOCH_FLOOR 1e9

/* What the first rows show of a column. */
struct column {
    struct span heading;
    size_t numbers, texts;
    size_t points, commas, sure_commas; /* decimal marks; a sure one cannot part thousands */
    size_t clock_readings;              /* numbers above EPOCH_FLOOR, none below the one before */
    double last;
    const struct unit *first_unit;
};

struct planner {
    const struct layout *layout;
    const struct builder *builder;
    struct column *columns;
    struct plan *plan;
};

static void profile_cell(struct column *column, struct cell cell)
{
    column->texts += cell.kind == CELL_TEXT;
    column->numbers += cell.kind == CELL_NUMBER || cell.kind == CELL_GROUPED;
    if (cell.kind != CELL_NUMBER)
        return;
    if (column->numbers == 1)
        column->first_unit = cell.unit;
    column->points += cell.mark == '.';
    column->commas += cell.mark == ',';
    column->sure_commas += cell.mark == ',' && !cell.may_be_grouped;
    column->clock_readings += cell.value >= greater(column->last, EPOCH_FLOOR);
    column->last = cell.value;
}

static void profile(const struct layout *layout, struct row *row, struct column *columns)
{
    if (layout->header)
        pdist_split_row(&layout->dialect, layout->header, layout->end, row);
    for (size_t i = 0; i < layout->width; i++)
        columns[i].heading = layout->header ? cell_content(row->cells[i]) : span_of("");
    const char *at = layout->body;
    for (size_t rows = 0;
         rows < PROFILED_ROWS && pdist_next_filled_row(&layout->dialect, &at, layout->end, row);
         rows++)
        for (size_t i = 0; i < min_size(row->count, layout->width); i++)
            profile_cell(&columns[i], pdist_read_cell(cell_content(row->cells[i])));
}

/* ---- Choosing columns ---- */

typedef bool column_test(const struct column *column);

static bool is_any(const struct column *column)
{
    (void)column;
    return true;
}

static bool is_numeric(const struct column *column)
{
    return column->numbers > 0 && column->numbers >= column->texts;
}

static bool is_measure(const struct column *column)
{
    return is_numeric(column) && !pdist_heading_is_index(column->heading);
}

static bool is_named_timing(const struct column *column)
{
    return pdist_heading_is_timing(column->heading);
}

/* A column called "time" may hold the time of day, as text or as seconds since 1970. */
static bool is_timing(const struct column *column)
{
    bool is_clock = column->numbers > 0 && column->clock_readings == column->numbers &&
                    pdist_heading_unit(column->heading).length == 0;
    if (column->first_unit)
        return column->first_unit->dimension == DIMENSION_TIME;
    return is_named_timing(column) && !is_clock && (column->numbers > 0 || column->texts == 0);
}

static bool is_measure_but_no_clock(const struct column *column)
{
    return is_measure(column) && !is_named_timing(column);
}

static pdist_status fail_listing(const struct planner *planner, const char *problem,
                                 column_test *listed, const char *remedy)
{
    struct buffer list = {0};
    size_t count = 0;
    for (size_t i = 0; i < planner->layout->width; i++) {
        const struct column *column = &planner->columns[i];
        if (!listed(column) || ++count > LISTED_COLUMNS)
            continue;
        pdist_append(&list, "%s%zu", count > 1 ? ", " : "", i + 1);
        if (column->heading.length > 0)
            pdist_append(&list, " '%.*s'", SHOWN(column->heading));
    }
    if (count > LISTED_COLUMNS)
        pdist_append(&list, " and %zu more", count - LISTED_COLUMNS);
    struct failure *failure = planner->builder->failure;
    pdist_status status = list.failed
                              ? pdist_fail_memory(failure)
                              : pdist_fail(failure, PDIST_BAD_INPUT, "%s: %s; %s among columns %s",
                                           planner->builder->label, problem, remedy, list.text);
    free(list.text);
    return status;
}

/* How many columns have the heading `name`; *found is the last of them. */
static size_t count_headings(const struct planner *planner, struct span name,
                             int compare(const char *, const char *, size_t), size_t *found)
{
    size_t count = 0;
    for (size_t i = 0; i < planner->layout->width; i++) {
        struct span heading = planner->columns[i].heading;
        if (heading.length == name.length && compare(heading.text, name.text, name.length) == 0) {
            *found = i;
            count++;
        }
    }
    return count;
}

/* Finds the column that `option` names, if it was given. */
static pdist_status find_column(const struct planner *planner, const char *option, const char *name,
                                size_t *found)
{
    *found = NO_COLUMN;
    if (!name)
        return PDIST_OK;
    struct span wanted = trimmed(span_of(name));
    size_t count = count_headings(planner, wanted, strncmp, found);
    if (count == 0)
        count = count_headings(planner, wanted, strncasecmp, found);
    if (count == 0 && name[strspn(name, "0123456789")] == '\0') {
        *found = strtoul(name, NULL, 10) - 1;
        count = *found < planner->layout->width;
    }
    if (count == 1)
        return PDIST_OK;
    struct failure problem;
    pdist_fail(&problem, PDIST_BAD_INPUT, "%s '%.*s' names %s", option, SHOWN(wanted),
               count ? "several columns" : "no column");
    return fail_listing(planner, problem.message, is_any, count ? "give a number" : "choose");
}

/* The first test that any free column passes decides. */
static pdist_status choose_value(const struct planner *planner)
{
    static column_test *const tests[] = {
        is_timing, is_measure_but_no_clock, is_measure, is_named_timing, is_numeric, is_any};
    struct plan *plan = planner->plan;
    for (size_t t = 0; t < COUNT_OF(tests); t++) {
        size_t count = 0;
        for (size_t i = 0; i < plan->width; i++) {
            if (i != plan->by && i != plan->run && tests[t](&planner->columns[i])) {
                plan->value = i;
                count++;
            }
        }
        if (count == 1)
            return PDIST_OK;
        if (count > 1 && tests[t] != is_any)
            return fail_listing(planner, "several columns could hold the samples",
                                tests[t] == is_named_timing ? is_named_timing : is_numeric,
                                "choose one with --column");
    }
    return fail_listing(planner, "no column of numbers was found", is_any,
                        "choose one with --column");
}

static void choose_by(const struct planner *planner)
{
    struct plan *plan = planner->plan;
    int best = 0;
    for (size_t i = 0; i < plan->width; i++) {
        const struct column *column = &planner->columns[i];
        int rank = pdist_heading_name_rank(column->heading);
        if (rank > best && i != plan->value && i != plan->run && column->texts > 0) {
            best = rank;
            plan->by = i;
        }
    }
}

static pdist_status choose_columns(const struct planner *planner,
                                   const struct table_request *request)
{
    struct plan *plan = planner->plan;
    pdist_status status = find_column(planner, "--column", request->column, &plan->value);
    if (status == PDIST_OK)
        status = find_column(planner, "--by", request->by, &plan->by);
    if (status == PDIST_OK)
        status = find_column(planner, "--run", request->run, &plan->run);
    if (status == PDIST_OK && !request->column)
        status = choose_value(planner);
    if (status != PDIST_OK)
        return status;
    if (!request->by)
        choose_by(planner);
    plan->label = plan->value != 0 ? 0 : plan->width > 1 ? 1 : NO_COLUMN;
    plan->label_is_numeric = plan->label != NO_COLUMN && is_numeric(&planner->columns[plan->label]);
    return PDIST_OK;
}

/* ---- Reading the values ---- */

/* "1,234" has a decimal comma if another cell's comma can be nothing else. So it has if semicolons
 * part the columns, unless some numbers lack the comma, as those below a thousand would. */
static char choose_mark(const struct column *column, const struct dialect *dialect)
{
    if (column->commas == 0 || column->points >= column->commas)
        return column->points > 0 ? '.' : 0;
    if (column->sure_commas > 0 || (dialect->separator == ';' && column->commas == column->numbers))
        return ',';
    return 0;
}

static void choose_unit(const struct column *column, const char *requested, struct plan *plan)
{
    struct span name = pdist_heading_unit(column->heading);
    if (name.length == 0 && requested)
        name = span_of(requested);
    plan->unit = plan->plain_unit = pdist_unit_find(name.text, name.length);
    if (column->first_unit) {
        plan->unit = column->first_unit;
        name = span_of(plan->unit->name);
    }
    if (name.length > 0)
        pdist_append_bytes(&plan->unit_name, name.text, name.length);
}

static pdist_status describe_values(const struct planner *planner, const char *unit)
{
    struct plan *plan = planner->plan;
    const struct column *column = &planner->columns[plan->value];
    plan->mark = choose_mark(column, &plan->dialect);
    choose_unit(column, unit, plan);
    pdist_append_content(&plan->metric,
                         column->heading.length ? column->heading : span_of("value"));
    if (plan->metric.failed || plan->unit_name.failed)
        return pdist_fail_memory(planner->builder->failure);
    if (!pdist_is_utf8(plan->metric.text))
        return pdist_fail(planner->builder->failure, PDIST_BAD_INPUT,
                          "%s: the header '%.*s' is in another encoding; save the file as UTF-8",
                          planner->builder->label, SHOWN(column->heading));
    return PDIST_OK;
}

pdist_status pdist_make_plan(const struct layout *layout, const struct table_request *request,
                             struct row *row, const struct builder *builder, struct plan *plan)
{
    if (layout->width > MAX_COLUMNS)
        return pdist_fail(builder->failure, PDIST_OVER_LIMIT,
                          "%s: there are more than %d columns; put one sample on each line",
                          builder->label, MAX_COLUMNS);
    struct planner planner = {layout, builder, calloc(layout->width, sizeof(struct column)), plan};
    if (!planner.columns)
        return pdist_fail_memory(builder->failure);
    profile(layout, row, planner.columns);
    plan->dialect = layout->dialect;
    plan->width = layout->width;
    pdist_status status = choose_columns(&planner, request);
    if (status == PDIST_OK)
        status = describe_values(&planner, request->unit);
    free(planner.columns);
    return status;
}

void pdist_plan_free(struct plan *plan)
{
    free(plan->metric.text);
    free(plan->unit_name.text);
}
