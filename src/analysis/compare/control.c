#include "analysis/compare/control.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "analysis/shared/each_series.h"
#include "base/threads.h"
#include "base/units.h"
#include "stats/statistic.h"

/* What a control has in common with a benchmark besides the metric, from the closest fit down. */
enum likeness { SAME_IDENTITY, SAME_NAME, SAME_PARAMETERS, SAME_METRIC, LIKENESSES };

struct candidates {
    size_t first, count;
};

static struct span key_of(const struct series *series, enum likeness likeness, struct buffer *key)
{
    struct series_facts facts = pdist_facts_of(series);
    if (likeness == SAME_PARAMETERS || likeness == SAME_METRIC)
        facts.name = "";
    if (likeness == SAME_NAME || likeness == SAME_METRIC)
        facts.parameter_count = 0;
    pdist_identity_key(key, &facts);
    pdist_append(key, "%d", (int)likeness);
    return key->failed ? span_of("") : (struct span){key->text, key->length};
}

static bool index_controls(struct controls *controls)
{
    struct buffer key = {0};
    bool done = true;
    for (size_t i = 0, number; done && i < controls->count * LIKENESSES; i++) {
        struct span span =
            key_of(controls->items[i / LIKENESSES].series, (enum likeness)(i % LIKENESSES), &key);
        done = !key.failed && pdist_dictionary_add(&controls->likenesses, span, &number);
        if (done && controls->candidates[number].count++ == 0)
            controls->candidates[number].first = i / LIKENESSES;
    }
    free(key.text);
    return done;
}

struct measuring {
    struct overhead *items;
    struct analysis_options options;
    atomic_bool failed;
};

/* The overhead of a typical call: its mean or minimum if that is compared, and else its median. */
static void measure_overhead(void *shared, size_t index, size_t worker)
{
    (void)worker;
    struct measuring *measuring = shared;
    const struct analysis_options *options = &measuring->options;
    struct overhead *overhead = &measuring->items[index];
    struct series cost = *overhead->series;
    cost.higher_is_better = false; /* nothing is subtracted from a rate */
    bool own = options->stat.kind == STATISTIC_MEAN || options->stat.percent == 0;
    struct evidence evidence;
    bool done = pdist_open_as_asked(&evidence, &cost, options);
    overhead->level.value = NAN;
    if (done && evidence.length > 0) {
        done = pdist_estimate_level(&evidence, own ? options->stat : MEDIAN, options->quantile_type,
                                    &overhead->level);
        overhead->level.error = isnan(overhead->level.error) ? 0 : overhead->level.error;
        overhead->noise =
            pdist_percentile(&evidence.sorted, 90) - pdist_percentile(&evidence.sorted, 10);
    }
    pdist_evidence_free(&evidence);
    if (!done)
        measuring->failed = true;
}

bool pdist_open_controls(struct controls *controls, const pdist_data *data,
                         const struct analysis_options *options)
{
    controls->items = calloc(data->count + 1, sizeof *controls->items);
    controls->candidates = calloc(data->count + 1, LIKENESSES * sizeof *controls->candidates);
    if (!controls->items || !controls->candidates)
        return false;
    controls->count = data->count;
    for (size_t i = 0; i < data->count; i++)
        controls->items[i].series = data->series[i];
    struct measuring measuring = {controls->items, *options, false};
    measuring.options.workers.threads = data->count == 1 ? options->workers.threads : 1;
    pdist_parallel(options->workers.threads, data->count, measure_overhead, &measuring);
    return !measuring.failed && index_controls(controls);
}

void pdist_controls_free(struct controls *controls)
{
    free(controls->items);
    free(controls->candidates);
    pdist_dictionary_free(&controls->likenesses);
}

bool pdist_choose_control(const struct controls *controls, const struct series *benchmark,
                          struct chosen_control *chosen)
{
    struct buffer key = {0};
    struct candidates best = {0};
    for (size_t i = 0, number; i < LIKENESSES && best.count != 1; i++)
        if (pdist_dictionary_find(&controls->likenesses, key_of(benchmark, (enum likeness)i, &key),
                                  &number) &&
            (best.count == 0 || controls->candidates[number].count == 1))
            best = controls->candidates[number];
    free(key.text);
    double factor;
    if (best.count == 0 && controls->count == 1 &&
        pdist_unit_factor(controls->items->series->unit, benchmark->unit, &factor))
        best.count = 1;
    bool found = best.count > 0 && controls->items[best.first].series->length > 0;
    *chosen = (struct chosen_control){found ? &controls->items[best.first] : NULL,
                                      found && best.count > 1};
    return !key.failed;
}

struct overhead pdist_overhead_in(const struct overhead *overhead, const char *unit)
{
    double factor = 1;
    pdist_unit_factor(overhead->series->unit, unit, &factor);
    struct overhead converted = *overhead;
    converted.level.value *= factor;
    converted.level.error *= factor;
    converted.noise *= factor;
    return converted;
}
