/* `pdist compare`: is the new one worse than the old one? */
#include <math.h>
#include <stdio.h>

#include "base/units.h"
#include "report/layout/layout.h"

static const struct verdict {
    const char *name;
    enum emphasis emphasis;
} verdicts[] = {{"worse", BAD}, {"better", GOOD}, {"same", PLAIN}, {"inconclusive", CAUTION}};
enum { WORSE, BETTER, SAME, INCONCLUSIVE };

static size_t verdict_of(json_object *comparison)
{
    size_t verdict = WORSE;
    while (verdict < INCONCLUSIVE && !pdist_text_is(comparison, "verdict", verdicts[verdict].name))
        verdict++;
    return verdict;
}

static enum emphasis emphasis_of(json_object *comparison)
{
    return verdicts[verdict_of(comparison)].emphasis;
}

static struct notation notation_of(json_object *comparison)
{
    double old = pdist_get_number(comparison, "old"), new = pdist_get_number(comparison, "new");
    return pdist_notation(pdist_get_text(comparison, "unit"),
                          old != 0 && isfinite(old) ? fabs(old)
                          : isfinite(new)           ? fabs(new)
                                                    : 0,
                          0);
}

/* "1.67 times faster", "4.2% slower", "3 B higher". */
static struct phrase say_change(json_object *comparison)
{
    const char *unit = pdist_get_text(comparison, "unit");
    const struct unit *known = unit ? pdist_unit_find(unit, strlen(unit)) : NULL;
    double ratio = pdist_get_number(comparison, "ratio");
    double difference = pdist_get_number(comparison, "new") - pdist_get_number(comparison, "old");
    bool rose = isnan(ratio) ? difference > 0 : ratio > 1;
    const char *word = known && known->dimension == DIMENSION_TIME &&
                               !pdist_get_flag(comparison, "higher_is_better")
                           ? (rose ? "slower" : "faster")
                       : pdist_unit_is_rate(unit) ? (rose ? "faster" : "slower")
                                                  : (rose ? "higher" : "lower");
    struct phrase phrase;
    double factor = rose ? ratio : 1 / ratio;
    if (!isfinite(factor))
        snprintf(phrase.text, sizeof phrase.text, "%.60s %s",
                 pdist_say_value(fabs(difference), unit).text, word);
    else if (factor >= 1.1)
        snprintf(phrase.text, sizeof phrase.text, "%.60s times %s",
                 pdist_say_value(factor, NULL).text, word);
    else
        snprintf(phrase.text, sizeof phrase.text, "%.60s %s", pdist_say_share(fabs(ratio - 1)).text,
                 word);
    return phrase;
}

static struct phrase say_ratio(double ratio)
{
    struct phrase phrase = {"-"};
    if (isfinite(ratio))
        snprintf(phrase.text, sizeof phrase.text,
                 ratio < 9.9995 && (ratio >= 0.01 || ratio == 0) ? "%.3f" : "%.3g", ratio);
    return phrase;
}

static struct phrase say_interval(json_object *comparison)
{
    struct phrase phrase = {"-"};
    if (pdist_get_number(comparison, "interval/1") >
        1e6 * pdist_get_number(comparison, "ratio") + 1e6)
        phrase = (struct phrase){"unbounded"};
    else if (pdist_get(comparison, "interval"))
        snprintf(phrase.text, sizeof phrase.text, "%.30s to %.30s",
                 say_ratio(pdist_get_number(comparison, "interval/0")).text,
                 say_ratio(pdist_get_number(comparison, "interval/1")).text);
    return phrase;
}

/* In one paired run, another run is as many pairs again. */
static bool counts_pairs(json_object *root, json_object *comparison)
{
    return pdist_get_flag(root, "paired") && pdist_get_count(comparison, "samples/old/runs") == 1;
}

static void add_doubt(struct document *document, json_object *root, json_object *comparison)
{
    double more = pdist_get_number(comparison, "more_runs");
    pdist_add_span(document, CAUTION, "Inconclusive");
    if (pdist_get_number(comparison, "p") < pdist_get_number(root, "alpha"))
        pdist_add_span(document, PLAIN,
                       ": it is %s, but may be on either side of the %g%% that matters",
                       say_change(comparison).text, 100 * pdist_get_number(root, "threshold"));
    else if (pdist_get(comparison, "old") &&
             pdist_get_number(comparison, "old") != pdist_get_number(comparison, "new") &&
             pdist_get_number(comparison, "ratio") != 1)
        pdist_add_span(document, PLAIN, ": it looks %s, but that may be noise",
                       say_change(comparison).text);
    pdist_extend_span(document, ".");
    if (more > 0 && counts_pairs(root, comparison))
        pdist_add_span(document, PLAIN, " About %s times as many pairs would decide it.",
                       pdist_say_whole(more + 1).text);
    else if (more > 0)
        pdist_add_span(document, PLAIN, " About %s more run%s a side would decide it.",
                       pdist_say_whole(more).text, more > 1 ? "s" : "");
}

static void add_verdict(struct document *document, json_object *root, json_object *comparison)
{
    size_t verdict = verdict_of(comparison);
    pdist_add_block(document, BLOCK_SENTENCE);
    if (verdict == SAME) {
        pdist_add_span(document, STRONG, "The same, to within %g%%.",
                       100 * pdist_get_number(root, "threshold"));
    } else if (verdict == INCONCLUSIVE) {
        add_doubt(document, root, comparison);
    } else {
        pdist_add_span(document, verdicts[verdict].emphasis, "%s: %s.",
                       verdict == WORSE ? "Worse" : "Better", say_change(comparison).text);
    }
}

static const struct part {
    const char *key, *subject, *if_worse, *if_better;
} parts[] = {
    {"floor", "The floor", "the code got slower", "the code got faster"},
    {"noise", "The noise above the floor", "the machine got busier", "the machine got quieter"},
    {"tail", "The tail from p50 to p95", "stalls got longer or commoner",
     "stalls got shorter or rarer"},
    {"mode", "The share in the slow mode", "the slow path is taken more",
     "the slow path is taken less"},
};

/* A cause is suggested only where the part alone points to it. Paired sides share their machine. */
static void add_movement(struct document *document, json_object *comparison, bool paired)
{
    bool explained = paired;
    const char *unit = pdist_get_text(comparison, "unit");
    for (const struct part *part = parts; part < parts + COUNT_OF(parts); part++) {
        json_object *found = pdist_get(pdist_get(comparison, "parts"), part->key);
        if (!pdist_get_flag(found, "moved"))
            continue;
        double old = pdist_get_number(found, "old"), new = pdist_get_number(found, "new");
        bool is_share = strcmp(part->key, "mode") == 0,
             mirrored = part == parts && pdist_get_flag(comparison, "higher_is_better");
        struct notation notation = pdist_notation(unit, greater(fabs(old), fabs(new)), 0);
        pdist_add_block(document, BLOCK_SENTENCE);
        pdist_add_span(document, PLAIN, "%s went from %s to %s",
                       mirrored ? "The ceiling" : part->subject,
                       (is_share ? pdist_say_share(old) : pdist_say_measured(notation, old)).text,
                       (is_share ? pdist_say_share(new) : pdist_say_measured(notation, new)).text);
        if (!explained)
            pdist_extend_span(document, ": %s",
                              (new > old) != mirrored ? part->if_worse : part->if_better);
        pdist_extend_span(document, ".");
        explained = true;
    }
}

static void add_heading(struct document *document, json_object *comparison)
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
}

static void add_figure_columns(struct document *document, json_object *root)
{
    char title[24];
    snprintf(title, sizeof title, "%g%% interval", 100 * (1 - pdist_get_number(root, "alpha")));
    pdist_add_column(document, COLUMN_NUMBER, "old");
    pdist_add_column(document, COLUMN_NUMBER, "new");
    pdist_add_column(document, COLUMN_NAME, "");
    pdist_add_column(document, COLUMN_NUMBER, "ratio");
    pdist_add_column(document, COLUMN_NUMBER, title);
}

static void add_figure_cells(struct document *document, json_object *comparison)
{
    struct notation notation = notation_of(comparison);
    pdist_add_figure(document, notation, pdist_get_number(comparison, "old"));
    pdist_add_figure(document, notation, pdist_get_number(comparison, "new"));
    pdist_add_span(document, PLAIN, "%s", notation.unit);
    pdist_add_span(document, PLAIN, "%s", say_ratio(pdist_get_number(comparison, "ratio")).text);
    pdist_add_span(document, DIM, "%s", say_interval(comparison).text);
}

static void add_report(struct document *document, json_object *root, json_object *comparison)
{
    add_heading(document, comparison);
    add_verdict(document, root, comparison);
    add_movement(document, comparison, pdist_get_flag(root, "paired"));
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NAME, "");
    add_figure_columns(document, root);
    pdist_add_column(document, COLUMN_NUMBER, "p");
    pdist_add_span(document, PLAIN, "%s",
                   pdist_quantile_title(pdist_text_or_empty(root, "stat")).text);
    add_figure_cells(document, comparison);
    pdist_add_span(document, PLAIN, "%s", pdist_say_p(pdist_get_number(comparison, "p")).text);
    if (counts_pairs(root, comparison) && pdist_text_is(root, "stat", "p50")) {
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, DIM, "The ratio is the median of the pairs' own ratios.");
    }
    if (pdist_get(comparison, "overhead")) {
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, DIM, "Both are net of an overhead of %s.",
                       pdist_say_value(pdist_get_number(comparison, "overhead"),
                                       pdist_get_text(comparison, "unit"))
                           .text);
    }
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_add_span(document, DIM,
                   "If samples were independent, p: Welch %s, Mann-Whitney %s, KS %s.",
                   pdist_say_p(pdist_get_number(comparison, "tests/welch/p")).text,
                   pdist_say_p(pdist_get_number(comparison, "tests/mann_whitney/p")).text,
                   pdist_say_p(pdist_get_number(comparison, "tests/ks/p")).text);
    pdist_add_both_histograms(document, comparison, notation_of(comparison));
    if (pdist_get_length(root, "comparisons") == 1)
        pdist_add_ratio_plot(document, root, emphasis_of);
    pdist_add_notes(document, comparison);
}

static void add_tally(struct document *document, json_object *root, json_object *list)
{
    size_t count = pdist_get_length(list, ""), tally[COUNT_OF(verdicts)] = {0};
    for (size_t i = 0; i < count; i++)
        tally[verdict_of(pdist_get_item(list, "", i))]++;
    pdist_add_block(document, BLOCK_HEADING);
    pdist_add_span(document, STRONG, "%s comparisons", pdist_say_count(count).text);
    pdist_add_span(document, PLAIN, " of %s",
                   pdist_quantile_title(pdist_text_or_empty(root, "stat")).text);
    if (!pdist_text_is(list, "0/samples/old/name", pdist_text_or_empty(list, "0/name")))
        pdist_add_span(document, PLAIN, " against %s%s",
                       pdist_text_or_empty(list, "0/samples/old/name"),
                       pdist_items_differ(list, "samples/old/name") ? " or its like" : "");
    for (size_t i = 0, said = 0; i < COUNT_OF(verdicts); i++) {
        if (tally[i] == 0)
            continue;
        pdist_add_span(document, PLAIN, said++ ? ", " : ": ");
        pdist_add_span(document, verdicts[i].emphasis, "%s %s", pdist_say_count(tally[i]).text,
                       verdicts[i].name);
    }
}

static void add_verdict_cell(struct document *document, json_object *root, json_object *comparison)
{
    size_t verdict = verdict_of(comparison);
    pdist_add_span(document, verdicts[verdict].emphasis, "%s", verdicts[verdict].name);
    if (verdict <= BETTER)
        pdist_extend_span(document, ": %s", say_change(comparison).text);
    double more = pdist_get_number(comparison, "more_runs");
    if (more > 0 && counts_pairs(root, comparison))
        pdist_extend_span(document, " (pairs \u00d7%s)", pdist_say_whole(more + 1).text);
    else if (more > 0)
        pdist_extend_span(document, " (+%s run%s)", pdist_say_whole(more).text,
                          more > 1 ? "s" : "");
    for (size_t i = 0, said = 0; verdict <= BETTER && i < COUNT_OF(parts); i++)
        if (pdist_get_flag(pdist_get(pdist_get(comparison, "parts"), parts[i].key), "moved"))
            pdist_extend_span(document, "%s%s", said++ ? ", " : "; ", parts[i].key);
}

static void add_verdict_key(struct document *document, json_object *root, json_object *list)
{
    bool decided = false, undecided = false;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++) {
        json_object *comparison = pdist_get_item(list, "", i);
        decided |= verdict_of(comparison) <= BETTER && pdist_get(comparison, "parts");
        undecided |= pdist_get(comparison, "more_runs") != NULL;
    }
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_add_span(document, DIM, "Within %g%% counts as the same.%s%s",
                   100 * pdist_get_number(root, "threshold"),
                   decided ? " After a semicolon is what moved." : "",
                   undecided ? " In brackets is about what would decide it." : "");
}

static double failed_share(json_object *side)
{
    double failed = pdist_get_number(side, "failed");
    return failed / (failed + pdist_get_number(side, "n"));
}

/* The figures are of the samples that succeeded, and so may even improve as more fail. */
static void add_new_failures(struct document *document, json_object *list)
{
    for (size_t i = 0; i < pdist_get_length(list, ""); i++) {
        json_object *comparison = pdist_get_item(list, "", i);
        double old = failed_share(pdist_get(comparison, "samples/old")),
               new = failed_share(pdist_get(comparison, "samples/new"));
        if (!(new > old + 0.01))
            continue;
        pdist_add_block(document, BLOCK_SENTENCE);
        pdist_add_span(document, BAD,
                       "%s fails more often:", pdist_text_or_empty(comparison, "label"));
        pdist_add_span(document, PLAIN, " %s, up from %s. The verdict is on the rest.",
                       pdist_say_share(new).text, pdist_say_share(old).text);
    }
}

static void add_geometric_means(struct document *document, json_object *root, bool name_metrics)
{
    for (size_t i = 0; i < pdist_get_length(root, "geometric_means"); i++) {
        json_object *mean = pdist_get_item(root, "geometric_means", i);
        if (pdist_get_count(mean, "count") < 2)
            continue;
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, PLAIN, "Geometric mean of %s ratios%s%s: %s",
                       pdist_say_count(pdist_get_count(mean, "count")).text,
                       name_metrics ? " of " : "",
                       name_metrics ? pdist_text_or_empty(mean, "metric") : "",
                       say_ratio(pdist_get_number(mean, "ratio")).text);
    }
}

static void add_overview(struct document *document, json_object *root, json_object *list)
{
    size_t count = pdist_get_length(list, "");
    bool metrics = pdist_items_differ(list, "metric"), single_runs = false;
    add_tally(document, root, list);
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NAME, "name");
    if (metrics)
        pdist_add_column(document, COLUMN_NAME, "metric");
    add_figure_columns(document, root);
    pdist_add_column(document, COLUMN_NAME, "verdict");
    pdist_add_column(document, COLUMN_NAME, "");
    for (size_t i = 0; i < count; i++) {
        json_object *comparison = pdist_get_item(list, "", i);
        pdist_add_series_name(document, PLAIN, comparison);
        pdist_set_subject(document, comparison);
        if (metrics)
            pdist_add_span(document, PLAIN, "%s", pdist_text_or_empty(comparison, "metric"));
        add_figure_cells(document, comparison);
        add_verdict_cell(document, root, comparison);
        pdist_add_note_flags(document, comparison);
        single_runs |= pdist_get(comparison, "notes/single_run") != NULL;
    }
    add_verdict_key(document, root, list);
    add_geometric_means(document, root, metrics);
    pdist_add_flag_key(document, list);
    add_new_failures(document, list);
    if (single_runs || !document->details)
        pdist_add_block(document, BLOCK_SENTENCE);
    if (single_runs)
        pdist_add_span(document, CAUTION,
                       "One run a side cannot show how runs differ; give several. ");
    if (!document->details)
        pdist_add_span(document, DIM, "--details gives the full report of each.");
    pdist_add_ratio_plot(document, root, emphasis_of);
}

static void add_unmatched(struct document *document, json_object *list, const char *side)
{
    bool metrics = pdist_items_differ(list, "metric");
    for (size_t i = 0, said = 0; i < pdist_get_length(list, ""); i++) {
        json_object *series = pdist_get_item(list, "", i);
        if (!pdist_text_is(series, "side", side))
            continue;
        if (said++ == 0) {
            pdist_add_block(document, BLOCK_SENTENCE);
            pdist_add_span(document, CAUTION, "Only in the %s:", side);
        }
        pdist_add_span(document, PLAIN, "%s %s", said > 1 ? "," : "",
                       pdist_text_or_empty(series, "label"));
        if (metrics)
            pdist_extend_span(document, " (%s)", pdist_text_or_empty(series, "metric"));
    }
}

void pdist_add_comparisons(struct document *document, json_object *root)
{
    json_object *list = pdist_get(root, "comparisons");
    size_t count = pdist_get_length(list, "");
    if (count > 1)
        add_overview(document, root, list);
    for (size_t i = 0; i < count && (count == 1 || document->details); i++)
        add_report(document, root, pdist_get_item(list, "", i));
}

void pdist_lay_out_compare(struct document *document, json_object *root)
{
    if (pdist_get_length(root, "comparisons") == 0) {
        pdist_add_block(document, BLOCK_HEADING);
        pdist_add_span(document, BAD, "Nothing could be compared.");
    }
    pdist_add_comparisons(document, root);
    add_unmatched(document, pdist_get(root, "unmatched"), "old");
    add_unmatched(document, pdist_get(root, "unmatched"), "new");
    pdist_add_notes(document, root);
}
