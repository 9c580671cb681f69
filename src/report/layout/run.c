#include "report/layout/run.h"

#include <math.h>

#include "report/layout/check.h"
#include "report/layout/compare.h"
#include "report/layout/fit.h"
#include "report/layout/layout.h"
#include "report/layout/notes.h"
#include "report/layout/series.h"

/* How much of a failed command's output is shown: enough for an error with a short trace, on half a
 * terminal. */
enum { OUTPUT_LINES = 12 };

static void add_failure(struct document *document, const struct datum *failure)
{
    size_t count = pdist_get_length(failure, "output");
    pdist_add_block(document, BLOCK_HEADING);
    pdist_add_span(document, BAD, "Invalid: ");
    if (pdist_get(failure, "name"))
        pdist_add_span(document, STRONG, "%s: ", pdist_text_or_empty(failure, "name"));
    pdist_add_span(document, PLAIN, "%s", "");
    pdist_extend_by_finding(document, failure, ALL_PARTS);
    pdist_extend_span(document, ".%s", count > 0 ? " Its output ends:" : "");
    for (size_t i = document->details || count < OUTPUT_LINES ? 0 : count - OUTPUT_LINES; i < count;
         i++) {
        pdist_add_block(document, BLOCK_LINE);
        pdist_add_span(document, DIM, "  | %s",
                       pdist_text_or_empty(pdist_get_item(failure, "output", i), ""));
    }
}

static const struct cost {
    const char *path, *title, *unit; /* the unit is NULL for the series' own */
} costs[] = {
    {"quantiles/p50", "median", NULL},
    {"min", "min", NULL},
    {"quantiles/p95", "p95", NULL},
    {"measurement/user", "user", "s"},
    {"measurement/system", "system", "s"},
    {"measurement/peak_memory", "peak", "B"},
    {"measurement/overhead", "subtracted", "s"},
};

/* Only the series of times have a measurement. */
static size_t count_subjects(const struct datum *list)
{
    size_t count = 0;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++)
        count += pdist_get(pdist_get_item(list, "", i), "measurement") != NULL;
    return count;
}

static void add_cost(struct document *document, const struct datum *series, const struct cost *cost,
                     struct notation column)
{
    double value = pdist_get_number(series, cost->path);
    const char *unit = cost->unit ? cost->unit : pdist_text_or_empty(series, "unit");
    pdist_add_span(document, PLAIN, "%s",
                   pdist_say_in_column(value, *unit ? unit : NULL, column).text);
}

static void add_costs(struct document *document, const struct datum *list)
{
    struct notation columns[COUNT_OF(costs)];
    bool shown[COUNT_OF(costs)] = {false},
         has_metrics = count_subjects(list) < pdist_get_length(list, "");
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NAME, "name");
    if (has_metrics)
        pdist_add_column(document, COLUMN_NAME, "metric");
    for (size_t k = 0; k < COUNT_OF(costs); k++) {
        for (size_t i = 0; i < pdist_get_length(list, ""); i++)
            shown[k] |= pdist_get(pdist_get_item(list, "", i), costs[k].path) != NULL;
        columns[k] = costs[k].unit ? pdist_notation_of_column(list, costs[k].path, costs[k].unit)
                                   : pdist_notation_of_series_column(list, costs[k].path);
        if (shown[k])
            pdist_add_column(document, COLUMN_NUMBER, costs[k].title);
    }
    pdist_add_column(document, COLUMN_NAME, "");
    for (size_t i = 0; i < pdist_get_length(list, ""); i++) {
        const struct datum *series = pdist_get_item(list, "", i);
        pdist_add_series_name(document, PLAIN, series);
        pdist_set_subject(document, series);
        if (has_metrics)
            pdist_add_span(document, PLAIN, "%s", pdist_text_or_empty(series, "metric"));
        for (size_t k = 0; k < COUNT_OF(costs); k++)
            if (shown[k])
                add_cost(document, series, &costs[k], columns[k]);
        pdist_add_note_cell(document, series);
    }
}

static void add_caveat(struct document *document, const struct datum *series, enum note_code code,
                       unsigned parts)
{
    pdist_mark_note_said(document, series, code);
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, CAUTION, "%s: ", pdist_text_or_empty(series, "label"));
    pdist_add_span(document, PLAIN, "%s", "");
    pdist_extend_by_finding(document, pdist_get_note(series, code), parts);
}

/* These qualify the figures themselves, so the first of each kind is said in full. */
static void add_caveats(struct document *document, const struct datum *list)
{
    static const enum note_code codes[] = {NOTE_NEAR_OVERHEAD, NOTE_BATCHED};
    for (size_t k = 0; k < COUNT_OF(codes); k++) {
        size_t i = 0, count = pdist_get_length(list, "");
        while (i < count && !pdist_get_note(pdist_get_item(list, "", i), codes[k]))
            i++;
        const struct datum *series = pdist_get_item(list, "", i);
        if (series)
            add_caveat(document, series, codes[k], ALL_PARTS);
    }
}

/* No table has these times, so each is said, and the last with what follows from them. */
static void add_slow_first_calls(struct document *document, const struct datum *list)
{
    const struct datum *held = NULL;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++) {
        const struct datum *series = pdist_get_item(list, "", i);
        if (!pdist_text_is(pdist_get_note(series, NOTE_WARMUP), "values/kind", "slow_first_call"))
            continue;
        if (held)
            add_caveat(document, held, NOTE_WARMUP, PART_SEEN);
        held = series;
    }
    if (held)
        add_caveat(document, held, NOTE_WARMUP, ALL_PARTS);
}

void pdist_lay_out_run(struct document *document, const struct datum *root)
{
    const struct datum *list = pdist_get(root, "series");
    if (pdist_get(root, "failure")) {
        add_failure(document, pdist_get(root, "failure"));
        return;
    }
    pdist_lead_with_note(document, root, NOTE_SAME_WORK, BAD);
    bool alone = count_subjects(list) == 1;
    if (alone)
        pdist_lay_out_fit(document, root);
    pdist_add_comparisons(document, root);
    add_costs(document, list);
    if (!alone && !document->details) {
        add_caveats(document, list);
        add_slow_first_calls(document, list);
        pdist_gather_notes(document, list);
    }
    if (!alone && document->details)
        pdist_lay_out_fit(document, root);
    pdist_end_section(document);
    if (pdist_get(root, "checks"))
        pdist_add_checks(document, root);
    pdist_add_notes(document, root);
}
