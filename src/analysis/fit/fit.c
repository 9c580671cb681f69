#include "analysis/fit/fit.h"

#include <stdlib.h>

#include "analysis/fit/model_notes.h"
#include "analysis/shared/series_order.h"

/* Outliers with this share of the total sway the mean by a third, and so matter more than the shape
 * of the rest. */
static const double DOMINANT_OUTLIERS = 0.25;

/* The closest of the models that are not featured, or NULL. */
static const struct candidate *rival(const struct model_selection *selection)
{
    const struct candidate *found = NULL;
    for (const struct candidate *e = selection->candidates;
         e < selection->candidates + selection->count; e++)
        if (e != featured(selection) && e->verdict != UNTESTABLE &&
            (!found || e->gap.size < found->gap.size))
            found = e;
    return found;
}

/* Even 30 samples of exponential noise lie this far from their model only once in twenty times. */
static const double FAR_OFF = 0.2;

/* The distance, the count of modes and the two numbers each see their own side of the samples.
 * Where they disagree, none of them may claim more than the others allow. */
static void reconcile(struct fit *f)
{
    struct description *d = &f->description;
    bool has_modes = f->shape.modes.count > 1;
    d->compact.adequate &= !has_modes;
    d->is_compact_doubted = is_unsteady(&f->steadiness);
    for (size_t i = 0; i < f->models.selection.count; i++) {
        struct candidate *e = &f->models.selection.candidates[i];
        bool is_exponential = strcmp(e->name, "exponential") == 0;
        if (is_exponential && e->verdict == REJECTED) {
            d->is_compact_doubted = true;
            d->compact.adequate &= e->gap.size < FAR_OFF;
        }
        if (e->verdict <= REJECTED || e->standing == STANDS_WEAK)
            continue;
        if (pdist_has_note(&d->notes, NOTE_HIDDEN_FLOOR))
            e->standing = STANDS_COARSE;
        else if ((has_modes && !e->is_mixture) || is_unsteady(&f->steadiness) ||
                 (is_exponential && pdist_two_numbers_fail(d)))
            e->standing = STANDS_PARTIAL;
    }
}

static bool study_models(const struct conditions *conditions,
                         const struct analysis_options *options, struct fit *f)
{
    const struct observations *o = conditions->observations;
    if (!pdist_select_model(conditions, options, &f->models.selection))
        return false;
    reconcile(f);
    pdist_study_far_tail(conditions, &f->description, &f->models);
    pdist_note_models(&f->models.selection, conditions, &f->shape, &f->description);
    const struct candidate *shown = featured(&f->models.selection);
    f->of_featured =
        (struct expectation){shown, &f->description.histogram, o->total, o->truncation};
    f->of_rival = f->of_featured;
    f->of_rival.candidate = rival(&f->models.selection);
    if (shown)
        pdist_trace_fit(o, &f->description.histogram, &shown->model, shown->gap, &f->plots);
    return true;
}

static bool study_order_and_shape(const struct evidence *evidence, const struct sorted *on_ticks,
                                  const struct analysis_options *options, struct fit *f)
{
    return pdist_study_steadiness(evidence, options, &f->description, &f->steadiness) &&
           pdist_study_shape(evidence, on_ticks,
                             has_several_levels(&f->steadiness) ? &f->steadiness.phases.phases
                                                                : NULL,
                             &f->description, &f->shape);
}

static bool study_noise(const struct evidence *evidence, const struct sorted *on_ticks,
                        const struct analysis_options *options, struct fit *f)
{
    struct description *d = &f->description;
    if (!study_order_and_shape(evidence, on_ticks, options, f) ||
        !pdist_find_profile(evidence, d, &f->profile))
        return false;
    struct observations o;
    bool done = pdist_open_observations(&o, evidence, on_ticks, &d->censoring,
                                        options->truncated_below, f->shape.fences) &&
                study_models(&(struct conditions){evidence, &o, d->ticks, f->steadiness.dependence},
                             options, f);
    pdist_observations_free(&o);
    if (f->shape.outliers_share_of_total > DOMINANT_OUTLIERS)
        pdist_promote_notes(&d->notes, NOTE_OUTLIERS, NOTE_WARMUP);
    if (is_unsteady(&f->steadiness))
        pdist_promote_notes(&d->notes, NOTE_DRIFT, NOTE_FAILURES_UNKNOWN);
    return done;
}

static bool describe_and_study(const struct evidence *evidence,
                               const struct analysis_options *options, struct fit *f,
                               bool (*study)(const struct evidence *, const struct sorted *,
                                             const struct analysis_options *, struct fit *))
{
    pdist_describe_sample(evidence, options, &f->description);
    if (f->description.ticks.size == 0)
        return study(evidence, &evidence->sorted, options, f);
    struct sorted on_ticks;
    bool done = pdist_group_by_tick(&evidence->sorted, f->description.ticks, &on_ticks) &&
                study(evidence, &on_ticks, options, f);
    pdist_sorted_free(&on_ticks);
    return done;
}

static bool analyse(const struct evidence *evidence, const struct analysis_options *options,
                    void *findings)
{
    return describe_and_study(evidence, options, findings, study_noise);
}

bool pdist_study_without_models(const struct evidence *evidence,
                                const struct analysis_options *options, struct fit *fit)
{
    return describe_and_study(evidence, options, fit, study_order_and_shape);
}

static void release(void *findings)
{
    free(((struct fit *)findings)->models.selection.candidates);
}

/* ---- In the result ---- */

static const char *expecting_model(const void *owner)
{
    const struct candidate *candidate = ((const struct expectation *)owner)->candidate;
    return candidate ? candidate->name : NULL;
}

static void fill_expected(struct node list, const void *owner)
{
    const struct expectation *e = owner;
    pdist_put_expected_counts(list, e->histogram, &e->candidate->model, e->total, e->truncation);
}

static const struct property expectation_properties[] = {
    {"model", NULL, COMPUTED(expecting_model), .may_be_null = true},
    {"expected", NULL, FILLED_VALUES(fill_expected, JSON_NUMBER),
     .null_unless = AT(struct expectation, candidate)},
};
static const struct schema expectation_schema =
    SCHEMA("expectation", struct expectation, expectation_properties);

static const struct property histogram_properties[] = {
    {INCLUDE(struct fit, description.histogram, pdist_histogram_schema)},
    {INCLUDE(struct fit, of_featured, expectation_schema)},
    {"rival", NULL, OBJECT(struct fit, of_rival, expectation_schema)},
};
static const struct schema histogram_schema =
    SCHEMA("fitted_histogram", struct fit, histogram_properties);

static const struct property plots_properties[] = {
    {INCLUDE(struct fit, description, pdist_rank_schema)},
    {INCLUDE(struct fit, description, pdist_p99_schema)},
    {"histogram", NULL, GROUP(histogram_schema),
     .null_unless = AT(struct fit, description.histogram.bin_count)},
    {INCLUDE(struct fit, plots, pdist_fit_plots_schema)},
    {"order", NULL, OBJECT(struct fit, steadiness.plot, pdist_order_plot_schema),
     .null_unless = AT(struct fit, steadiness.plot.slice_count)},
};
static const struct schema plots_schema = SCHEMA("fit_plots", struct fit, plots_properties);

static const struct property series_properties[] = {
    {INCLUDE(struct fit, description, pdist_description_schema)},
    {INCLUDE(struct fit, models, pdist_models_schema)},
    {"resolution", "The timer's tick, or 0 where the values are as good as continuous.",
     VALUE(struct fit, description.ticks.size), .null_unless = AT(struct fit, description.n)},
    {INCLUDE(struct fit, shape, pdist_shape_schema)},
    {INCLUDE(struct fit, steadiness, pdist_steadiness_schema)},
    {"profile",
     "What check --shape holds later runs to. A rate is turned into a time for it. Null with under "
     "20 samples, or if the median is not positive.",
     OBJECT(struct fit, profile, pdist_profile_schema),
     .null_unless = AT(struct fit, profile.runs)},
    {PLOTS(plots_schema)},
};
const struct schema pdist_fitted_series_schema =
    SCHEMA("fitted_series", struct fit, series_properties);

static const char *const estimator_words[] = {
    [ESTIMATOR_ROBUST] = "robust", [ESTIMATOR_MLE] = "mle"};
static const char *const test_words[] = {[TEST_KS] = "ks", [TEST_AD] = "ad"};

static const struct property settings_properties[] = {
    {"estimator", NULL, WORD(struct analysis_options, estimator, estimator_words)},
    {"test", "The test on which the verdicts rest.",
     WORD(struct analysis_options, test, test_words)},
    {"truncated_below", "Null without --truncated-below.",
     VALUE(struct analysis_options, truncated_below)},
    {"alpha", "The --alpha in force.", VALUE(struct analysis_options, alpha)},
    {"tolerance", "The --tolerance in force.", VALUE(struct analysis_options, tolerance)},
    {"precision", "The --precision in force.", VALUE(struct analysis_options, precision)},
};
const struct schema pdist_fit_settings_schema =
    SCHEMA("fit_settings", struct analysis_options, settings_properties);

static const struct property fit_properties[] = {
    {INCLUDE_AT(struct study, options, pdist_fit_settings_schema)},
    {INCLUDE_GROUP(pdist_order_schema)},
    {SERIES_IN_ORDER(pdist_fitted_series_schema)},
};
const struct schema pdist_fit_schema =
    SCHEMA("fit", struct study, fit_properties, .rows = "series",
           .columns = IDENTITY_COLUMNS
           "," FIGURE_COLUMNS "," NOISE_COLUMNS
           ",notes,failed_share,failed_p50,censored,lower_bounds,mean_low,mean_high,"
           "model_spec,model_log_likelihood,model_aic,model_bic,model_mean,model_sd,model_a2,"
           "spread,compact_verdict,model_standing,all_attempts");

/* A bucket may begin below the truncation, and hold only what was seen. */
static double highest_that_least_may_be(const struct series *series)
{
    double least = series->totals.n > 0 ? series->totals.min : INFINITY;
    for (size_t i = 0; i < series->length; i++)
        least = lesser(least, series->buckets ? series->buckets[i].high : series->values[i]);
    return least;
}

static pdist_status check_request(const pdist_data *data, const struct analysis_options *options,
                                  struct work *work)
{
    for (size_t i = 0; i < data->count && options->truncated_below > -INFINITY; i++) {
        double least = highest_that_least_may_be(data->series[i]);
        if (least < options->truncated_below)
            return pdist_fail(work->failure, PDIST_BAD_ARGUMENT,
                              "'%.100s' has a sample of %s, below --truncated-below %s; give the "
                              "limit in the samples' own unit",
                              data->series[i]->name, pdist_say_exactly(least).text,
                              pdist_say_exactly(options->truncated_below).text);
    }
    struct model_choice *choice = NEW_ARRAY(&work->scratch, struct model_choice, 1);
    return choice ? pdist_choose_models(options, choice, work->failure)
                  : pdist_fail_memory(work->failure);
}

pdist_status pdist_fit_each(const pdist_data *data, const struct analysis_options *options,
                            const struct follow_up *follow_up, struct study *study,
                            struct work *work)
{
    static const struct series_analysis fit = {
        .schema = &pdist_fitted_series_schema, analyse, release};
    *study = (struct study){0};
    pdist_status status = check_request(data, options, work);
    return status == PDIST_OK ? pdist_study_each_series(data, options, &fit, follow_up, study, work)
                              : status;
}

pdist_status pdist_analyse_fit(const pdist_data *data, const struct analysis_options *options,
                               struct work *work)
{
    struct study study;
    pdist_status status = pdist_fit_each(data, options, NULL, &study, work);
    if (status == PDIST_OK)
        status = pdist_put_ranked_study(work, &pdist_fit_schema, &study);
    pdist_study_free(&study);
    return status;
}
