#include "report/layout/suite.h"

#include <stdio.h>
#include <stdlib.h>

#include "report/layout/comparison_words.h"
#include "report/layout/layout.h"
#include "report/layout/notes.h"
#include "report/layout/ranking.h"
#include "report/layout/ratio_plot.h"
#include "report/layout/series.h"
#include "report/layout/suite_opening.h"

/* Failures come first, then each kind of change by its size, and then the rest. */
static double weight_of_news(const struct datum *root, const struct datum *comparison)
{
    (void)root;
    enum shown_verdict verdict = pdist_verdict_of(comparison);
    double size = fabs(log(pdist_get_number(comparison, "ratio"))),
           share = isfinite(size) ? size / (1 + size) : 1;
    return verdict >= SAME
               ? 0
               : 3 * (double)(SAME - verdict) + (pdist_fails_more(comparison) ? 2 : share);
}

static void add_tally(const struct suite_report *r)
{
    const char *against = pdist_rival_of(pdist_get_item(r->list, "", 0));
    pdist_add_block(r->document, BLOCK_HEADING);
    pdist_add_span(r->document, STRONG, "%s comparisons", pdist_say_count(r->count).text);
    if (!r->stats)
        pdist_add_span(r->document, PLAIN, " of the %s",
                       pdist_quantile_title(pdist_text_or_empty(r->root, "stat")).text);
    if (against)
        pdist_add_span(r->document, PLAIN, " against %s%s", against,
                       pdist_items_differ(r->list, "samples/old/name") ? " or its like" : "");
    for (size_t verdict = 0, said = 0; verdict < SHOWN_VERDICTS; verdict++) {
        if (r->tally[verdict] == 0)
            continue;
        char count[40];
        snprintf(count, sizeof count, "%.30s ", pdist_say_count(r->tally[verdict]).text);
        pdist_add_span(r->document, PLAIN, said++ ? ", " : ": ");
        pdist_add_verdict(r->document, (enum shown_verdict)verdict, count);
    }
}

static void add_verdict_cell(struct document *document, const struct datum *root,
                             const struct datum *comparison)
{
    static const char *const parts[] = {"floor", "noise", "tail", "mode"};
    enum shown_verdict verdict = pdist_verdict_of(comparison);
    pdist_add_verdict(document, verdict, "");
    if (pdist_fails_more(comparison)) {
        pdist_extend_span(document, ": %s", pdist_say_failures(comparison).text);
        return;
    }
    if (verdict < SAME)
        pdist_extend_span(document, ": %s", pdist_say_change(comparison).text);
    double more = verdict == INCONCLUSIVE ? pdist_more_runs_of(comparison) : 0;
    if (more > 0 && pdist_counts_pairs(root, comparison))
        pdist_extend_span(document, ": needs %s times the pairs", pdist_say_whole(more + 1).text);
    else if (more > 0)
        pdist_extend_span(document, ": needs %s more run%s", pdist_say_whole(more).text,
                          more > 1 ? "s" : "");
    for (size_t i = 0, said = 0; verdict < SAME && i < COUNT_OF(parts); i++)
        if (pdist_get_flag(pdist_get(pdist_get(comparison, "parts"), parts[i]), "moved"))
            pdist_extend_span(document, "%s%s", said++ ? ", " : "; moved: ", parts[i]);
}

static void add_verdict_key(const struct suite_report *r)
{
    struct document *document = r->document;
    const struct datum *root = r->root;
    bool decided = false, own = false;
    for (size_t i = 0; i < r->count; i++) {
        const struct datum *comparison = r->rows[i].item;
        decided |= pdist_verdict_of(comparison) < SAME && pdist_get(comparison, "parts");
        own |= pdist_get_number(comparison, "threshold") != pdist_get_number(root, "threshold");
    }
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_add_span(document, DIM, "Within %g%% counts as the same%s.%s",
                   100 * pdist_get_number(root, "threshold"),
                   own ? ", unless a benchmark has its own threshold" : "",
                   decided ? " The floor is the fastest samples, and the noise is the way from "
                             "there to the median."
                           : "");
    if (r->tally[UNCONFIRMED] > 0)
        pdist_extend_span(document,
                          " What is unconfirmed looks worse, but " UNCHANGED_CODE_DIFFERS ".");
    if (r->tally[WORSE_BY_CHANCE] > 0)
        pdist_extend_span(document, " Among so many, a few come out worse by chance.");
    if (r->tally[INCONCLUSIVE] > 0)
        pdist_extend_span(document, " What is inconclusive is too noisy to tell either way.");
}

static void add_geometric_means(struct document *document, const struct datum *root,
                                bool name_metrics)
{
    for (size_t i = 0; i < pdist_get_length(root, "geometric_means"); i++) {
        const struct datum *mean = pdist_get_item(root, "geometric_means", i);
        if (pdist_get_count(mean, "count") < 2)
            continue;
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, PLAIN, "Geometric mean of %s ratios%s%s: %s",
                       pdist_say_count(pdist_get_count(mean, "count")).text,
                       name_metrics ? " of " : "",
                       name_metrics ? pdist_text_or_empty(mean, "metric") : "",
                       pdist_say_ratio(pdist_get_number(mean, "ratio")).text);
    }
}

static void add_rows(const struct suite_report *r, size_t first, size_t end)
{
    struct document *document = r->document;
    struct notation column = pdist_notation_of_series_column(r->list, "old");
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NAME, "name");
    if (r->metrics)
        pdist_add_column(document, COLUMN_NAME, "metric");
    if (r->stats)
        pdist_add_column(document, COLUMN_NAME, "stat");
    pdist_add_ratio_columns(document, r->root, r->has_history);
    if (document->pictures)
        pdist_add_column(document, COLUMN_NUMBER, "could be worse by");
    pdist_add_column(document, COLUMN_NAME, "verdict");
    pdist_add_column(document, COLUMN_NAME, "note");
    for (size_t i = first; i < end; i++) {
        const struct datum *comparison = r->rows[i].item;
        pdist_add_series_name(document, PLAIN, comparison);
        pdist_set_subject(document, comparison);
        if (r->metrics)
            pdist_add_span(document, PLAIN, "%s", pdist_text_or_empty(comparison, "metric"));
        if (r->directions && pdist_get_flag(comparison, "higher_is_better"))
            pdist_extend_span(document, " \u2191");
        if (r->stats)
            pdist_add_span(document, PLAIN, "%s",
                           pdist_quantile_title(pdist_text_or_empty(comparison, "stat")).text);
        pdist_add_ratio_cells(document, comparison,
                              pdist_in_column(pdist_comparison_notation(comparison), column),
                              r->has_history);
        if (document->pictures)
            pdist_add_span(document, DIM, "%s", pdist_say_unseen(pdist_unseen_of(comparison)).text);
        add_verdict_cell(document, r->root, comparison);
        pdist_add_note_cell(document, comparison);
    }
}

static void add_tables(const struct suite_report *r)
{
    size_t shown = 0;
    while (shown < r->count && (!r->document->tucks || r->rows[shown].weight > 0))
        shown++;
    if (shown > 0)
        add_rows(r, 0, shown);
    if (shown == r->count)
        return;
    pdist_add_block(r->document, BLOCK_CAPTION);
    pdist_add_span(r->document, DIM, "%s with no change shown",
                   pdist_say_count(r->count - shown).text);
    add_rows(r, shown, r->count);
    pdist_tuck_table_away(r->document);
}

void pdist_add_suite(struct document *document, const struct datum *root)
{
    const struct datum *list = pdist_get(root, "comparisons");
    struct suite_report r = {document,
                             root,
                             list,
                             pdist_rank_items(document, root, list, weight_of_news),
                             pdist_get_length(list, ""),
                             .metrics = pdist_items_differ(list, "metric"),
                             .stats = pdist_items_differ(list, "stat"),
                             .has_history = pdist_uses_history(root)};
    bool single_runs = false;

    if (!r.rows)
        return;
    for (size_t i = 0; i < r.count; i++) {
        const struct datum *comparison = r.rows[i].item;
        r.tally[pdist_verdict_of(comparison)]++;
        r.directions |= pdist_get_flag(comparison, "higher_is_better") !=
                        pdist_get_flag(r.rows->item, "higher_is_better");
        single_runs |= pdist_get_note(comparison, NOTE_SINGLE_RUN) != NULL;
    }
    add_tally(&r);
    pdist_add_suite_opening(&r);
    add_tables(&r);
    pdist_add_sides(document, root);
    if (r.has_history)
        pdist_explain_expected(document);
    add_verdict_key(&r);
    add_geometric_means(document, root, r.metrics);
    pdist_gather_notes(document, list);
    free(r.rows);

    if (single_runs || !document->details)
        pdist_add_block(document, BLOCK_SENTENCE);
    if (single_runs)
        pdist_add_span(document, CAUTION,
                       "One run a side cannot show how runs differ; give several, or earlier "
                       "builds with %s. ",
                       pdist_say_option(document, "--history").text);
    if (!document->details)
        pdist_add_span(document, DIM, "%s gives the full report of each.",
                       pdist_say_option(document, "--details").text);
    pdist_add_ratio_plot(document, root, pdist_emphasis_of_verdict);
}
