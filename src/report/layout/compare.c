#include "report/layout/compare.h"

#include <math.h>
#include <stdio.h>

#include "base/units.h"
#include "report/layout/layout.h"
#include "report/layout/notes.h"
#include "report/layout/plots.h"
#include "report/layout/ratio_plot.h"
#include "report/layout/series.h"
#include "result/keys.h"
#include "result/words.h"

static const struct verdict {
    const char *name;
    enum emphasis emphasis;
} verdicts[] = {
    {WORD_WORSE, BAD}, {WORD_BETTER, GOOD}, {WORD_SAME, PLAIN}, {WORD_INCONCLUSIVE, CAUTION}};
enum { WORSE, BETTER, SAME, INCONCLUSIVE };

static size_t verdict_of(json_object *comparison)
{
    size_t verdict = WORSE;
    while (verdict < INCONCLUSIVE &&
           !pdist_text_is(comparison, KEY_VERDICT, verdicts[verdict].name))
        verdict++;
    return verdict;
}

static enum emphasis emphasis_of(json_object *comparison)
{
    return verdicts[verdict_of(comparison)].emphasis;
}

static struct notation notation_of(json_object *comparison)
{
    double old = pdist_get_number(comparison, KEY_OLD), new = pdist_get_number(comparison, KEY_NEW);
    return pdist_notation(pdist_get_text(comparison, KEY_UNIT),
                          old != 0 && isfinite(old) ? fabs(old)
                          : isfinite(new)           ? fabs(new)
                                                    : 0,
                          0);
}

/* A choice: below it, "x% faster" reads nearly alike whichever side is taken as the base. */
static const double factor_from = 1.1;

/* "1.67 times faster", "4.2% slower", "3 B higher". */
static struct phrase say_change(json_object *comparison)
{
    const char *unit = pdist_get_text(comparison, KEY_UNIT);
    const struct unit *known = unit ? pdist_unit_find(unit, strlen(unit)) : NULL;
    double ratio = pdist_get_number(comparison, KEY_RATIO);
    double difference =
        pdist_get_number(comparison, KEY_NEW) - pdist_get_number(comparison, KEY_OLD);
    bool rose = isnan(ratio) ? difference > 0 : ratio > 1;
    const char *word =
        known && known->dimension == DIMENSION_TIME &&
                !pdist_get_flag(comparison, KEY_HIGHER_IS_BETTER)
            ? (rose ? "slower" : "faster")
        : pdist_unit_is_per_time(unit) && pdist_get_flag(comparison, KEY_HIGHER_IS_BETTER)
            ? (rose ? "faster" : "slower")
            : (rose ? "higher" : "lower");
    struct phrase phrase;
    double factor = rose ? ratio : 1 / ratio;
    if (!isfinite(factor))
        snprintf(phrase.text, sizeof phrase.text, "%.60s %s",
                 pdist_say_value(fabs(difference), unit).text, word);
    else if (factor >= factor_from)
        snprintf(phrase.text, sizeof phrase.text, "%.60s times %s",
                 pdist_say_value(factor, NULL).text, word);
    else
        snprintf(phrase.text, sizeof phrase.text, "%.60s %s", pdist_say_share(fabs(ratio - 1)).text,
                 word);
    return phrase;
}

/* Three decimals where they round to "0.010" up to "9.999"; elsewhere three digits. */
static bool fails_more(json_object *comparison)
{
    return pdist_get_flag(comparison, PATH(KEY_FAILED_SHARE, KEY_ROSE));
}

static struct phrase say_failures(json_object *comparison)
{
    json_object *share = pdist_get(comparison, KEY_FAILED_SHARE);
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.20s of attempts fail, up from %.20s",
             pdist_say_share(pdist_get_number(share, KEY_NEW)).text,
             pdist_say_share(pdist_get_number(share, KEY_OLD)).text);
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

/* A choice: an upper end this many times the ratio, and this far above 0, tells a reader nothing.
 */
static const double unbounded_from = 1e6;

static struct phrase say_interval(json_object *comparison)
{
    struct phrase phrase = {"-"};
    if (pdist_get_number(comparison, PATH(KEY_INTERVAL, "1")) >
        unbounded_from * pdist_get_number(comparison, KEY_RATIO) + unbounded_from)
        phrase = (struct phrase){"unbounded"};
    else if (pdist_get(comparison, KEY_INTERVAL))
        snprintf(phrase.text, sizeof phrase.text, "%.30s to %.30s",
                 say_ratio(pdist_get_number(comparison, PATH(KEY_INTERVAL, "0"))).text,
                 say_ratio(pdist_get_number(comparison, PATH(KEY_INTERVAL, "1"))).text);
    return phrase;
}

/* In one paired run, another run is as many pairs again. */
static bool counts_pairs(json_object *root, json_object *comparison)
{
    return pdist_get_flag(root, KEY_PAIRED) &&
           pdist_get_count(comparison, PATH(KEY_SAMPLES, KEY_OLD, KEY_RUNS)) == 1;
}

static void add_inconclusive(struct document *document, json_object *root, json_object *comparison)
{
    double more = pdist_get_number(comparison, KEY_MORE_RUNS);
    pdist_add_span(document, CAUTION, "Inconclusive");
    if (pdist_get_note(comparison, NOTE_WIDE_BUCKETS))
        pdist_add_span(document, PLAIN, ": the buckets are too wide to tell");
    else if (pdist_get_number(comparison, KEY_P) < pdist_get_number(root, KEY_ALPHA))
        pdist_add_span(document, PLAIN,
                       ": it is %s, but may be on either side of the %g%% that matters",
                       say_change(comparison).text, 100 * pdist_get_number(root, KEY_THRESHOLD));
    else if (pdist_get(comparison, KEY_OLD) &&
             pdist_get_number(comparison, KEY_OLD) != pdist_get_number(comparison, KEY_NEW) &&
             pdist_get_number(comparison, KEY_RATIO) != 1)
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
    if (fails_more(comparison)) {
        pdist_add_span(document, BAD, "Worse: %s.", say_failures(comparison).text);
        pdist_add_span(document, PLAIN, " Read the figures below with that in mind.");
    } else if (verdict == SAME) {
        pdist_add_span(document, STRONG, "The same, to within %g%%.",
                       100 * pdist_get_number(root, KEY_THRESHOLD));
    } else if (verdict == INCONCLUSIVE) {
        add_inconclusive(document, root, comparison);
    } else {
        pdist_add_span(document, verdicts[verdict].emphasis, "%s: %s.",
                       verdict == WORSE ? "Worse" : "Better", say_change(comparison).text);
    }
}

static const struct part {
    const char *key, *subject, *if_worse, *if_better;
} parts[] = {
    {KEY_FLOOR, "The floor", "the code got slower", "the code got faster"},
    {KEY_NOISE, "The noise above the floor", "the machine got busier", "the machine got quieter"},
    {KEY_TAIL, "The tail from p50 to p95", "stalls got longer or commoner",
     "stalls got shorter or rarer"},
    {KEY_MODE, "The share in the slow mode", "the slow path is taken more",
     "the slow path is taken less"},
};

/* A cause is suggested only where the part alone points to it. Paired sides share their machine. */
static void add_movement(struct document *document, json_object *comparison, bool paired)
{
    bool explained = paired;
    const char *unit = pdist_get_text(comparison, KEY_UNIT);
    for (const struct part *part = parts; part < parts + COUNT_OF(parts); part++) {
        json_object *found = pdist_get(pdist_get(comparison, KEY_PARTS), part->key);
        if (!pdist_get_flag(found, KEY_MOVED))
            continue;
        double old = pdist_get_number(found, KEY_OLD), new = pdist_get_number(found, KEY_NEW);
        bool is_share = strcmp(part->key, KEY_MODE) == 0,
             mirrored = part == parts && pdist_get_flag(comparison, KEY_HIGHER_IS_BETTER);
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
    pdist_add_heading(document, comparison,
                      pdist_text_or_empty(comparison, PATH(KEY_SAMPLES, KEY_OLD, KEY_NAME)));
    pdist_add_span(
        document, PLAIN, " · %s and %s samples",
        pdist_say_count(pdist_get_count(comparison, PATH(KEY_SAMPLES, KEY_OLD, KEY_N))).text,
        pdist_say_count(pdist_get_count(comparison, PATH(KEY_SAMPLES, KEY_NEW, KEY_N))).text);
    uint64_t old = pdist_get_count(comparison, PATH(KEY_SAMPLES, KEY_OLD, KEY_RUNS)),
             new = pdist_get_count(comparison, PATH(KEY_SAMPLES, KEY_NEW, KEY_RUNS));
    if (old > 1 || new > 1)
        pdist_extend_span(document, " in %s and %s runs", pdist_say_count(old).text,
                          pdist_say_count(new).text);
}

static void add_figure_columns(struct document *document, json_object *root)
{
    char title[24];
    snprintf(title, sizeof title, "%g%% interval", 100 * (1 - pdist_get_number(root, KEY_ALPHA)));
    pdist_add_column(document, COLUMN_NUMBER, "old");
    pdist_add_column(document, COLUMN_NUMBER, "new");
    pdist_add_column(document, COLUMN_NAME, "");
    pdist_add_column(document, COLUMN_NUMBER, "ratio");
    pdist_add_column(document, COLUMN_NUMBER, title);
}

static void add_figure_cells(struct document *document, json_object *comparison)
{
    struct notation notation = notation_of(comparison);
    pdist_add_figure(document, notation, pdist_get_number(comparison, KEY_OLD));
    pdist_add_figure(document, notation, pdist_get_number(comparison, KEY_NEW));
    pdist_add_span(document, PLAIN, "%s", notation.unit);
    pdist_add_span(document, PLAIN, "%s", say_ratio(pdist_get_number(comparison, KEY_RATIO)).text);
    pdist_add_span(document, DIM, "%s", say_interval(comparison).text);
}

static void add_report(struct document *document, json_object *root, json_object *comparison)
{
    add_heading(document, comparison);
    add_verdict(document, root, comparison);
    if (!fails_more(comparison))
        add_movement(document, comparison, pdist_get_flag(root, KEY_PAIRED));
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NAME, "");
    add_figure_columns(document, root);
    pdist_add_column(document, COLUMN_NUMBER, "p");
    pdist_add_span(document, PLAIN, "%s",
                   pdist_quantile_title(pdist_text_or_empty(root, KEY_STAT)).text);
    add_figure_cells(document, comparison);
    pdist_add_span(document, PLAIN, "%s", pdist_say_p(pdist_get_number(comparison, KEY_P)).text);
    if (counts_pairs(root, comparison) && pdist_text_is(root, KEY_STAT, KEY_P50)) {
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, DIM, "The ratio is the median of the pairs' own ratios.");
    }
    if (pdist_get_flag(comparison, KEY_EXACT)) {
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, DIM, "The metric is exact, so the verdict needs no statistics.");
    }
    if (pdist_get(comparison, KEY_OVERHEAD)) {
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, DIM, "Both are net of an overhead of %s.",
                       pdist_say_value(pdist_get_number(comparison, KEY_OVERHEAD),
                                       pdist_get_text(comparison, KEY_UNIT))
                           .text);
    }
    if (!pdist_get_note(comparison, NOTE_BUCKETS) &&
        !pdist_get_note(comparison, NOTE_WIDE_BUCKETS)) {
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(
            document, DIM, "If samples were independent, p: Welch %s, Mann-Whitney %s, KS %s.",
            pdist_say_p(pdist_get_number(comparison, PATH(KEY_TESTS, KEY_WELCH, KEY_P))).text,
            pdist_say_p(pdist_get_number(comparison, PATH(KEY_TESTS, KEY_MANN_WHITNEY, KEY_P)))
                .text,
            pdist_say_p(pdist_get_number(comparison, PATH(KEY_TESTS, KEY_KS, KEY_P))).text);
    }
    pdist_add_both_histograms(document, comparison, notation_of(comparison));
    if (pdist_get_length(root, KEY_COMPARISONS) == 1)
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
                   pdist_quantile_title(pdist_text_or_empty(root, KEY_STAT)).text);
    if (!pdist_text_is(list, PATH("0", KEY_SAMPLES, KEY_OLD, KEY_NAME),
                       pdist_text_or_empty(list, PATH("0", KEY_NAME))))
        pdist_add_span(
            document, PLAIN, " against %s%s",
            pdist_text_or_empty(list, PATH("0", KEY_SAMPLES, KEY_OLD, KEY_NAME)),
            pdist_items_differ(list, PATH(KEY_SAMPLES, KEY_OLD, KEY_NAME)) ? " or its like" : "");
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
    if (fails_more(comparison)) {
        pdist_extend_span(document, ": %s", say_failures(comparison).text);
        return;
    }
    if (verdict <= BETTER)
        pdist_extend_span(document, ": %s", say_change(comparison).text);
    double more = pdist_get_number(comparison, KEY_MORE_RUNS);
    if (more > 0 && counts_pairs(root, comparison))
        pdist_extend_span(document, " (pairs \u00d7%s)", pdist_say_whole(more + 1).text);
    else if (more > 0)
        pdist_extend_span(document, " (+%s run%s)", pdist_say_whole(more).text,
                          more > 1 ? "s" : "");
    for (size_t i = 0, said = 0; verdict <= BETTER && i < COUNT_OF(parts); i++)
        if (pdist_get_flag(pdist_get(pdist_get(comparison, KEY_PARTS), parts[i].key), KEY_MOVED))
            pdist_extend_span(document, "%s%s", said++ ? ", " : "; ", parts[i].key);
}

static void add_verdict_key(struct document *document, json_object *root, json_object *list)
{
    bool decided = false, undecided = false;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++) {
        json_object *comparison = pdist_get_item(list, "", i);
        decided |= verdict_of(comparison) <= BETTER && pdist_get(comparison, KEY_PARTS);
        undecided |= pdist_get(comparison, KEY_MORE_RUNS) != NULL;
    }
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_add_span(document, DIM, "Within %g%% counts as the same.%s%s",
                   100 * pdist_get_number(root, KEY_THRESHOLD),
                   decided ? " After a semicolon is what moved." : "",
                   undecided ? " In brackets is about what would decide it." : "");
}

static void add_geometric_means(struct document *document, json_object *root, bool name_metrics)
{
    for (size_t i = 0; i < pdist_get_length(root, KEY_GEOMETRIC_MEANS); i++) {
        json_object *mean = pdist_get_item(root, KEY_GEOMETRIC_MEANS, i);
        if (pdist_get_count(mean, KEY_COUNT) < 2)
            continue;
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, PLAIN, "Geometric mean of %s ratios%s%s: %s",
                       pdist_say_count(pdist_get_count(mean, KEY_COUNT)).text,
                       name_metrics ? " of " : "",
                       name_metrics ? pdist_text_or_empty(mean, KEY_METRIC) : "",
                       say_ratio(pdist_get_number(mean, KEY_RATIO)).text);
    }
}

static void add_overview(struct document *document, json_object *root, json_object *list)
{
    size_t count = pdist_get_length(list, "");
    bool metrics = pdist_items_differ(list, KEY_METRIC), single_runs = false;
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
            pdist_add_span(document, PLAIN, "%s", pdist_text_or_empty(comparison, KEY_METRIC));
        add_figure_cells(document, comparison);
        add_verdict_cell(document, root, comparison);
        pdist_add_note_flags(document, comparison);
        single_runs |= pdist_get_note(comparison, NOTE_SINGLE_RUN) != NULL;
    }
    add_verdict_key(document, root, list);
    add_geometric_means(document, root, metrics);
    pdist_add_flag_key(document, list);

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
    bool metrics = pdist_items_differ(list, KEY_METRIC);
    for (size_t i = 0, said = 0; i < pdist_get_length(list, ""); i++) {
        json_object *series = pdist_get_item(list, "", i);
        if (!pdist_text_is(series, KEY_SIDE, side))
            continue;
        if (said++ == 0) {
            pdist_add_block(document, BLOCK_SENTENCE);
            pdist_add_span(document, CAUTION, "Only in the %s:", side);
        }
        pdist_add_span(document, PLAIN, "%s %s", said > 1 ? "," : "",
                       pdist_text_or_empty(series, KEY_LABEL));
        if (metrics)
            pdist_extend_span(document, " (%s)", pdist_text_or_empty(series, KEY_METRIC));
    }
}

void pdist_add_comparisons(struct document *document, json_object *root)
{
    json_object *list = pdist_get(root, KEY_COMPARISONS);
    size_t count = pdist_get_length(list, "");
    if (count > 1)
        add_overview(document, root, list);
    for (size_t i = 0; i < count && (count == 1 || document->details); i++)
        add_report(document, root, pdist_get_item(list, "", i));
}

void pdist_lay_out_compare(struct document *document, json_object *root)
{
    if (pdist_get_length(root, KEY_COMPARISONS) == 0) {
        pdist_add_block(document, BLOCK_HEADING);
        pdist_add_span(document, BAD, "Nothing could be compared.");
    }
    pdist_add_comparisons(document, root);
    add_unmatched(document, pdist_get(root, KEY_UNMATCHED), WORD_OLD);
    add_unmatched(document, pdist_get(root, KEY_UNMATCHED), WORD_NEW);
    pdist_add_notes(document, root);
}
