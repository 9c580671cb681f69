#include "report/layout/series.h"

#include <math.h>
#include <stdio.h>

#include "report/layout/layout.h"
#include "report/layout/notes.h"

struct notation pdist_series_notation(const struct datum *series)
{
    if (pdist_get_count(series, "n") == 0)
        return pdist_notation(pdist_get_text(series, "unit"),
                              fmax(pdist_get_number(series, "failures/p50"), 0), 0);
    double min = pdist_get_number(series, "min"), max = pdist_get_number(series, "max");
    double p10 = pdist_get_number(series, "quantiles/p10");
    double p90 = pdist_get_number(series, "quantiles/p90");
    double spread = p90 > p10 ? p90 - p10 : max - min;
    /* A median near zero says nothing of the size of values on both sides of it. */
    double median = pdist_get_number(series, "quantiles/p50");
    double magnitude = min < 0 || median == 0 ? greater(fabs(median), spread) : median;
    return pdist_notation(pdist_get_text(series, "unit"), greater(magnitude, 0), spread / 4);
}

struct notation pdist_notation_of_column(const struct datum *list, const char *path,
                                         const char *unit)
{
    double least = NAN, greatest = NAN;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++) {
        double size = fabs(pdist_get_number(pdist_get_item(list, "", i), path));
        least = size > 0 ? fmin(least, size) : least;
        greatest = fmax(greatest, size);
    }
    return pdist_column_notation(unit, least, greatest);
}

struct notation pdist_notation_of_series_column(const struct datum *list, const char *path)
{
    return pdist_items_differ(list, "unit")
               ? (struct notation){1, NULL, 0}
               : pdist_notation_of_column(list, path, pdist_get_text(list, "0/unit"));
}

void pdist_add_figure(struct document *document, struct notation notation, double value)
{
    if (isnan(value)) {
        pdist_add_span(document, DIM, "-");
        return;
    }
    pdist_add_span(document, PLAIN, "%s", pdist_say_bare(notation, value).text);
    pdist_set_unit(document, notation.unit);
}

struct shown_figure pdist_shown_figure(const struct datum *series, const char *key)
{
    const struct datum *ends = pdist_get(pdist_find(series, "all_attempts"), key);
    if (ends)
        return (struct shown_figure){pdist_number_at(ends, 0), isnan(pdist_number_at(ends, 1))};
    if (pdist_get_count(series, "n") == 0)
        return (struct shown_figure){
            pdist_get_number(pdist_find(pdist_get(series, "failures"), key), ""), false};
    if (*key != 'p')
        return (struct shown_figure){pdist_get_number(series, key), false};
    const struct datum *value = pdist_get(pdist_get(series, "quantiles"), key);
    return (struct shown_figure){pdist_get_number(value, ""), false};
}

struct notation pdist_notation_for(const struct datum *series, struct notation notation,
                                   double value)
{
    enum { DIGITS = 4 };
    if (notation.decimals > 0 && fabs(value) > 2 * fabs(pdist_shown_figure(series, "p50").value))
        notation.decimals = (int)clamp(DIGITS - 1 - floor(log10(fabs(value) * notation.factor)), 0,
                                       notation.decimals);
    return notation;
}

struct phrase pdist_say_shown(const struct datum *series, struct notation notation, const char *key)
{
    struct shown_figure figure = pdist_shown_figure(series, key);
    struct phrase phrase = {"-"};
    if (!isnan(figure.value))
        snprintf(
            phrase.text, sizeof phrase.text, "%s%.60s", figure.is_lower_bound ? AT_LEAST : "",
            pdist_say_bare(pdist_notation_for(series, notation, figure.value), figure.value).text);
    return phrase;
}

struct phrase pdist_say_shown_alone(const struct datum *series, const char *key)
{
    struct shown_figure figure = pdist_shown_figure(series, key);
    struct phrase phrase = {"-"};
    if (!isnan(figure.value))
        snprintf(phrase.text, sizeof phrase.text, "%s%.60s", figure.is_lower_bound ? AT_LEAST : "",
                 pdist_say_value(figure.value, pdist_get_text(series, "unit")).text);
    return phrase;
}

struct phrase pdist_say_spread(const struct datum *series)
{
    struct phrase phrase = {"-"};
    if (pdist_get(series, "spread"))
        snprintf(phrase.text, sizeof phrase.text, "%s%.60s",
                 pdist_shown_figure(series, "p90").is_lower_bound ? AT_LEAST : "",
                 pdist_say_share(pdist_get_number(series, "spread")).text);
    return phrase;
}

void pdist_add_shown_figure(struct document *document, const struct datum *series,
                            struct notation notation, const char *key)
{
    struct shown_figure figure = pdist_shown_figure(series, key);
    pdist_add_span(document,
                   isnan(figure.value)     ? DIM
                   : figure.is_lower_bound ? CAUTION
                                           : PLAIN,
                   "%s", pdist_say_shown(series, notation, key).text);
    if (!isnan(figure.value))
        pdist_set_unit(document, notation.unit);
}

void pdist_add_series_name(struct document *document, enum emphasis emphasis,
                           const struct datum *series)
{
    pdist_add_span(document, emphasis, "%s",
                   pdist_text_or_empty(series, pdist_find(series, "label") ? "label" : "name"));
}

void pdist_add_heading(struct document *document, const struct datum *series, const char *against)
{
    document->leads = 0;
    pdist_add_block(document, BLOCK_HEADING);
    pdist_add_series_name(document, STRONG, series);
    pdist_set_subject(document, series);
    if (against && !pdist_text_is(series, "name", against))
        pdist_add_span(document, PLAIN, " against %s", against);
    const char *metric = pdist_text_or_empty(series, "metric");
    if (*metric && !pdist_text_is(series, "name", metric))
        pdist_add_span(document, PLAIN, " · %s", metric);
}

static void add_left_out(struct document *document, const struct datum *series, const char *key)
{
    uint64_t count = pdist_get_count(series, key);
    if (count > 0)
        pdist_extend_span(document, ", %s %s", pdist_say_count(count).text, key);
}

/* Where timeouts are only some of the failures, the share of all comes first. */
static void add_failures(struct document *document, const struct datum *series)
{
    double share = pdist_get_number(series, "failures/share");
    double of_note = pdist_get_number(pdist_get_note(series, NOTE_SLOW_FAILURES), "values/share");
    bool kept = pdist_get_count(series, "failed") == 0;
    size_t before = document->block_count;
    if (pdist_get_count(series, "n") == 0 || !(share > 0))
        return;
    if (share > of_note || (isnan(of_note) && (kept || share >= NOTABLE_FAILURES))) {
        pdist_add_block(document, BLOCK_SENTENCE);
        pdist_add_span(document, BAD, "%s of the attempts failed", pdist_say_share(share).text);
        pdist_add_span(document, PLAIN,
                       !isnan(of_note) ? "."
                       : kept          ? ", and the figures include them."
                                       : ", and the figures leave them out.");
    }
    if (pdist_lead_with_note(document, series, NOTE_SLOW_FAILURES, BAD) && !document->details &&
        !(share > of_note))
        pdist_mark_note_said(document, series, NOTE_FAILED_SAMPLES);
    if (document->block_count > before)
        pdist_advise(document, "Find out why.");
}

/* Figures say little while much fails, or is not known. */
static void add_worst_news(struct document *document, const struct datum *series)
{
    add_failures(document, series);
    pdist_lead_with_note(document, series, NOTE_CENSORED, BAD);
    pdist_lead_with_note(document, series, NOTE_DROPPED_LOAD, BAD);
    pdist_lead_with_note(document, series, NOTE_NEGATIVE_TIME, BAD);
    pdist_lead_with_note(document, series, NOTE_NEAR_OVERHEAD, CAUTION);
}

void pdist_add_date(struct document *document, double start)
{
    if (pdist_is_date(start))
        pdist_add_span(document, DIM, " · %s UTC", pdist_say_clock(start, NAN).text);
}

void pdist_add_series_heading(struct document *document, const struct datum *series)
{
    pdist_add_heading(document, series, NULL);
    uint64_t n = pdist_get_count(series, "n"), runs = pdist_get_count(series, "runs");
    pdist_add_span(document, PLAIN, " · %s sample%s", pdist_say_count(n).text, pdist_plural(n));
    if (runs > 1)
        pdist_extend_span(document, " in %s runs", pdist_say_count(runs).text);
    add_left_out(document, series, "skipped");
    add_left_out(document, series, "failed");
    add_left_out(document, series, "missing");
    if (pdist_get_flag(series, "higher_is_better"))
        pdist_extend_span(document, " · higher is better");
    pdist_add_date(document, pdist_get_number(series, "times/0"));
    if (document->details && pdist_get_text(series, "file"))
        pdist_add_span(document, DIM, " · %s", pdist_get_text(series, "file"));
    add_worst_news(document, series);
}

bool pdist_add_flat_answer(struct document *document, const struct datum *series)
{
    uint64_t n = pdist_get_count(series, "n");
    double min = pdist_get_number(series, "min");
    if (n > 0 && (min != pdist_get_number(series, "max") || pdist_find(series, "all_attempts")))
        return false;
    if (n == 0 && pdist_lead_with_note(document, series, NOTE_TOO_FEW_SAMPLES, BAD))
        return true;
    const char *unit = pdist_text_or_empty(series, "unit");
    pdist_add_block(document, BLOCK_SENTENCE);
    if (n == 0)
        pdist_add_span(document, BAD, "There are no usable samples.");
    else
        pdist_add_span(document, STRONG, "%s sample is %s.", n == 1 ? "The only" : "Every",
                       pdist_say_amount(min, unit).text);
    pdist_advise_by_finding(document,
                            pdist_get_note(series, n > 1 ? NOTE_CONSTANT : NOTE_TOO_FEW_SAMPLES));
    if (!document->details)
        pdist_mark_note_said(document, series, n > 1 ? NOTE_CONSTANT : NOTE_TOO_FEW_SAMPLES);
    return true;
}
