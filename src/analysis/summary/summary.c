#include "analysis/summary/summary.h"

#include "analysis/shared/description.h"
#include "analysis/shared/each_series.h"

static bool analyse(const struct evidence *evidence, const struct analysis_options *options,
                    void *findings)
{
    pdist_describe_sample(evidence, options, findings);
    return true;
}

static void put(struct node series, const void *findings, const struct analysis_options *options)
{
    const struct description *description = findings;
    pdist_put_description(series, description, options);
    pdist_put_notes(series, &description->notes);
    pdist_put_histogram(pdist_put_object(series, "plots"), &description->histogram);
}

static void release(void *findings)
{
    pdist_notes_free(&((struct description *)findings)->notes);
}

void pdist_put_summaries(struct node root, const pdist_data *data,
                         const struct analysis_options *options)
{
    static const struct series_analysis summary = {sizeof(struct description), analyse, put,
                                                   release};
    pdist_put_each_series(root, data, options, &summary);
}

pdist_status pdist_analyse_summary(const pdist_data *data, const struct analysis_options *options,
                                   pdist_result **result, struct failure *failure)
{
    (void)failure;
    struct node root = pdist_result_start("summary");
    pdist_put_summaries(root, data, options);
    return pdist_result_finish(root, PDIST_OK, result);
}
