#include "report/layout/compare.h"

#include "report/layout/comparison_advice.h"
#include "report/layout/comparison_words.h"
#include "report/layout/layout.h"
#include "report/layout/notes.h"
#include "report/layout/plots.h"
#include "report/layout/ranking.h"
#include "report/layout/ratio_plot.h"
#include "report/layout/series.h"
#include "report/layout/suite.h"

/* "sort is 1.21 times slower than qsort" */
static void extend_by_change(struct document *document, const struct datum *root,
                             const struct datum *comparison, const char *verb)
{
    const char *rival = pdist_rival_of(comparison);
    pdist_extend_by_subject(document, root, comparison, false);
    pdist_extend_span(document, " %s %s%s%s", verb, pdist_say_change(comparison).text,
                      rival ? " than " : "", rival ? rival : "");
}

static void add_inconclusive(struct document *document, const struct datum *root,
                             const struct datum *comparison)
{
    double threshold = pdist_get_number(comparison, "threshold");
    pdist_add_span(document, CAUTION, "Inconclusive");
    pdist_add_span(document, PLAIN, ": ");
    if (pdist_get_note(comparison, NOTE_WIDE_BUCKETS)) {
        pdist_extend_span(document, "the buckets are too wide to tell");
    } else if (pdist_get_flag(comparison, "plots/is_significant")) {
        extend_by_change(document, root, comparison, "is");
        pdist_extend_span(document, ", but may be on either side of the %g%% that matters",
                          100 * threshold);
    } else if (pdist_get(comparison, "ratio")
                   ? fabs(pdist_get_number(comparison, "ratio") - 1) > threshold
                   : fabs(pdist_get_number(comparison, "new") -
                          pdist_get_number(comparison, "old")) > 0) {
        extend_by_change(document, root, comparison, "looks");
        pdist_extend_span(document, ", but that may be noise");
    } else {
        pdist_extend_span(document, "no change shows, but these samples cannot rule one out");
    }
    pdist_extend_span(document, ".");
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_yield_to_advice(document);
    pdist_add_span(document, PLAIN, "It could be worse by %s.",
                   pdist_say_unseen(pdist_unseen_of(comparison)).text);
}

static void add_verdict(struct document *document, const struct datum *root,
                        const struct datum *comparison)
{
    static const char *const openings[SHOWN_VERDICTS] = {[WORSE] = "Worse",
                                                         [UNCONFIRMED] = "Unconfirmed",
                                                         [WORSE_UNGATED] = "Worse, but not gated",
                                                         [WORSE_BY_CHANCE] =
                                                             "Worse, perhaps by chance",
                                                         [TOO_GOOD] = "Perhaps too good to be true",
                                                         [CHANGED] = "Changed",
                                                         [BETTER] = "Better"};
    enum shown_verdict verdict = pdist_verdict_of(comparison);
    pdist_add_block(document, BLOCK_SENTENCE);
    if (pdist_fails_more(comparison)) {
        pdist_add_span(document, BAD, "%s: %s.", openings[verdict],
                       pdist_say_failures(comparison).text);
    } else if (pdist_empty_side_of(comparison)) {
        pdist_add_span(document, BAD, "The %s side has no valid sample.",
                       pdist_empty_side_of(comparison));
    } else if (verdict == SAME) {
        pdist_add_span(document, STRONG, "The %s is the same, to within %g%%.",
                       pdist_quantile_title(pdist_stat_of(root, comparison)).text,
                       100 * pdist_get_number(comparison, "threshold"));
    } else if (verdict == INCONCLUSIVE) {
        add_inconclusive(document, root, comparison);
    } else {
        pdist_add_span(document, pdist_emphasis_of_verdict(comparison), "%s: ", openings[verdict]);
        extend_by_change(document, root, comparison, verdict == UNCONFIRMED ? "looks" : "is");
        pdist_extend_span(document,
                          verdict == UNCONFIRMED ? ", but " UNCHANGED_CODE_DIFFERS "." : ".");
    }
}

static const struct part {
    const char *key, *subject, *if_worse, *if_better;
} parts[] = {
    {"floor", "The fastest samples", "the code got slower", "the code got faster"},
    {"noise", "The noise above the fastest", "the machine got busier", "the machine got quieter"},
    {"tail", "The tail from the median to p95", "stalls got longer or commoner",
     "stalls got shorter or rarer"},
    {"mode", "The share in the slow mode", "the slow path is taken more",
     "the slow path is taken less"},
};

/* Only the first part that moved gets a cause, since the later ones may follow from it. Paired
 * sides share their machine, so they get none. */
static void add_movement(struct document *document, const struct datum *comparison, bool paired)
{
    bool explained = paired;
    const char *unit = pdist_get_text(comparison, "unit");
    for (const struct part *part = parts; part < parts + COUNT_OF(parts); part++) {
        const struct datum *found = pdist_get(pdist_get(comparison, "parts"), part->key);
        if (!pdist_get_flag(found, "moved"))
            continue;
        double old = pdist_get_number(found, "old"), new = pdist_get_number(found, "new");
        bool is_share = strcmp(part->key, "mode") == 0,
             mirrored = part == parts && pdist_get_flag(comparison, "higher_is_better");
        struct notation notation = pdist_notation(unit, greater(fabs(old), fabs(new)), 0);
        pdist_add_block(document, BLOCK_SENTENCE);
        pdist_yield_to_advice(document);
        pdist_add_span(document, PLAIN, "%s went from %s to %s",
                       mirrored ? "The best samples" : part->subject,
                       (is_share ? pdist_say_share(old) : pdist_say_measured(notation, old)).text,
                       (is_share ? pdist_say_share(new) : pdist_say_measured(notation, new)).text);
        if (!explained)
            pdist_extend_span(document, ": perhaps %s",
                              (new > old) != mirrored ? part->if_worse : part->if_better);
        pdist_extend_span(document, ".");
        explained = true;
    }
}

static void add_heading(struct document *document, const struct datum *comparison)
{
    pdist_add_heading(document, comparison, pdist_text_or_empty(comparison, "samples/old/name"));
    pdist_add_span(document, PLAIN, " · %s and %s samples",
                   pdist_say_count(pdist_get_count(comparison, "samples/old/n")).text,
                   pdist_say_count(pdist_get_count(comparison, "samples/new/n")).text);
    uint64_t old = pdist_get_count(comparison, "samples/old/runs"),
             new = pdist_get_count(comparison, "samples/new/runs");
    if (old > 1 || new > 1)
        pdist_extend_span(document, " in %s and %s runs", pdist_say_count(old).text,
                          pdist_say_count(new).text);
    if (pdist_get_number(comparison, "failed_share/old") > 0 ||
        pdist_get_number(comparison, "failed_share/new") > 0)
        pdist_extend_span(document, " · %s and %s failed",
                          pdist_say_share(pdist_get_number(comparison, "failed_share/old")).text,
                          pdist_say_share(pdist_get_number(comparison, "failed_share/new")).text);
}

static void add_report(struct document *document, const struct datum *root,
                       const struct datum *comparison)
{
    add_heading(document, comparison);
    add_verdict(document, root, comparison);
    if (pdist_fails_more(comparison))
        pdist_mark_note_said(document, comparison, NOTE_SINGLE_RUN); /* it is about the times */
    else
        add_movement(document, comparison, pdist_get_flag(root, "paired"));
    if (pdist_get_length(root, "comparisons") == 1)
        pdist_advise_on_comparison(document, root, comparison);
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NAME, "");
    bool has_history = pdist_get(comparison, "expected");
    pdist_add_ratio_columns(document, root, has_history);
    pdist_add_column(document, COLUMN_NUMBER, "p");
    pdist_add_span(document, PLAIN, "%s",
                   pdist_quantile_title(pdist_stat_of(root, comparison)).text);
    pdist_add_ratio_cells(document, comparison, pdist_comparison_notation(comparison), has_history);
    pdist_add_span(document, PLAIN, "%s", pdist_say_p(pdist_get_number(comparison, "p")).text);
    if (pdist_get_length(root, "comparisons") == 1)
        pdist_add_sides(document, root);
    if (has_history)
        pdist_explain_expected(document);
    if (pdist_counts_pairs(root, comparison) &&
        strcmp(pdist_stat_of(root, comparison), "p50") == 0) {
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, DIM, "The ratio is the median of the pairs' own ratios.");
    }
    if (pdist_get_flag(comparison, "exact")) {
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, DIM, "The metric is exact, so the verdict needs no statistics.");
    }
    if (pdist_get(comparison, "overhead")) {
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, DIM, "Both are net of an overhead of %s.",
                       pdist_say_value(pdist_get_number(comparison, "overhead"),
                                       pdist_get_text(comparison, "unit"))
                           .text);
    }
    if (document->details && !pdist_get_note(comparison, NOTE_BUCKETS) &&
        !pdist_get_note(comparison, NOTE_WIDE_BUCKETS)) {
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, DIM,
                       "If samples were independent, p: Welch %s, Mann-Whitney %s, KS %s.",
                       pdist_say_p(pdist_get_number(comparison, "tests/welch/p")).text,
                       pdist_say_p(pdist_get_number(comparison, "tests/mann_whitney/p")).text,
                       pdist_say_p(pdist_get_number(comparison, "tests/ks/p")).text);
    }
    pdist_add_both_histograms(document, comparison, pdist_comparison_notation(comparison));
    if (pdist_get_length(root, "comparisons") == 1)
        pdist_add_ratio_plot(document, root, pdist_emphasis_of_verdict);
    pdist_add_notes(document, comparison);
}

static void add_unmatched(struct document *document, const struct datum *root, const char *side)
{
    const struct datum *list = pdist_get(root, "unmatched");
    bool metrics = pdist_items_differ(list, "metric") ||
                   pdist_items_differ(pdist_get(root, "comparisons"), "metric");
    size_t count = 0;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++)
        count += pdist_text_is(pdist_get_item(list, "", i), "side", side);
    if (count == 0)
        return;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, CAUTION, "Only in the %s:", side);
    for (size_t i = 0, said = 0; said < count; i++) {
        const struct datum *series = pdist_get_item(list, "", i);
        if (!pdist_text_is(series, "side", side))
            continue;
        if (said == MOST_NAMED && !document->details) {
            pdist_extend_span(document, " and %s more", pdist_say_count(count - said).text);
            return;
        }
        if (said == MOST_NAMED)
            pdist_tuck_names_away(document);
        pdist_add_span(document, PLAIN, "%s ", said++ > 0 ? "," : "");
        pdist_extend_by_name(document, series, metrics);
    }
}

void pdist_add_comparisons(struct document *document, const struct datum *root)
{
    const struct datum *list = pdist_get(root, "comparisons");
    size_t count = pdist_get_length(list, "");
    if (count > 1)
        pdist_add_suite(document, root);
    for (size_t i = 0; i < count && (count == 1 || document->details); i++)
        add_report(document, root, pdist_get_item(list, "", i));
    pdist_end_section(document);
}

void pdist_lay_out_compare(struct document *document, const struct datum *root)
{
    if (pdist_get_length(root, "comparisons") == 0) {
        pdist_add_block(document, BLOCK_HEADING);
        pdist_add_span(document, BAD, "Nothing could be compared.");
        if (pdist_get(root, "unmatched/0"))
            pdist_advise(document,
                         "Give both sides the same names{?, or match them with {--rename}}.");
    }
    pdist_add_comparisons(document, root);
    add_unmatched(document, root, "old");
    add_unmatched(document, root, "new");
    pdist_add_notes(document, root);
}
