#include "report/layout/overview.h"

#include <stdlib.h>

#include "base/statistic.h"
#include "report/layout/figures.h"
#include "report/layout/layout.h"
#include "report/layout/notes.h"
#include "report/layout/ranking.h"
#include "report/layout/series.h"
#include "report/layout/suite_news.h"

/* Text that gets a column only if it tells the series apart. */
static const char *const label_keys[] = {"metric", "file"};

struct columns {
    bool labels[COUNT_OF(label_keys)];
    bool failures, p99;
    struct notation notation;
    const struct datum *first; /* the series whose quantiles head the columns */
};

static struct columns columns_of(const struct datum *list)
{
    struct columns columns = {.notation = pdist_notation_of_series_column(list, "quantiles/p50"),
                              .first = pdist_get_item(list, "", 0)};
    for (size_t i = 0; i < pdist_get_length(list, ""); i++) {
        const struct datum *series = pdist_get_item(list, "", i);
        for (size_t k = 0; k < COUNT_OF(label_keys); k++) {
            const char *label = pdist_text_or_empty(series, label_keys[k]);
            columns.labels[k] |= !pdist_text_is(columns.first, label_keys[k], label) &&
                                 !pdist_text_is(series, "name", label);
        }
        if (!pdist_get(columns.first, "quantiles"))
            columns.first = series;
        columns.failures |= pdist_get_number(series, "failures/share") > 0;
        columns.p99 |= pdist_get_flag(series, "plots/p99_is_unasked");
    }
    return columns;
}

/* A row has room for the median, p99 or else p95, and whichever quantiles were asked for. */
static bool next_quantile(const struct columns *columns, struct members *at)
{
    while (pdist_next_asked(at, columns->first))
        if (strcmp(at->key, "p10") != 0 && strcmp(at->key, "p90") != 0 &&
            !(columns->p99 && strcmp(at->key, "p95") == 0))
            return true;
    return false;
}

/* The keys of the figures in a row. */
struct keys {
    const char *at[MAX_QUANTILES + 5]; /* and min, p99, mean, sd and that of --sort */
    size_t count;
};

static void add_key(struct keys *keys, const char *key)
{
    for (size_t i = 0; i < keys->count; i++)
        if (strcmp(keys->at[i], key) == 0)
            return;
    if (keys->count < COUNT_OF(keys->at))
        keys->at[keys->count++] = key;
}

static struct keys keys_of(const struct datum *root, const struct columns *columns, bool moments)
{
    struct keys keys = {.count = 0};
    if (!columns->failures) /* there is no room for both */
        add_key(&keys, "min");
    for (struct members at = pdist_members(columns->first, "quantiles");
         next_quantile(columns, &at);) {
        add_key(&keys, at.key);
        if (columns->p99 && strcmp(at.key, "p50") == 0)
            add_key(&keys, "p99");
    }
    const char *sorted_by = pdist_text_or_empty(pdist_find(root, "order"), "by");
    if (*sorted_by == 'p' || is_one_of(span_of(sorted_by), "min|max|mean|sd|"))
        add_key(&keys, sorted_by);
    if (moments) {
        add_key(&keys, "mean");
        add_key(&keys, "sd");
    }
    return keys;
}

static void add_titles(struct document *document, const struct columns *columns,
                       const struct keys *keys, const struct overview *overview)
{
    pdist_add_column(document, COLUMN_NAME, "name");
    for (size_t k = 0; k < COUNT_OF(label_keys); k++)
        if (columns->labels[k])
            pdist_add_column(document, COLUMN_NAME, label_keys[k]);
    pdist_add_column(document, COLUMN_NUMBER, "n");
    if (columns->failures)
        pdist_add_column(document, COLUMN_NUMBER, "failed");
    for (size_t k = 0; k < keys->count; k++)
        pdist_add_column(document, COLUMN_NUMBER, pdist_quantile_title(keys->at[k]).text);
    pdist_add_column(document, COLUMN_NAME, ""); /* the unit */
    pdist_add_column(document, COLUMN_NUMBER, "spread");
    if (overview->add_model)
        pdist_add_column(document, COLUMN_NAME, "best model");
    pdist_add_column(document, COLUMN_NAME, "note");
}

static void add_row(struct document *document, const struct columns *columns,
                    const struct keys *keys, const struct datum *series)
{
    struct notation notation = pdist_in_column(pdist_series_notation(series), columns->notation);
    pdist_add_series_name(document, PLAIN, series);
    pdist_set_subject(document, series);
    for (size_t k = 0; k < COUNT_OF(label_keys); k++)
        if (columns->labels[k])
            pdist_add_span(document, PLAIN, "%s", pdist_text_or_empty(series, label_keys[k]));
    pdist_add_span(document, PLAIN, "%s", pdist_say_count(pdist_get_count(series, "n")).text);
    double failed = pdist_get_number(series, "failures/share");
    if (columns->failures)
        pdist_add_span(document, failed > 0 ? BAD : DIM, "%s",
                       isnan(failed) ? "-" : pdist_say_share(failed).text);
    for (size_t k = 0; k < keys->count; k++)
        pdist_add_shown_figure(document, series, notation, keys->at[k]);
    pdist_add_span(document, PLAIN, "%s", notation.unit);
    pdist_add_span(document, PLAIN, "%s", pdist_say_spread(series).text);
}

static void add_table(struct document *document, const struct datum *root,
                      const struct overview *overview)
{
    struct columns columns = columns_of(pdist_get(root, "series"));
    struct keys keys = keys_of(root, &columns, !overview->add_model);
    struct ranked *rows = pdist_series_in_order(document, root);
    pdist_add_block(document, BLOCK_TABLE);
    add_titles(document, &columns, &keys, overview);
    for (size_t i = 0; rows && i < pdist_get_length(root, "series"); i++) {
        add_row(document, &columns, &keys, rows[i].item);
        if (overview->add_model)
            overview->add_model(document, rows[i].item);
        pdist_add_note_cell(document, rows[i].item);
    }
    free(rows);
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_add_span(document, DIM, "The spread is p90 minus p10, as a share of the median.");
}

static void add_left_out(struct document *document, const struct datum *root)
{
    const struct datum *order = pdist_find(root, "order");
    uint64_t count = pdist_get_count(order, "left_out");
    if (count == 0)
        return;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, PLAIN, "This report leaves out the %s series that come%s later by %s.",
                   pdist_say_count(count).text, count == 1 ? "s" : "",
                   pdist_quantile_title(pdist_text_or_empty(order, "by")).text);
}

static void add_failures_left_out(struct document *document, const struct datum *root)
{
    uint64_t count = pdist_get_count(pdist_find(root, "order"), "left_out_failing");
    if (count == 0)
        return;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, BAD, "Attempts failed in %s series that this report leaves out.",
                   pdist_say_count(count).text);
    pdist_advise(document, "See them with {--sort failed}.");
}

void pdist_open_overview(struct document *document, const struct datum *root)
{
    uint64_t count = pdist_get_length(root, "series"), samples = 0, failed = 0,
             left_out = pdist_get_count(pdist_find(root, "order"), "left_out");
    double first = NAN;
    for (size_t i = 0; i < count; i++) {
        const struct datum *series = pdist_get_item(root, "series", i);
        samples += pdist_get_count(series, "n");
        failed += pdist_get_count(series, "failed");
        first = fmin(first, pdist_get_number(series, "times/0"));
    }
    pdist_add_block(document, BLOCK_HEADING);
    pdist_add_span(document, STRONG, "%s", pdist_say_count(count).text);
    if (left_out > 0)
        pdist_extend_span(document, " of %s", pdist_say_count(count + left_out).text);
    pdist_extend_span(document, " series");
    pdist_add_span(document, PLAIN, " · %s sample%s", pdist_say_count(samples).text,
                   pdist_plural(samples));
    if (failed > 0)
        pdist_add_span(document, CAUTION, ", %s failed", pdist_say_count(failed).text);
    pdist_add_date(document, first);
    pdist_add_suite_news(document, pdist_get(root, "series"));
    add_failures_left_out(document, root);
}

void pdist_close_overview(struct document *document, const struct datum *root)
{
    pdist_gather_notes(document, pdist_get(root, "series"));
    add_left_out(document, root);
    if (document->details)
        return;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, DIM, "%s", "");
    if (pdist_get_length(root, "series") > MOST_UNSORTED && !pdist_find(root, "order"))
        pdist_extend_by_template(document,
                                 "The worst median comes first; {--sort} and {--top} choose rows. ",
                                 FINDING("sorted"));
    pdist_extend_span(document, "%s gives the full report of each series.",
                      document->details_option.text);
}

void pdist_add_one_series(struct document *document, const struct datum *root,
                          const struct datum *series, series_report *add_report)
{
    pdist_add_series_heading(document, series);
    if (!pdist_add_flat_answer(document, series))
        add_report(document, root, series);
    pdist_add_notes(document, series);
}

void pdist_add_each_series(struct document *document, const struct datum *root,
                           series_report *add_report)
{
    size_t count = pdist_get_length(root, "series");
    struct ranked *rows =
        count == 1 || document->details ? pdist_series_in_order(document, root) : NULL;
    for (size_t i = 0; rows && i < count; i++)
        pdist_add_one_series(document, root, rows[i].item, add_report);
    free(rows);
    if (count > 1)
        return;
    add_left_out(document, root);
    add_failures_left_out(document, root);
}

static void add_brief_lines(struct document *document, const struct datum *root)
{
    bool metrics = pdist_items_differ(pdist_get(root, "series"), "metric");
    struct ranked *rows = pdist_series_in_order(document, root);
    for (size_t i = 0; rows && i < pdist_get_length(root, "series"); i++)
        pdist_add_brief_line(document, rows[i].item, metrics);
    free(rows);
}

void pdist_add_all_series(struct document *document, const struct datum *root,
                          const struct overview *overview)
{
    if (document->brief) {
        add_brief_lines(document, root);
        return;
    }
    if (pdist_get_length(root, "series") != 1) {
        pdist_open_overview(document, root);
        overview->add_answer(document, pdist_get(root, "series"));
        add_table(document, root, overview);
        pdist_close_overview(document, root);
    }
    pdist_add_each_series(document, root, overview->add_report);
}
