#include "report/layout/comparison_words.h"

#include <stdio.h>

#include "base/units.h"
#include "report/layout/layout.h"
#include "report/layout/notes.h"
#include "report/layout/ranking.h"
#include "report/layout/series.h"

static const struct {
    const char *words;
    enum emphasis emphasis;
} verdicts[] = {[WORSE] = {"worse", BAD},
                [UNCONFIRMED] = {"unconfirmed", CAUTION},
                [WORSE_UNGATED] = {"worse (not gated)", CAUTION},
                [WORSE_BY_CHANCE] = {"worse (perhaps by chance)", CAUTION},
                [TOO_GOOD] = {"perhaps too good", CAUTION},
                [CHANGED] = {"changed", CAUTION},
                [BETTER] = {"better", GOOD},
                [SAME] = {"same", PLAIN},
                [INCONCLUSIVE] = {"inconclusive", CAUTION}};

enum shown_verdict pdist_verdict_of(const struct datum *comparison)
{
    if (pdist_get_flag(comparison, "unconfirmed"))
        return UNCONFIRMED;
    if (pdist_text_is(comparison, "verdict", "worse"))
        return pdist_get_flag(comparison, "plots/is_confirmed") ? WORSE
               : pdist_get_flag(comparison, "plots/is_exempt")  ? WORSE_UNGATED
                                                                : WORSE_BY_CHANCE;
    if (pdist_get_flag(comparison, "plots/is_too_good"))
        return TOO_GOOD;
    if (pdist_text_is(comparison, "verdict", "better"))
        return pdist_get_note(comparison, NOTE_DIRECTION_ASSUMED) ? CHANGED : BETTER;
    return pdist_text_is(comparison, "verdict", "same") ? SAME : INCONCLUSIVE;
}

void pdist_add_verdict(struct document *document, enum shown_verdict verdict, const char *opening)
{
    pdist_add_span(document, verdicts[verdict].emphasis, "%s%s", opening, verdicts[verdict].words);
}

enum emphasis pdist_emphasis_of_verdict(const struct datum *comparison)
{
    return verdicts[pdist_verdict_of(comparison)].emphasis;
}

struct notation pdist_comparison_notation(const struct datum *comparison)
{
    double old = pdist_get_number(comparison, "old"), new = pdist_get_number(comparison, "new");
    return pdist_notation(pdist_get_text(comparison, "unit"),
                          old != 0 && isfinite(old) ? fabs(old)
                          : isfinite(new)           ? fabs(new)
                                                    : 0,
                          0);
}

const char *pdist_rival_of(const struct datum *comparison)
{
    const char *old = pdist_text_or_empty(comparison, "samples/old/name");
    return pdist_text_is(comparison, "name", old) ? NULL : old;
}

const char *pdist_stat_of(const struct datum *root, const struct datum *comparison)
{
    return pdist_text_or_empty(pdist_get(comparison, "stat") ? comparison : root, "stat");
}

void pdist_extend_by_subject(struct document *document, const struct datum *root,
                             const struct datum *comparison, bool metrics)
{
    const char *stat = pdist_stat_of(root, comparison);
    /* The comparisons of each statistic stand together, so the two ends show if there are several.
     */
    bool is_one_of_several = strcmp(pdist_stat_of(root, pdist_get(root, "comparisons/0")),
                                    pdist_stat_of(root, last_item(root, "comparisons"))) != 0;
    if (strcmp(stat, "p50") != 0 || is_one_of_several)
        pdist_extend_span(document, "the %s of ", pdist_quantile_title(stat).text);
    pdist_extend_by_name(document, comparison, metrics);
}

/* From this factor on, a change is given as "x times". Below it, a percentage is nearly the same
 * whichever side is taken as the base. */
static const double FACTOR_FROM = 1.1;
/* No reader needs the digits of a smaller change. */
static const double SLIGHTEST = 1e-4;

/* "1.67 times faster", "4.2% slower", "3 B higher". */
struct phrase pdist_say_change(const struct datum *comparison)
{
    const char *unit = pdist_get_text(comparison, "unit");
    const struct unit *known = unit ? pdist_unit_find(unit, strlen(unit)) : NULL;
    double ratio = pdist_get_number(comparison, "ratio");
    double difference = pdist_get_number(comparison, "new") - pdist_get_number(comparison, "old");
    /* Under a history, it may look worse only beside the old side. */
    double plain = pdist_get_number(comparison, "new") / pdist_get_number(comparison, "old");
    if (pdist_get_flag(comparison, "unconfirmed") && pdist_get(comparison, "expected") &&
        fabs(log(ratio)) < fabs(log(plain)) / 2)
        ratio = plain;
    bool rose = isnan(ratio) ? difference > 0 : ratio > 1;
    const char *word =
        pdist_text_is(comparison, "stat", "sd") ? (rose ? "more spread out" : "less spread out")
        : known && known->dimension == DIMENSION_TIME &&
                !pdist_get_flag(comparison, "higher_is_better")
            ? (rose ? "slower" : "faster")
        : pdist_unit_is_per_time(unit) && pdist_get_flag(comparison, "higher_is_better")
            ? (rose ? "faster" : "slower")
            : (rose ? "higher" : "lower");
    struct phrase phrase;
    double factor = rose ? ratio : 1 / ratio;
    if (pdist_get_number(comparison, "new") == 0 && difference == 0)
        phrase = (struct phrase){"zero on both sides"};
    else if (!isfinite(factor))
        snprintf(phrase.text, sizeof phrase.text, "%.60s %s",
                 pdist_say_value(fabs(difference), unit).text, word);
    else if (factor >= FACTOR_FROM)
        snprintf(phrase.text, sizeof phrase.text, "%.50s times %s",
                 pdist_say_value(factor, NULL).text, word);
    else
        snprintf(phrase.text, sizeof phrase.text, "%s%.50s %s",
                 fabs(ratio - 1) < SLIGHTEST ? "under " : "",
                 pdist_say_share(greater(fabs(ratio - 1), SLIGHTEST)).text, word);
    return phrase;
}

const char *pdist_empty_side_of(const struct datum *comparison)
{
    return pdist_get_count(comparison, "samples/new/n") == 0   ? "new"
           : pdist_get_count(comparison, "samples/old/n") == 0 ? "old"
                                                               : NULL;
}

int pdist_move_of_slow_samples(const struct datum *comparison)
{
    const struct datum *part = pdist_get(
        comparison, pdist_get_flag(comparison, "parts/tail/moved") ? "parts/tail" : "parts/mode");
    return !pdist_get_flag(part, "moved")                                  ? 0
           : pdist_get_number(part, "new") > pdist_get_number(part, "old") ? 1
                                                                           : -1;
}

bool pdist_fails_more(const struct datum *comparison)
{
    return pdist_get_flag(comparison, "failed_share/rose");
}

struct phrase pdist_say_failures(const struct datum *comparison)
{
    const struct datum *share = pdist_get(comparison, "failed_share");
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.20s of attempts fail, up from %.20s",
             pdist_say_share(pdist_get_number(share, "new")).text,
             pdist_say_share(pdist_get_number(share, "old")).text);
    return phrase;
}

/* Three decimals where they round to "0.010" up to "9.999"; elsewhere three digits. */
struct phrase pdist_say_ratio(double ratio)
{
    struct phrase phrase = {"-"};
    if (ratio >= 999.5 && ratio < ALL_DIGITS_BELOW)
        return pdist_say_whole(ratio);
    if (isfinite(ratio))
        snprintf(phrase.text, sizeof phrase.text,
                 ratio < 9.9995 && (ratio >= 0.01 || ratio == 0) ? "%.3f" : "%.3g", ratio);
    return phrase;
}

/* An interval is shown as unbounded if its upper end exceeds this many times (ratio + 1), because
 * such a figure tells a reader nothing. */
static const double UNBOUNDED_FROM = 1e6;

static struct phrase say_interval(const struct datum *comparison)
{
    struct phrase phrase = {"-"};
    if (pdist_get_number(comparison, "interval/1") >
        UNBOUNDED_FROM * pdist_get_number(comparison, "ratio") + UNBOUNDED_FROM)
        phrase = (struct phrase){"unbounded"};
    else if (pdist_get(comparison, "interval"))
        snprintf(phrase.text, sizeof phrase.text, "%.30s to %.30s",
                 pdist_say_ratio(pdist_get_number(comparison, "interval/0")).text,
                 pdist_say_ratio(pdist_get_number(comparison, "interval/1")).text);
    return phrase;
}

double pdist_more_runs_of(const struct datum *comparison)
{
    const double most_worth_advising = 1000;
    double more = pdist_get_number(comparison, "more_runs");
    return more <= most_worth_advising ? more : 0;
}

/* Whether more data is counted in pairs. With a single paired run, one more run means as many pairs
 * again. */
bool pdist_counts_pairs(const struct datum *root, const struct datum *comparison)
{
    return pdist_get_flag(root, "paired") && pdist_get_count(comparison, "samples/old/runs") == 1;
}

bool pdist_uses_history(const struct datum *root)
{
    const struct datum *list = pdist_get(root, "comparisons");
    for (size_t i = 0; i < pdist_get_length(list, ""); i++)
        if (pdist_get(pdist_get_item(list, "", i), "expected"))
            return true;
    return false;
}

void pdist_add_ratio_columns(struct document *document, const struct datum *root, bool expected)
{
    char title[24];
    snprintf(title, sizeof title, "%g%% interval", 100 * (1 - pdist_get_number(root, "alpha")));
    pdist_add_column(document, COLUMN_NUMBER, pdist_side_title(root, "old"));
    if (expected)
        pdist_add_column(document, COLUMN_NUMBER, "expected");
    pdist_add_column(document, COLUMN_NUMBER, pdist_side_title(root, "new"));
    pdist_add_column(document, COLUMN_NAME, "");
    pdist_add_column(document, COLUMN_NUMBER, "ratio");
    pdist_add_column(document, COLUMN_NUMBER, title);
}

void pdist_add_ratio_cells(struct document *document, const struct datum *comparison,
                           struct notation notation, bool expected)
{
    pdist_add_figure(document, notation, pdist_get_number(comparison, "old"));
    if (expected)
        pdist_add_figure(document, notation, pdist_get_number(comparison, "expected"));
    double new = pdist_get_number(comparison, "new");
    struct notation two_digits = {notation.factor, notation.unit, -2};
    bool would_vanish =
        notation.decimals >= 0 && fabs(new) * notation.factor < pow(10, -notation.decimals);
    pdist_add_figure(document, would_vanish && new != 0 ? two_digits : notation, new);
    pdist_add_span(document, PLAIN, "%s", notation.unit);
    pdist_add_span(document, PLAIN, "%s",
                   pdist_say_ratio(pdist_get_number(comparison, "ratio")).text);
    pdist_add_span(document, DIM, "%s", say_interval(comparison).text);
}

void pdist_explain_expected(struct document *document)
{
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_add_span(
        document, DIM,
        "The ratio is new over expected, which is the level of earlier builds on today's machine.");
}

const char *pdist_side_title(const struct datum *root, const char *side)
{
    const char *label = pdist_get_text(pdist_get(pdist_find(root, "sides"), side), "label");
    return label ? label : side;
}

static void extend_by_side(struct document *document, const struct datum *side)
{
    size_t files = pdist_get_length(side, "files");
    const char *first = pdist_text_or_empty(side, "files/0");
    if (pdist_get(side, "label"))
        pdist_extend_span(document, "%s", pdist_text_or_empty(side, "label"));
    else if (files > 1)
        pdist_extend_span(document, "%s and %s more", first, pdist_say_count(files - 1).text);
    else
        pdist_extend_span(document, "%s", first);
}

void pdist_add_sides(struct document *document, const struct datum *root)
{
    const struct datum *old = pdist_find(root, "sides/old"), *new = pdist_find(root, "sides/new");
    const struct datum *list = pdist_get(root, "comparisons");
    size_t count = pdist_get_length(list, ""), higher = 0;
    for (size_t i = 0; i < count; i++)
        higher += pdist_get_flag(pdist_get_item(list, "", i), "higher_is_better");
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_add_span(document, DIM, "%s", "");
    if (pdist_get_length(old, "files") > 0 && pdist_get_length(new, "files") > 0) {
        pdist_extend_span(document, "Old is ");
        extend_by_side(document, old);
        pdist_extend_span(document, ", and new is ");
        extend_by_side(document, new);
        pdist_extend_span(document, ". ");
    }
    pdist_extend_span(document, "%s",
                      higher == 0 ? "Lower is better."
                      : higher == count
                          ? "Higher is better."
                          : "Lower is better, except where \u2191 marks a rate or a score.");
}

void pdist_add_machine(struct document *document, const struct datum *root)
{
    const struct datum *machine = pdist_get(root, "machine");
    double ratio = pdist_get_number(machine, "ratio"), high = pdist_get_number(machine, "usual/1");
    if (!(greater(ratio, 1 / ratio) - 1 > greater(pdist_get_number(root, "threshold"), SLIGHTEST)))
        return;
    bool is_usual = pdist_get_flag(machine, "plots/is_usual");
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(
        document, is_usual ? PLAIN : CAUTION,
        "The whole suite is %s %s, and after %s earlier builds the machine can account for up to "
        "%s. %s",
        pdist_say_share(greater(ratio, 1 / ratio) - 1).text, ratio > 1 ? "slower" : "faster",
        pdist_say_count(pdist_get_count(machine, "builds")).text, pdist_say_share(high - 1).text,
        is_usual ? "The ratios leave it out." : "The ratios include it.");
}

double pdist_unseen_of(const struct datum *comparison)
{
    double size = pdist_get_flag(comparison, "higher_is_better")
                      ? 1 - pdist_get_number(comparison, "interval/0")
                      : pdist_get_number(comparison, "interval/1") - 1;
    size = isnan(size) ? INFINITY : greater(size, 0);
    /* That verdict has ruled out anything larger, even where there is no ratio. */
    return pdist_verdict_of(comparison) == SAME
               ? lesser(size, pdist_get_number(comparison, "threshold"))
               : size;
}

struct phrase pdist_say_unseen(double size)
{
    struct phrase phrase = {"any amount"};
    if (size < BEYOND_TELLING)
        snprintf(phrase.text, sizeof phrase.text, "up to %.60s", pdist_say_share(size).text);
    return phrase;
}
