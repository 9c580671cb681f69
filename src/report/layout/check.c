#include "report/layout/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "report/layout/all_clear.h"
#include "report/layout/fit.h"
#include "report/layout/gate.h"
#include "report/layout/layout.h"
#include "report/layout/noise_plot.h"
#include "report/layout/notes.h"
#include "report/layout/ranking.h"
#include "report/layout/series.h"
#include "report/layout/summary.h"
#include "result/gate.h"

/* Up to this many checks are all shown at once, because so few rows are read faster than they are
 * unfolded. */
enum { MOST_UNFOLDED = 10 };

/* Seven significant digits. From a million on it is the whole number, with no exponent. */
static struct phrase say_number(double value)
{
    struct phrase phrase = {"None"};
    if (!isnan(value))
        snprintf(phrase.text, sizeof phrase.text,
                 fabs(value) >= 1e6 && fabs(value) < ALL_DIGITS_BELOW ? "%.0f" : "%.7g", value);
    return phrase;
}

/* ReFrame gives a bound as a fraction of the reference. Where there is no reference, or it is 0,
 * the bound itself is shown. */
static struct phrase say_threshold(const struct datum *check, const char *key)
{
    double reference = pdist_get_number(check, "reference"), bound = pdist_get_number(check, key);
    return say_number(fabs(reference) > 0 ? (bound - reference) / fabs(reference) : bound);
}

static void add_figure(struct document *document, const struct datum *check)
{
    const char *unit = pdist_text_or_empty(check, "unit");
    const char *stat = pdist_text_or_empty(check, "stat");
    pdist_extend_span(document, " %s: %s%s%s (r:%s, l:%s, u:%s) ",
                      strcmp(stat, "p50") == 0 ? stat : pdist_quantile_title(stat).text,
                      say_number(pdist_get_number(check, "value")).text, *unit ? " " : "", unit,
                      say_number(pdist_get_number(check, "reference")).text,
                      say_threshold(check, "lower").text, say_threshold(check, "upper").text);
}

static void add_shape(struct document *document, const struct datum *check)
{
    pdist_extend_span(document, " shape: %s ", pdist_text_or_empty(check, "model"));
    if (pdist_get(check, "value") && pdist_get(check, "noise"))
        pdist_extend_span(document, "(x:%.2f, u:%.2f) ", pdist_get_number(check, "value"),
                          pdist_get_number(check, "upper"));
    else if (pdist_get(check, "value"))
        pdist_extend_span(document, "(d:%.3f, p:%s) ", pdist_get_number(check, "value"),
                          pdist_say_p(pdist_get_number(check, "p")).text);
}

static void add_objective(struct document *document, const struct datum *check)
{
    pdist_extend_span(document, " %s: ", pdist_text_or_empty(check, "stat"));
    if (pdist_get(check, "value"))
        pdist_extend_span(document, "%s of the error budget used ",
                          pdist_say_share(pdist_get_number(check, "value")).text);
}

/* Misses come first, the farthest past its bound leading, and then what could not be judged. */
static double weight_of_status(const struct datum *root, const struct datum *check)
{
    (void)root;
    if (!pdist_text_is(check, "status", "miss"))
        return pdist_text_is(check, "status", "invalid");
    double value = pdist_get_number(check, "value");
    return 2 + greater(greater(relative_excess(value, pdist_get_number(check, "upper")),
                               relative_excess(pdist_get_number(check, "lower"), value)),
                       0);
}

static void add_status(struct document *document, const struct datum *check)
{
    pdist_add_span(document,
                   pdist_text_is(check, "status", "pass")      ? GOOD
                   : pdist_text_is(check, "status", "miss")    ? BAD
                   : pdist_text_is(check, "status", "invalid") ? CAUTION
                                                               : DIM,
                   "%s", pdist_text_or_empty(check, "status"));
}

/* One line in the form that ReFrame prints, for programs to find. `metrics` says that the checks
 * differ in their metric. */
static void add_line(struct document *document, const struct datum *check, bool metrics)
{
    pdist_add_block(document, BLOCK_LINE);
    pdist_add_span(document, PLAIN, "P: %s", pdist_text_or_empty(check, "label"));
    if (metrics && !pdist_text_is(check, "name", pdist_text_or_empty(check, "metric")))
        pdist_extend_span(document, " %s", pdist_text_or_empty(check, "metric"));
    (pdist_get(check, "model")       ? add_shape
     : pdist_get(check, "objective") ? add_objective
                                     : add_figure)(document, check);
    add_status(document, check);
}

static struct phrase say_figure_name(const struct datum *check)
{
    if (pdist_text_is(check, "stat", "failed_share"))
        return (struct phrase){"failed share"};
    if (pdist_text_is(check, "stat", "failed"))
        return (struct phrase){"failed count"};
    return pdist_quantile_title(pdist_text_or_empty(check, "stat"));
}

/* Four digits, or as many as tell the figure from its nearest bound. */
static struct phrase say_figure_of(const struct datum *check, double amount)
{
    const char *unit = pdist_get_text(check, "unit");
    double value = pdist_get_number(check, "value"),
           gap = fmin(fabs(value - pdist_get_number(check, "lower")),
                      fabs(value - pdist_get_number(check, "upper")));
    if (pdist_text_is(check, "stat", "failed_share"))
        return pdist_say_share(amount);
    if (pdist_text_is(check, "stat", "n") || pdist_text_is(check, "stat", "failed"))
        return pdist_say_amount(amount, NULL);
    return pdist_say_measured(pdist_notation(unit, fabs(amount), fmax(gap, 0)), amount);
}

static void add_amount(struct document *document, const struct datum *check, const char *key)
{
    double value = pdist_get_number(check, key);
    if (isnan(value))
        pdist_add_span(document, DIM, "-");
    else if (pdist_get(check, "objective"))
        pdist_add_span(document, PLAIN, "%s of the error budget", pdist_say_share(value).text);
    else if (pdist_get(check, "noise"))
        pdist_add_span(document, PLAIN, "%.2f times the noisiest run", value);
    else if (pdist_get(check, "model"))
        pdist_add_span(document, PLAIN, "distance %.3f", value);
    else
        pdist_add_span(document, PLAIN, "%s", say_figure_of(check, value).text);
}

static void add_table(struct document *document, const struct ranked *rows, size_t count,
                      bool metrics)
{
    static const char *const keys[] = {"value", "reference", "lower", "upper"};
    static const char *const titles[] = {"value", "reference", "at least", "at most"};
    bool shown[COUNT_OF(keys)] = {true};
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NAME, "name");
    pdist_add_column(document, COLUMN_NAME, "status");
    pdist_add_column(document, COLUMN_NAME, "figure");
    for (size_t k = 0; k < COUNT_OF(keys); k++) {
        for (size_t i = 0; i < count; i++)
            shown[k] |= pdist_get(rows[i].item, keys[k]) != NULL;
        if (shown[k])
            pdist_add_column(document, COLUMN_NUMBER, titles[k]);
    }
    for (const struct ranked *row = rows; row < rows + count; row++) {
        pdist_add_span(document, PLAIN, "%s", "");
        pdist_extend_by_name(document, row->item, metrics);
        add_status(document, row->item);
        if (pdist_get(row->item, "model"))
            pdist_add_span(document, PLAIN, "shape: %s", pdist_text_or_empty(row->item, "model"));
        else
            pdist_add_span(document, PLAIN, "%s", say_figure_name(row->item).text);
        for (size_t k = 0; k < COUNT_OF(keys); k++)
            if (shown[k])
                add_amount(document, row->item, keys[k]);
    }
}

/* The gate has nothing to say of noise that has got better. */
static void add_good_news(struct document *document, const struct datum *check, bool metrics)
{
    if (!pdist_text_is(pdist_get(check, "reason_values"), "kind", "quieter_noise"))
        return;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, GOOD, "%s", "");
    pdist_extend_by_name(document, check, metrics);
    pdist_add_span(document, PLAIN, ": %s", pdist_text_or_empty(check, "reason"));
}

void pdist_add_checks(struct document *document, const struct datum *root)
{
    const struct datum *checks = document->brief ? NULL : pdist_get(root, "checks");
    struct ranked *rows = pdist_rank_items(document, root, checks, weight_of_status);
    size_t count = rows ? pdist_get_length(checks, "") : 0, shown = 0;
    bool metrics = pdist_items_differ(checks, "metric"),
         as_lines = !document->pictures && !document->tucks;
    if (as_lines && count > 0) {
        pdist_add_block(document, BLOCK_HEADING);
        pdist_add_span(document, DIM,
                       "For programs, each check with its reference (r) and its bounds (l, u):");
    }
    for (size_t i = 0; as_lines && i < count; i++)
        add_line(document, rows[i].item, metrics);
    while (shown < count && (rows[shown].weight > 0 || !document->tucks || count <= MOST_UNFOLDED))
        shown++;
    if (!as_lines && shown > 0)
        add_table(document, rows, shown, metrics);
    if (!as_lines && shown < count) {
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, DIM, "%s that passed or were recorded",
                       pdist_say_count(count - shown).text);
        add_table(document, rows + shown, count - shown, metrics);
        pdist_tuck_table_away(document);
    }
    for (size_t i = 0; i < count; i++)
        add_good_news(document, rows[i].item, metrics);
    for (size_t i = 0; document->pictures && i < count; i++)
        if (i < MOST_UNFOLDED || rows[i].weight > 0)
            pdist_add_noise_plot(document, rows[i].item);
    free(rows);
}

/* How near a figure that passed is to its bound, as a ratio that is 1 at the bound; or NaN. */
static double nearness(const struct datum *check)
{
    double value = pdist_get_number(check, "value"), lower = pdist_get_number(check, "lower"),
           upper = pdist_get_number(check, "upper");
    if (pdist_get(check, "model") || pdist_get(check, "objective") || !(value > 0))
        return NAN;
    return fmax(value / upper, lower / value);
}

static void extend_by_value_and_bound(struct document *document, const struct datum *check)
{
    double value = pdist_get_number(check, "value"), lower = pdist_get_number(check, "lower"),
           upper = pdist_get_number(check, "upper");
    bool is_upper = isnan(lower) || upper - value <= value - lower;
    pdist_extend_span(document, "%s, within its bound of %s.", say_figure_of(check, value).text,
                      say_figure_of(check, is_upper ? upper : lower).text);
}

static void extend_by_pass(struct document *document, const struct datum *check)
{
    const char *label = pdist_text_or_empty(check, "label");
    if (pdist_get(check, "noise"))
        pdist_extend_span(document, "The noise of %s is no worse than its baseline allows.", label);
    else if (pdist_get(check, "model"))
        pdist_extend_span(document, "The noise of %s fits the %s model.", label,
                          pdist_text_or_empty(check, "model"));
    else if (pdist_get(check, "objective"))
        pdist_extend_span(document, "%s meets %s.", label, pdist_text_or_empty(check, "stat"));
    else {
        pdist_extend_span(document, "The %s of %s is ", say_figure_name(check).text, label);
        extend_by_value_and_bound(document, check);
    }
}

static void add_nearest_to_bound(struct document *document, const struct datum *root)
{
    const struct datum *checks = pdist_get(root, "checks"), *nearest = NULL;
    for (size_t i = 0; i < pdist_get_length(checks, ""); i++)
        if (nearness(pdist_get_item(checks, "", i)) > (nearest ? nearness(nearest) : 0))
            nearest = pdist_get_item(checks, "", i);
    if (!nearest)
        return;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_yield_to_advice(document);
    pdist_add_span(document, PLAIN, "The closest is the %s of ", say_figure_name(nearest).text);
    pdist_extend_by_name(document, nearest, pdist_items_differ(checks, "metric"));
    pdist_extend_span(document, ": ");
    extend_by_value_and_bound(document, nearest);
}

/* A miss has its reasons. A pass says what it rests on. */
static void add_what_held(struct document *document, const struct datum *root)
{
    size_t count = pdist_get_length(root, "checks"), held = 0;
    for (size_t i = 0; i < count; i++)
        held += pdist_text_is(pdist_get_item(root, "checks", i), "status", "pass");
    if (pdist_get_gate(root) != PDIST_GATE_PASS || count == 0)
        return;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, PLAIN, "%s", "");
    if (held == 0) {
        pdist_extend_span(document, "Nothing was held to a bound.");
        pdist_advise(document, "Give {--ref}, {--slo} or {--shape}.");
    } else if (count == 1)
        extend_by_pass(document, pdist_get(root, "checks/0"));
    else if (held == count)
        pdist_extend_span(document, "Each of the %s checks held.", pdist_say_count(count).text);
    else
        pdist_extend_span(document, "%s of the %s checks held, and the rest had no bound.",
                          pdist_say_count(held).text, pdist_say_count(count).text);
    if (held > 0 && count > 1)
        add_nearest_to_bound(document, root);
    if (!pdist_gate_has_news(root)) /* it has weighed the failures itself */
        pdist_advise(document, NO_ACTION);
}

/* A check may count attempts that failed, which the notes of a series say are left out. This says
 * how, or is NULL if none does. `failing` is a series with failures. */
static const char *say_how_failures_count(const struct datum *root, const struct datum *failing)
{
    bool by_bound = false, by_objective = false;
    for (size_t i = 0; i < pdist_get_length(root, "checks"); i++) {
        const struct datum *check = pdist_get_item(root, "checks", i),
                           *values = pdist_get(check, "reason_values");
        by_bound |= pdist_get_count(pdist_find(values, "slow_failures"), "") > 0;
        by_objective |=
            pdist_get(check, "objective") &&
            pdist_text_is(check, "label", pdist_text_or_empty(failing, "label")) &&
            pdist_get_count(pdist_find(values, "attempts"), "") > pdist_get_count(failing, "n");
    }
    return by_objective ? "An objective counts them as bad, and a bound counts those that took "
                          "longer than it."
           : by_bound
               ? "A check counts those that took longer than its bound, and leaves out the rest."
               : NULL;
}

/* What was left out or approximated bears on a gate. The rest of a series' report is for --details.
 * The last code matters only for a series without samples, whose note says what became of them. */
static void add_left_out(struct document *document, const struct datum *root)
{
    static const enum note_code codes[] = {
        NOTE_SLOW_FAILURES, NOTE_FAILED_SAMPLES, NOTE_NEGATIVE_TIME,
        NOTE_CENSORED,      NOTE_TOTALS_ROW,     NOTE_MISSING_VALUES,
        NOTE_SKIPPED,       NOTE_APPROXIMATE,    NOTE_TOO_FEW_SAMPLES};
    enum { CODES_OF_FAILURES = 2 };
    const struct datum *list = pdist_get(root, "series"), *failing = NULL;
    bool any_is_empty = false;
    uint64_t failed = 0;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++) {
        const struct datum *series = pdist_get_item(list, "", i);
        any_is_empty |= pdist_get_count(series, "n") == 0;
        failed += pdist_get_count(series, "failed");
        failing = pdist_get_count(series, "failed") > pdist_get_count(failing, "failed") ? series
                                                                                         : failing;
    }
    const char *how = failing ? say_how_failures_count(root, failing) : NULL;
    size_t first = how ? CODES_OF_FAILURES : 0;
    pdist_gather_notes_among(document, list, codes + first,
                             COUNT_OF(codes) - first - !any_is_empty);
    if (!how)
        return;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, CAUTION, "%s attempt%s failed. %s", pdist_say_count(failed).text,
                   pdist_plural(failed), how);
}

void pdist_lay_out_check(struct document *document, const struct datum *root)
{
    add_what_held(document, root);
    pdist_add_checks(document, root);
    pdist_add_notes(document, root);

    if (!document->details)
        add_left_out(document, root);
    if (document->details && pdist_get(root, "series/0"))
        (pdist_find(root, "series/0/models") ? pdist_lay_out_fit : pdist_lay_out_summary)(document,
                                                                                          root);
}
