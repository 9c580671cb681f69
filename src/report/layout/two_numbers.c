#include "report/layout/two_numbers.h"

#include <stdio.h>

#include "report/layout/layout.h"
#include "report/layout/notes.h"
#include "report/layout/ranking.h"
#include "report/layout/series.h"

static const struct verdict {
    const char *key, *word, *verb, *modal;
    enum emphasis emphasis;
} verdicts[] = {
    {"enough", "enough", "are enough", "can", GOOD},
    {"maybe_enough", "maybe enough", "may be enough", "may", CAUTION},
    {"not_enough", "not enough", "are not enough", "cannot", CAUTION},
    {NULL, "cannot be judged", NULL, NULL, DIM},
};
enum { ENOUGH, MAYBE_ENOUGH, NOT_ENOUGH, UNJUDGED };

/* Samples that say less than this many unrelated ones give only rough percentiles. */
static const double FEW_UNRELATED = 100;

/* A shorter warm-up, as a share of the samples, hardly moves a percentile, and is left to its note.
 */
static const double NOTABLE_WARMUP = 0.005;

static size_t verdict_of(const struct datum *series)
{
    size_t i = 0;
    while (i < UNJUDGED && !pdist_text_is(series, "compact/verdict", verdicts[i].key))
        i++;
    return i;
}

/* Where it is within a wide bucket, or beyond the last edge, the floor is no figure to quote. */
static bool is_floor_known(const struct datum *series)
{
    return pdist_get(series, "compact/floor") &&
           (!pdist_get(series, "quantile_bounds") || verdict_of(series) != UNJUDGED);
}

/* A move that is slight beside the scale is not why two numbers fail, however clearly it shows. */
static bool moves_notably(const struct datum *series)
{
    const double slight = 0.1; /* of the scale: the error that the two numbers are allowed */
    const struct datum *move = pdist_get(pdist_get_note(series, NOTE_DRIFT), "values");
    double size = fabs(pdist_get_number(move, "to") - pdist_get_number(move, "from"));
    return pdist_get_flag(pdist_find(series, "unsteady"), "") &&
           !(size < slight * pdist_get_number(series, "compact/scale") &&
             pdist_get(series, "compact/departure"));
}

static struct phrase say_floor(const struct datum *series)
{
    return pdist_say_measured(pdist_series_notation(series),
                              pdist_get_number(series, "compact/floor"));
}

static struct phrase say_scale(const struct datum *series)
{
    return pdist_find(series, "all_attempts") || !pdist_get(series, "compact/scale")
               ? (struct phrase){"unknown"}
               : pdist_say_value(pdist_get_number(series, "compact/scale"),
                                 pdist_get_text(series, "unit"));
}

/* A percentile with fewer than ten samples beyond it is too unsure to quote. */
static const char *highest_to_quote(const struct datum *series)
{
    uint64_t n = pdist_get_count(series, "n");
    return n >= 1000 ? "p99" : n >= 200 ? "p95" : "p90";
}

/* "p10 574.7, median 731.2 and p99 1543 µs" */
static void extend_by_percentiles(struct document *document, const struct datum *series)
{
    const double needs_own_unit = 1000; /* times the median, as from ms to s */
    const char *key = highest_to_quote(series);
    struct notation notation = pdist_series_notation(series);
    double median = pdist_shown_figure(series, "p50").value;
    const char *space = *notation.unit ? " " : "";
    pdist_extend_span(document, "p10 %s, median %s", pdist_say_shown(series, notation, "p10").text,
                      pdist_say_shown(series, notation, "p50").text);
    if (median > 0 && pdist_shown_figure(series, key).value > needs_own_unit * median)
        pdist_extend_span(document, "%s%s and %s %s", space, notation.unit, key,
                          pdist_say_shown_alone(series, key).text);
    else
        pdist_extend_span(document, " and %s %s%s%s", key,
                          pdist_say_shown(series, notation, key).text, space, notation.unit);
}

/* "the median steps up by 52%" */
static void extend_by_move(struct document *document, const struct datum *move)
{
    double from = pdist_get_number(move, "from"), to = pdist_get_number(move, "to");
    const char *direction = pdist_get_text(move, "direction");
    if (direction && from > 0 && to > 0 && to < 10 * from)
        pdist_extend_span(document, "the median %s %s by %s",
                          pdist_get_flag(move, "is_step") ? "steps" : "drifts", direction,
                          pdist_say_share(fabs(to / from - 1)).text);
    else
        pdist_extend_span(document, "the level moves during the run");
}

/* The shape in a few words, as the reason for the verdict. */
static void extend_by_shape(struct document *document, const struct datum *series)
{
    static const char *const words[][2] = {
        {"many_equal", "many samples are equal"},
        {"far_outliers", "there are far outliers"},
        {"longer_tail", "the noise has a long tail"},
        {"far_below", "a few lie far below the rest"},
        {"left_skew", "the noise is skewed to the left"},
        {"symmetric", "the noise is nearly symmetric"},
        {"no_sharp_floor", "few samples are near the floor"},
        {"shorter_tail", "the noise has a short tail"},
        {"crowded_floor", "the samples crowd the floor"},
        {"lower_bounds", "the tail is cut off"},
    };
    size_t modes = pdist_get_length(pdist_find(series, "mode_locations"), ""), i = 0;
    while (i < COUNT_OF(words) && !pdist_text_is(series, "compact/departure", words[i][0]))
        i++;
    if (verdict_of(series) == ENOUGH)
        pdist_extend_span(document, "the noise is exponential");
    else if (moves_notably(series))
        extend_by_move(document, pdist_get(pdist_get_note(series, NOTE_DRIFT), "values"));
    else if (modes > 1 && !pdist_find(series, "all_attempts"))
        pdist_extend_span(document, "the noise has %zu modes", modes);
    else if (verdict_of(series) == MAYBE_ENOUGH || i == COUNT_OF(words))
        pdist_extend_span(document, "the noise is roughly exponential");
    else
        pdist_extend_span(document, "%s", words[i][1]);
}

/* Figures that mix levels are not worth quoting, so those come first. */
static void add_advice(struct document *document, const struct datum *series)
{
    if (moves_notably(series)) {
        pdist_advise(document, "Find out why{? with {pdist explain}} before you quote figures that "
                               "mix the levels.");
        return;
    }
    uint64_t warmup = pdist_get_count(
        pdist_find(pdist_get(pdist_get_note(series, NOTE_WARMUP), "values"), "count"), "");
    if ((double)warmup >= NOTABLE_WARMUP * pdist_get_number(series, "n"))
        pdist_advise_with(document,
                          "Add {--skip auto}, since the first {count#sample looks|{count} samples "
                          "look} like a warm-up.",
                          FINDING("skip", COUNT("count", warmup)));
    if (verdict_of(series) == ENOUGH) {
        pdist_advise(document,
                     "Quote the floor and the scale; every percentile follows from them.");
        return;
    }
    if (!pdist_advise(document,
                      verdict_of(series) == MAYBE_ENOUGH ? "To be safe, quote " : "Quote "))
        return;
    extend_by_percentiles(document, series);
    bool is_unsure = pdist_get_note(series, NOTE_SERIAL_DEPENDENCE) &&
                     pdist_get_number(series, "effective_n") < FEW_UNRELATED;
    pdist_extend_span(document, is_unsure ? ", but repeat the run." : ".");
}

static void add_hidden_floor(struct document *document, const struct datum *series)
{
    if (!pdist_lead_with_note(document, series, NOTE_HIDDEN_FLOOR, STRONG)) {
        pdist_add_block(document, BLOCK_SENTENCE);
        pdist_add_span(document, PLAIN, "The buckets leave the floor or the scale unsure.");
        pdist_advise(document, "Record with narrower buckets, or a wider range.");
    }
}

bool pdist_add_two_numbers(struct document *document, const struct datum *series, bool yields)
{
    const struct verdict *verdict = &verdicts[verdict_of(series)];
    if (!is_floor_known(series)) {
        add_hidden_floor(document, series);
        return false;
    }
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, STRONG, "The floor (min) is %s, and the scale (mean - min) is %s.",
                   say_floor(series).text, say_scale(series).text);
    if (yields)
        pdist_yield_to_advice(document);
    if (!verdict->verb) {
        pdist_lead_with_note(document, series, NOTE_TOO_FEW_SAMPLES, CAUTION);
        return true;
    }
    pdist_add_block(document, BLOCK_SENTENCE);
    if (yields)
        pdist_yield_to_advice(document);
    pdist_add_span(document, verdict->emphasis, "Floor and scale %s as a summary", verdict->verb);
    pdist_add_span(document, PLAIN, ": ");
    extend_by_shape(document, series);
    pdist_extend_span(document, ".");
    add_advice(document, series);
    return true;
}

void pdist_add_two_numbers_briefly(struct document *document, const struct datum *series)
{
    const struct verdict *verdict = &verdicts[verdict_of(series)];
    if (is_floor_known(series))
        pdist_add_span(document, PLAIN, "; floor %s, scale %s: ", say_floor(series).text,
                       say_scale(series).text);
    else
        pdist_add_span(document, PLAIN, "; floor and scale hidden by buckets: ");
    pdist_add_span(document, verdict->emphasis, "%s", verdict->word);
}

static bool is_enough(const struct datum *series)
{
    return verdict_of(series) == ENOUGH;
}

const char *pdist_add_two_numbers_of_many(struct document *document, const struct datum *list)
{
    size_t count = pdist_get_length(list, ""), tally[COUNT_OF(verdicts)] = {0};
    for (size_t i = 0; i < count; i++)
        tally[verdict_of(pdist_get_item(list, "", i))]++;
    if (tally[UNJUDGED] == count)
        return NULL;
    pdist_add_block(document, BLOCK_SENTENCE);
    if (tally[ENOUGH] > 0 && tally[ENOUGH] < count) {
        pdist_add_span(document, PLAIN, "Floor (min) and scale (mean - min) can sum up");
        pdist_name_items(document, list, is_enough, " only ");
        pdist_extend_span(document, ".");
        return "For the others, quote the percentiles in the table.";
    }
    size_t verdict = tally[ENOUGH] ? ENOUGH : tally[NOT_ENOUGH] ? NOT_ENOUGH : MAYBE_ENOUGH;
    pdist_add_span(document, PLAIN,
                   "Floor (min) and scale (mean - min) %s sum up %s of the %s series.",
                   verdicts[verdict].modal,
                   tally[verdict] < count  ? pdist_say_count(tally[verdict]).text
                   : verdict == NOT_ENOUGH ? "any"
                                           : "each",
                   pdist_say_count(count).text);
    return verdict == ENOUGH ? "Quote those two numbers{?, which {--brief} lists}."
                             : "Quote the percentiles in the table instead.";
}
