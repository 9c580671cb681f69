/* What shape is the noise, and which two numbers describe it? */
#include "analysis/analyses.h"
#include "analysis/each_series.h"
#include "analysis/model_keys.h"
#include "analysis/shape.h"
#include "analysis/steadiness.h"

struct findings {
    struct description description;
    struct noise_shape shape;
    struct steadiness steadiness;
    struct contest contest;
};

static bool study(const struct sample *sample, const struct sorted *on_ticks,
                  const struct options *options, struct findings *f)
{
    pdist_study_shape(sample, on_ticks, &f->description, &f->shape);
    if (!pdist_study_steadiness(sample, options, &f->description, &f->steadiness))
        return false;
    struct model_choice choice;
    struct failure checked_before;
    pdist_choose_models(options->models, &choice, &checked_before);
    struct evidence evidence = {
        {sample, f->description.ticks, f->steadiness.dependence}, on_ticks, f->shape.fences};
    return pdist_hold_contest(&choice, &evidence, options, &f->description, &f->contest);
}

static bool analyse(const struct sample *sample, const struct options *options, void *findings)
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

static void put_plots(struct node series, const struct findings *f)
{
    const struct entrant *shown = f->contest.best ? f->contest.best : f->contest.closest;
    struct node plots = pdist_put_object(series, "plots");
    struct node histogram = pdist_put_histogram(plots, &f->description.histogram);
    pdist_put_text(histogram, "model", shown ? shown->name : NULL);
    if (shown)
        pdist_put_expected_counts(histogram, &f->description.histogram, &shown->test.model,
                                  f->description.n);
    else
        pdist_put_null(histogram, "expected");
    pdist_put_order_plot(plots, &f->steadiness.plot);
}

static void put(struct node series, const void *findings, const struct options *options)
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

pdist_status pdist_put_fits(struct node root, const pdist_data *data, const struct options *options,
                            struct failure *failure)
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

pdist_status pdist_analyse_fit(const pdist_data *data, const struct options *options,
                               pdist_result **result, struct failure *failure)
{
    struct node root = pdist_result_start("fit");
    return pdist_result_finish(root, pdist_put_fits(root, data, options, failure), result);
}
