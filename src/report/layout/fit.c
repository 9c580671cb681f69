#include "report/layout/fit.h"

#include <math.h>

#include "report/layout/figures.h"
#include "report/layout/fit_plots.h"
#include "report/layout/layout.h"
#include "report/layout/models.h"
#include "report/layout/notes.h"
#include "report/layout/overview.h"
#include "report/layout/plots.h"
#include "report/layout/ranking.h"
#include "report/layout/series.h"
#include "report/layout/suite_news.h"
#include "report/layout/two_numbers.h"

/* Beyond this many series, a page gives each only its histogram and its order. */
enum { MOST_FULLY_PICTURED = 30 };

static struct phrase say_location(const struct datum *series, const struct datum *owner,
                                  const char *path)
{
    return pdist_say_measured(pdist_series_notation(series), pdist_get_number(owner, path));
}

static struct phrase say_size(const struct datum *series, const struct datum *owner,
                              const char *path)
{
    return pdist_say_value(pdist_get_number(owner, path), pdist_get_text(series, "unit"));
}

/* "62% peak at 1.75 ms, 38% peak at 2.35 ms" */
static void extend_by_modes(struct document *document, const struct datum *series)
{
    for (size_t i = 0; i < pdist_get_length(series, "mode_locations"); i++) {
        const struct datum *mode = pdist_get_item(series, "mode_locations", i);
        pdist_extend_span(document, "%s%s peak at %s", i > 0 ? ", " : "",
                          pdist_say_share(pdist_get_number(mode, "share")).text,
                          say_location(series, mode, "at").text);
    }
}

/* The name of the only model that was tried, or NULL. */
static const char *lone_model(const struct datum *series)
{
    return pdist_get(series, "models/1") ? NULL : pdist_get_text(series, "models/0/name");
}

static void describe_failure(struct document *document, const struct datum *series,
                             const struct datum *closest)
{
    const char *name = pdist_text_or_empty(closest, "name");
    if (lone_model(series)) {
        pdist_add_span(document, BAD, "The %s model does not fit", name);
        pdist_add_span(document, PLAIN, ": it");
    } else {
        pdist_add_span(document, BAD, "No model fits");
        pdist_add_span(document, PLAIN, ": the closest, %s,", name);
    }
    pdist_extend_span(document, " misplaces %s of the samples",
                      pdist_say_share(pdist_get_number(closest, "ks/d")).text);
}

/* The verdict is on the bulk, and must not be taken for one on the tail. */
static void add_reach(struct document *document, const struct datum *series,
                      const struct datum *model)
{
    double holds_to = pdist_get_number(model, "holds_to");
    if (!pdist_get_note(series, NOTE_TAIL_MISFIT))
        return;
    if (isnan(holds_to))
        pdist_add_span(document, CAUTION, " only below p90");
    else
        pdist_add_span(document, CAUTION, " only up to p%g", holds_to);
}

static void add_tail_model(struct document *document, const struct datum *series)
{
    const struct datum *tail = pdist_get(series, "tail"), *model = pdist_get(tail, "model");
    if (!tail)
        return;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, PLAIN, "The tail model takes the slowest %s, above %s:",
                   pdist_say_share(pdist_get_number(tail, "share")).text,
                   say_location(series, tail, "threshold").text);
    pdist_add_components(document, series, model);
    if (!pdist_text_is(model, "name", "mixture"))
        pdist_extend_span(
            document, " the excess is lognormal, with a median of %s and a shape of %.2f.",
            pdist_say_value(pdist_get_number(model, "params/scale"), pdist_get_text(series, "unit"))
                .text,
            pdist_get_number(model, "params/shape"));
}

/* Of a model that passes its test, and yet fits only in part. */
static const char *what_it_misses(const struct datum *series, const struct datum *model)
{
    if (pdist_get_flag(series, "unsteady"))
        return "the moving level";
    bool misses_modes =
        pdist_get(series, "mode_locations/1") && !pdist_get(model, "params/components");
    return misses_modes ? "the modes" : "the extremes";
}

static void add_best_model(struct document *document, const struct datum *series)
{
    const struct datum *model = pdist_featured_model(series);
    struct judgement judgement = pdist_judgement_of(model);
    const char *name = pdist_text_or_empty(model, "name");
    if (judgement.kind == NOT_TESTED &&
        (pdist_lead_with_note(document, series, NOTE_WIDE_BUCKETS, CAUTION) ||
         pdist_lead_with_note(document, series, NOTE_TOO_FEW_SAMPLES, CAUTION)))
        return;
    pdist_add_block(document, BLOCK_SENTENCE);
    if (judgement.kind == NOT_TESTED) {
        pdist_add_span(document, CAUTION, "No model could be tested");
    } else if (pdist_shown_figure(series, "p10").value == pdist_shown_figure(series, "p90").value) {
        pdist_add_span(document, CAUTION, "Most samples read %s, so no model says much",
                       pdist_say_shown_alone(series, "p50").text);
    } else if (judgement.kind == DOES_NOT_FIT) {
        describe_failure(document, series, model);
    } else if (pdist_text_is(model, "standing", "weak") && !lone_model(series)) {
        pdist_add_span(document, CAUTION, "The samples say too little to choose a model");
        pdist_add_span(document, PLAIN, "; %s is only a first guess", name);
    } else {
        pdist_add_span(document, PLAIN, "The %smodel is %s%s: ", lone_model(series) ? "" : "best ",
                       pdist_get(model, "params/components") ? "a "
                       : pdist_get_flag(model, "mirrored")   ? "mirrored "
                                                             : "",
                       name);
        if (pdist_text_is(model, "standing", "partial"))
            pdist_add_span(document, judgement.emphasis, "%s, but it misses %s",
                           pdist_text_or_empty(model, "verdict"), what_it_misses(series, model));
        else
            pdist_add_span(document, judgement.emphasis, "%s", judgement.phrase);
        if (judgement.emphasis == GOOD)
            add_reach(document, series, model);
    }
    pdist_extend_span(document, ".");
}

static void explain_unbounded_mean(struct document *document, const struct datum *series)
{
    if (document->details || pdist_get(series, "quantile_bounds") ||
        !pdist_get(series, "intervals/mean/0") || pdist_get(series, "intervals/mean/1"))
        return;
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_make_block_optional(document);
    pdist_add_span(document, DIM, "\u221e means that a tail like this could hide any mean.");
}

static void add_samples_needed(struct document *document, const struct datum *root,
                               const struct datum *series)
{
    double needed = pdist_get_number(series, "samples_needed");
    double precision = pdist_get_number(root, "precision");
    if (isnan(precision) || !(needed > (document->details ? 0 : pdist_get_number(series, "n"))))
        return;
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_make_block_optional(document);
    pdist_add_span(document, DIM, "Knowing the median to %g%% takes about %s samples.",
                   100 * precision, pdist_say_about(needed).text);
}

/* Continues the caption of the figures. With details, the note says it in full. */
static void add_scope_of_intervals(struct document *document, const struct datum *series,
                                   bool has_intervals)
{
    if (document->details || !pdist_get_note(series, NOTE_SINGLE_RUN))
        return;
    if (has_intervals)
        pdist_add_span(document, DIM, "; intervals are for this run only");
    pdist_mark_note_said(document, series, NOTE_SINGLE_RUN);
}

/* What the analysis found even where it was not worth a note. */
static void add_findings(struct document *document, const struct datum *series)
{
    static const struct {
        const char *path, *title;
    } counts[] = {
        {"effective_n", "as if independent"},
        {"warmup", "warm-up samples"},
        {"outliers/count", "far outliers"},
        {"modes", "modes"},
    };
    pdist_add_block(document, BLOCK_TABLE);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        pdist_add_column(document, COLUMN_NUMBER, counts[i].title);
    pdist_add_column(document, COLUMN_NUMBER, "timer tick");
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        double count = pdist_get_number(series, counts[i].path);
        pdist_add_span(document, PLAIN, "%s", isnan(count) ? "-" : pdist_say_whole(count).text);
    }
    bool ticks = pdist_get_number(series, "resolution") > 0;
    pdist_add_span(document, PLAIN, "%s",
                   ticks ? say_size(series, series, "resolution").text : "none");
    if (pdist_get_length(series, "mode_locations") > 1) {
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, DIM, "Modes: ");
        extend_by_modes(document, series);
    }
}

/* A compact report has one plot. Where the level moves, a histogram would hide that. */
static void add_plots(struct document *document, const struct datum *root,
                      const struct datum *series)
{
    bool shows_order = pdist_get_flag(series, "unsteady") && pdist_get(series, "plots/order");
    if (document->details || !shows_order)
        pdist_add_histogram(document, series, document->is_compact);
    if (pdist_get_length(root, "series") <= MOST_FULLY_PICTURED)
        pdist_add_fit_plots(document, series);
    if (document->details || shows_order)
        pdist_add_order_plot(document, series, document->is_compact);
}

static void add_report(struct document *document, const struct datum *root,
                       const struct datum *series)
{
    bool details = document->details;
    document->is_compact = !details;
    if (!pdist_add_two_numbers(document, series, false))
        pdist_add_median(document, series);
    add_best_model(document, series);
    add_scope_of_intervals(
        document, series, pdist_add_figures(document, series, 1 - pdist_get_number(root, "alpha")));
    explain_unbounded_mean(document, series);
    add_samples_needed(document, root, series);
    add_plots(document, root, series);
    if (pdist_featured_model(series))
        pdist_add_models(document, root, series);
    if (details) {
        pdist_add_components(document, series, pdist_get(series, "models/mixture"));
        add_tail_model(document, series);
        add_findings(document, series);
    }
}

static bool has_no_fit(const struct datum *series)
{
    return pdist_judgement_of(pdist_featured_model(series)).kind == DOES_NOT_FIT;
}

static void add_overall_models(struct document *document, const struct datum *list)
{
    size_t count = pdist_get_length(list, ""), tally[JUDGEMENTS] = {0};
    for (size_t i = 0; i < count; i++)
        tally[pdist_judgement_of(pdist_featured_model(pdist_get_item(list, "", i))).kind]++;
    pdist_add_block(document, BLOCK_SENTENCE);
    if (tally[FITS] + tally[DOES_NOT_FIT] == 0) {
        pdist_add_span(document, CAUTION,
                       tally[NOT_TESTED] == count
                           ? "None has enough distinct values to test a model."
                           : "No model is shown to fit any of them.");
        return;
    }
    const char *lone = lone_model(pdist_get_item(list, "", 0));
    pdist_add_span(document, PLAIN, "%s%s model fits %s of them", lone ? "The " : "A",
                   lone ? lone : "",
                   tally[FITS] == 0       ? "none"
                   : tally[FITS] == count ? "each"
                                          : pdist_say_count(tally[FITS]).text);
    if (tally[FITS] > 0)
        pdist_name_items(document, list, has_no_fit, ", but not ");
    if (tally[MAY_FIT] > 0)
        pdist_extend_span(document, "; for %s (marked ?) the fit is in doubt",
                          pdist_say_count(tally[MAY_FIT]).text);
    if (tally[NOT_TESTED] > 0)
        pdist_extend_span(document, "; %s cannot be tested",
                          pdist_say_count(tally[NOT_TESTED]).text);
    pdist_extend_span(document, ".");
}

static bool is_unsteady(const struct datum *series)
{
    return pdist_get_flag(series, "unsteady");
}

/* Names the series whose level moves, and returns whether there are any. */
static bool add_unsteady(struct document *document, const struct datum *list)
{
    if (pdist_count_items(list, is_unsteady) == 0)
        return false;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, CAUTION, "The median moves during the run");
    pdist_name_items(document, list, is_unsteady, " in ");
    pdist_extend_span(document, ".");
    return true;
}

static void add_overall_answer(struct document *document, const struct datum *list)
{
    const char *advice = pdist_add_two_numbers_of_many(document, list);
    if (!advice)
        pdist_add_extremes(document, list, true);
    size_t second = document->block_count;
    if (add_unsteady(document, list))
        advice = "Find out why levels move{? with {pdist explain}} before you quote those series.";
    pdist_add_noisiest(document, list);
    pdist_yield_from(document, second);
    if (!advice)
        advice = pdist_any_has_many_samples(list) ? "Quote the percentiles in the table."
                                                  : TAKE_MORE_OF_EACH;
    pdist_advise(document, advice);
    add_overall_models(document, list);
}

static void add_model_cell(struct document *document, const struct datum *series)
{
    const struct datum *model = pdist_featured_model(series);
    struct judgement judgement = pdist_judgement_of(model);
    if (judgement.kind >= DOES_NOT_FIT)
        pdist_add_span(document, judgement.emphasis,
                       judgement.kind == NOT_TESTED ? "-"
                       : lone_model(series)         ? "rejected"
                                                    : "none fits");
    else
        pdist_add_span(document, judgement.emphasis, "%s%s", pdist_text_or_empty(model, "name"),
                       judgement.kind == MAY_FIT ? "?" : "");
}

void pdist_lay_out_fit(struct document *document, const struct datum *root)
{
    static const struct overview overview = {add_overall_answer, add_model_cell, add_report};
    pdist_add_all_series(document, root, &overview);
}
