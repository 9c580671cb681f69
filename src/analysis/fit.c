/* What shape is the noise, and which two numbers describe it? */
#include "analysis/analyses.h"
#include "analysis/each_series.h"
#include "analysis/fit_plots.h"
#include "analysis/model_keys.h"
#include "analysis/shape.h"
#include "analysis/steadiness.h"

struct findings {
    struct description description;
    struct noise_shape shape;
    struct steadiness steadiness;
    struct contest contest;
    struct fit_plots plots;
};

static bool study(const struct sample *sample, const struct sorted *on_ticks,
                  const struct analysis_options *options, struct findings *f)
{
    pdist_study_shape(sample, on_ticks, &f->description, &f->shape);
    if (!pdist_study_steadiness(sample, options, &f->description, &f->steadiness))
        return false;
    struct model_choice choice;
    struct failure checked_before;
    pdist_choose_models(options->models, &choice, &checked_before);
    struct evidence evidence = {
        {sample, f->description.ticks, f->steadiness.dependence}, on_ticks, f->shape.fences};
    if (!pdist_hold_contest(&choice, &evidence, options, &f->description, &f->contest))
        return false;
    /* Outliers that sway the mean this much matter more than the shape of the rest. */
    if (f->shape.outliers_share_of_total > 0.25)
        pdist_promote_notes(&f->description.notes, NOTE_OUTLIERS, NOTE_WARMUP);
    const struct entrant *shown = featured(&f->contest);
    if (shown)
        pdist_trace_fit(on_ticks, &f->description.histogram, &shown->test.model, shown->test.gap,
                        &f->plots);
    return true;
}

static bool analyse(const struct sample *sample, const struct analysis_options *options,
                    void *findings)
{
    struct findings *f = findings;
    pdist_describe_sample(sample, options, &f->description);
    if (f->description.ticks.size == 0)
        return study(sample, &sample->sorted, options, f);
    struct sorted on_ticks;
    bool done = pdist_group_by_tick(&sample->sorted, f->description.ticks, &on_ticks) &&
                study(sample, &on_ticks, options, f);
    pdist_sorted_free(&on_ticks);
    return done;
}

/* The closest of the models that are not featured, or NULL. */
static const struct entrant *rival(const struct contest *contest)
{
    const struct entrant *found = NULL;
    for (const struct entrant *e = contest->entrants; e < contest->entrants + contest->count; e++)
        if (e != featured(contest) && e->verdict != UNTESTABLE &&
            (!found || e->test.gap.size < found->test.gap.size))
            found = e;
    return found;
}

static void put_expectation(struct node node, const struct entrant *entrant,
                            const struct description *description)
{
    pdist_put_text(node, "model", entrant ? entrant->name : NULL);
    if (entrant)
        pdist_put_expected_counts(node, &description->histogram, &entrant->test.model,
                                  description->n);
    else
        pdist_put_null(node, "expected");
}

static void put_plots(struct node series, const struct findings *f)
{
    struct node plots = pdist_put_object(series, "plots");
    struct node histogram = pdist_put_histogram(plots, &f->description.histogram);
    put_expectation(histogram, featured(&f->contest), &f->description);
    put_expectation(pdist_put_object(histogram, "rival"), rival(&f->contest), &f->description);
    pdist_put_fit_plots(plots, &f->plots);
    pdist_put_order_plot(plots, &f->steadiness.plot);
}

static void put(struct node series, const void *findings, const struct analysis_options *options)
{
    const struct findings *f = findings;
    pdist_put_description(series, &f->description, options);
    pdist_put_contest(series, &f->contest);
    pdist_put_shape(series, &f->shape, &f->description);
    pdist_put_steadiness(series, &f->steadiness, options);
    pdist_put_notes(series, &f->description.notes);
    put_plots(series, f);
}

static void release(void *findings)
{
    pdist_notes_free(&((struct findings *)findings)->description.notes);
}

pdist_status pdist_put_fits(struct node root, const pdist_data *data,
                            const struct analysis_options *options, struct failure *failure)
{
    static const struct series_analysis fit = {sizeof(struct findings), analyse, put, release};
    struct model_choice choice;
    pdist_status status = pdist_choose_models(options->models, &choice, failure);
    if (status != PDIST_OK)
        return status;
    pdist_put_number(root, "alpha", options->alpha);
    pdist_put_number(root, "tolerance", options->tolerance);
    pdist_put_number(root, "precision", options->precision);
    pdist_put_each_series(root, data, options, &fit);
    return PDIST_OK;
}

pdist_status pdist_analyse_fit(const pdist_data *data, const struct analysis_options *options,
                               pdist_result **result, struct failure *failure)
{
    struct node root = pdist_result_start("fit");
    return pdist_result_finish(root, pdist_put_fits(root, data, options, failure), result);
}
