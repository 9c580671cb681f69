#include "analysis/shared/each_series.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/threads.h"
#include "stats/warmup.h"

struct skipping {
    struct skip skip;
    bool higher_is_better;
};

static size_t count_to_skip(const void *shared, const double *values, size_t length)
{
    const struct skipping *s = shared;
    return s->skip.automatic ? pdist_find_warmup(values, length, s->higher_is_better)
                             : s->skip.count;
}

bool pdist_open_as_asked(struct evidence *evidence, const struct series *series,
                         const struct analysis_options *options)
{
    struct skipping skipping = {options->skip, series->higher_is_better};
    return pdist_evidence_open(evidence, series, count_to_skip, &skipping,
                               options->workers.threads);
}

struct batch {
    const pdist_data *data;
    const struct analysis_options *options;
    const struct series_analysis *analysis;
    char *findings;
    size_t long_length; /* series from this length on get all threads, one after another */
    atomic_bool failed;
};

static void analyse_one(struct batch *batch, size_t index, const struct analysis_options *options)
{
    if (batch->failed)
        return;
    struct evidence evidence;
    void *findings = batch->findings + index * batch->analysis->findings_size;
    if (!pdist_open_as_asked(&evidence, batch->data->series[index], options) ||
        !batch->analysis->analyse(&evidence, options, findings))
        batch->failed = true;
    pdist_evidence_free(&evidence);
}

static void analyse_if_short(void *shared, size_t index, size_t worker)
{
    struct batch *batch = shared;
    if (batch->data->series[index]->length >= batch->long_length)
        return;
    if (worker == 0)
        pdist_report_progress(&batch->options->workers, "analysing",
                              (double)index / (double)batch->data->count);
    struct analysis_options alone = *batch->options;
    alone.workers.threads = 1;
    alone.workers.progress = NULL;
    analyse_one(batch, index, &alone);
}

static void analyse_all(struct batch *batch)
{
    const pdist_data *data = batch->data;
    size_t total = 0, short_count = 0;
    for (size_t i = 0; i < data->count; i++)
        total += data->series[i]->length;
    batch->long_length = total / (2 * batch->options->workers.threads) + 1;
    for (size_t i = 0; i < data->count; i++) {
        if (data->series[i]->length < batch->long_length) {
            short_count++;
            continue;
        }
        pdist_report_progress(&batch->options->workers, "analysing", -1);
        analyse_one(batch, i, batch->options);
    }
    pdist_parallel(min_size(batch->options->workers.threads, short_count), data->count,
                   analyse_if_short, batch);
}

void pdist_put_each_series(struct node root, const pdist_data *data,
                           const struct analysis_options *options,
                           const struct series_analysis *analysis)
{
    char *findings = calloc(max_size(data->count, 1), analysis->findings_size);
    if (!findings) {
        pdist_mark_failed(root);
        return;
    }
    struct batch batch = {data, options, analysis, findings, 0, false};
    analyse_all(&batch);
    if (batch.failed)
        pdist_mark_failed(root);
    struct node list = pdist_put_list(root, "series");
    for (size_t i = 0; i < data->count; i++) {
        if (!batch.failed)
            analysis->put(pdist_put_object(list, NULL), findings + i * analysis->findings_size,
                          options);
        analysis->release(findings + i * analysis->findings_size);
    }
    pdist_put_labels(list);
    free(findings);
}
