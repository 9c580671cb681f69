#include "analysis/fit/steadiness.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "sample/sort.h"
#include "stats/intervals.h"
#include "stats/statistic.h"
#include "stats/warmup.h"

/* The warm-up that at least half the runs have; or SIZE_MAX if memory ran out. */
static size_t usual_warmup(const struct evidence *evidence)
{
    double *counts = calloc(evidence->run_count, sizeof *counts);
    size_t found = counts ? 0 : SIZE_MAX;
    for (size_t run = 0; run < evidence->run_count && found != SIZE_MAX; run++) {
        found = pdist_find_warmup(evidence->values + evidence->run_starts[run],
                                  run_length(evidence, run), evidence->series->higher_is_better);
        counts[run] = (double)found;
    }
    double *sorted = found == SIZE_MAX ? NULL : pdist_sorted_copy(counts, evidence->run_count, 1);
    found = sorted ? (size_t)sorted[evidence->run_count / 2] : SIZE_MAX;
    free(sorted);
    free(counts);
    return found;
}

/* Between runs a step is their difference, which the intervals already include. */
static bool is_worth_a_note(const struct evidence *evidence, const struct phases *phases)
{
    for (const struct phase *p = phases->at; p < phases->at + phases->count; p++)
        if (p->kind == PHASE_DRIFT && 2 * (p->end - p->start) > evidence->length)
            return true;
    return evidence->run_count == 1 && level_moves(phases);
}

/* The usual level is that of the longest steady phase. Other steady phases share it if they are
 * nearer to it than halfway to the farthest level. */
static double share_moved(const struct phases *phases)
{
    const struct phase *first = first_after_warmup(phases), *end = phases->at + phases->count,
                       *usual = NULL;
    for (const struct phase *p = first; p < end; p++)
        if (p->kind == PHASE_STEADY && (!usual || p->end - p->start > usual->end - usual->start))
            usual = p;
    if (!usual)
        return 1;
    double farthest = 0, moved = 0;
    for (const struct phase *p = first; p < end; p++)
        farthest =
            greater(farthest, greater(fabs(p->first - usual->level), fabs(p->last - usual->level)));
    for (const struct phase *p = first; p < end; p++)
        if (p->kind == PHASE_DRIFT || 2 * fabs(p->level - usual->level) >= farthest)
            moved += (double)(p->end - p->start);
    return moved / (double)(end[-1].end - first->start);
}

static void note_movement(const struct steadiness *steadiness, struct description *d)
{
    struct value room[MOST_VALUES + 1];
    struct finding move = pdist_greatest_move(&steadiness->phases, d->series, room);
    pdist_note(&d->notes, NOTE_DRIFT,
               is_unsteady(steadiness) ? FINDING_UPON(&move, "levels_are_mixed") : move);
}

static bool study_order(const struct evidence *evidence, const struct timeline *timeline,
                        struct description *d, struct steadiness *steadiness)
{
    size_t warmup = usual_warmup(evidence);
    struct phases phases;
    if (warmup == SIZE_MAX || !pdist_slice_order(evidence, &steadiness->plot) ||
        !pdist_find_phases(evidence->values, evidence->length, warmup, &phases))
        return false;
    steadiness->warmup = (double)warmup;
    if (warmup > 0)
        pdist_note(&d->notes, NOTE_WARMUP,
                   FINDING("warmup", COUNT("count", warmup), COUNT("runs", evidence->run_count),
                           FLAG("higher_is_better", evidence->series->higher_is_better)));
    steadiness->phases = pdist_date_phases(&phases, evidence->run_count == 1 ? d->skipped : 0);
    if (is_worth_a_note(evidence, &phases)) {
        steadiness->explained = phases.explained;
        steadiness->moved = share_moved(&phases);
        note_movement(steadiness, d);
    }

    steadiness->dependence = pdist_dependence(timeline);
    steadiness->effective_n = (double)d->n / steadiness->dependence;
    if (steadiness->dependence > 1)
        pdist_note(&d->notes, NOTE_SERIAL_DEPENDENCE,
                   FINDING("serial_dependence", COUNT("n", d->n),
                           NUMBER("effective_n", steadiness->effective_n),
                           COUNT("runs", evidence->run_count)));
    return true;
}

static size_t place_of_median(const struct percentiles *percentiles)
{
    size_t place = 0;
    while (percentiles->at[place] < 50)
        place++;
    return place;
}

/* An interval narrows as 1 / sqrt(n). One that lies within a single tick, or among equal values,
 * has no width to go by, so the width is then what the density around the median implies. That of
 * buckets is mostly their own width, which more samples do not take away, so they go by
 * `margin`, the margin of error that the density within them implies. */
static double samples_needed(const struct sorted *sorted, struct description *d,
                             const struct intervals *intervals, double margin,
                             const struct analysis_options *options)
{
    size_t median = place_of_median(&options->quantiles);
    struct interval interval = intervals->quantiles[median];
    double wanted = options->precision * fabs(d->quantiles[median]);
    if (d->min < d->max && wanted <= d->ticks.size / 2) {
        pdist_note(&d->notes, NOTE_NO_INTERVAL,
                   FINDING("precision_below_tick", NUMBER("precision", options->precision),
                           FLAG("is_zero", wanted == 0)));
        return NAN;
    }
    double reach = (interval.high - interval.low) / 2;
    /* More samples take away only what chance adds to the median's bucket. */
    if (d->bounds) {
        double half_width =
            (d->bounds->quantiles[median].high - d->bounds->quantiles[median].low) / 2;
        if (!(half_width < wanted)) {
            pdist_note(&d->notes, NOTE_NO_INTERVAL,
                       FINDING("precision_below_bucket", NUMBER("precision", options->precision)));
            return NAN;
        }
        if (!(margin > 0))
            return NAN;
        reach = greater(reach - half_width, margin);
        wanted -= half_width;
    }
    if (reach < d->ticks.size || reach == 0) {
        double middle_half = pdist_percentile(sorted, 75) - pdist_percentile(sorted, 25);
        reach = pdist_normal_quantile(1 - options->alpha / 2) *
                greater(middle_half, d->ticks.size) / sqrt((double)d->n);
    }
    double needed = ceil((double)d->n * square(reach / wanted));
    /* Fewer than this have no interval for their median at all. */
    return isfinite(needed) ? greater(needed, ceil(1 - log2(options->alpha))) : NAN;
}

static void note_limits(const struct evidence *evidence, const struct steadiness *steadiness,
                        const struct percentiles *percentiles, struct description *d)
{
    struct buffer unbounded = {0};
    for (size_t i = 0; i < percentiles->count; i++)
        if (isnan(steadiness->intervals.quantiles[i].low))
            pdist_append(&unbounded, "%sp%s", unbounded.text ? ", " : "",
                         pdist_say_exactly(percentiles->at[i]).text);
    d->notes.failed |= unbounded.failed;
    bool has_extremes = percentiles->at[0] == 0 || percentiles->at[percentiles->count - 1] == 100;
    if (unbounded.text)
        pdist_note(&d->notes, NOTE_NO_INTERVAL,
                   FINDING("no_quantile_interval", NAME("percentiles", unbounded.text),
                           FLAG("has_extremes", has_extremes)));
    free(unbounded.text);
    if (evidence->independent)
        return;
    if (evidence->kind == EVIDENCE_BUCKETS)
        pdist_note(&d->notes, NOTE_UNORDERED, FINDING("buckets_have_no_order"));
    else if (!evidence->ordered && evidence->kind != EVIDENCE_SKETCH)
        pdist_note(&d->notes, NOTE_UNORDERED, FINDING("values_have_no_order"));
    if (evidence->run_count == 1)
        pdist_note(&d->notes, NOTE_SINGLE_RUN, FINDING("single_run"));
}

static struct interval quantile_interval(const struct evidence *evidence,
                                         const struct description *d, double percent,
                                         struct estimate estimate, double alpha)
{
    if (!d->all_attempts)
        return pdist_evidence_quantile_interval(evidence, percent, estimate, alpha);
    struct interval found =
        pdist_censored_quantile_interval(evidence, &d->censoring, percent, estimate, alpha);
    return isnan(found.low) || isnan(found.high) ? (struct interval){NAN, NAN} : found;
}

/* Lower bounds, and slow samples that a heavy tail has not yet shown, can only raise the mean. So
 * the lower end holds where the upper does not. */
static struct interval mean_interval(const struct evidence *evidence, struct description *d,
                                     struct estimate estimate, double alpha)
{
    struct interval found = pdist_evidence_mean_interval(evidence, &d->moments, estimate, alpha);
    if (d->all_attempts) {
        /* The mean of the bounds also varies with how many attempts were stopped. */
        const struct sorted *stopped = &d->censoring.stopped;
        double n = (double)attempt_count(&evidence->sorted, &d->censoring),
               least = d->all_attempts->mean.value, squares = 0;
        for (size_t i = 0; i < stopped->length; i++)
            squares += (double)samples_in(stopped, i) * square(stopped->values[i] - least);
        squares += stopped->n > 0 ? (double)d->n * square(d->moments.mean - least) : 0;
        double margin = hypot((d->moments.mean - found.low) * (double)d->n / n,
                              pdist_normal_quantile(1 - alpha / 2) * sqrt(squares) / n);
        double floor = d->all_attempts->min.value >= 0 ? 0 : -INFINITY;
        return (struct interval){greater(least - margin, floor), INFINITY};
    }
    double hill = pdist_hill_estimate(&evidence->sorted, d->ticks.size);
    if (hill > HEAVY_TAIL && isfinite(found.high)) {
        found.high = INFINITY;
        pdist_note(&d->notes, NOTE_NO_INTERVAL,
                   FINDING("mean_of_heavy_tail", NUMBER("tail_index", 1 / hill)));
    }
    return found;
}

/* `percentiles` are those of the samples at which the options' percentiles of all attempts lie. */
static bool find_intervals(const struct evidence *evidence, const struct timeline *timeline,
                           const struct percentiles *percentiles,
                           const struct analysis_options *options, struct description *d,
                           struct steadiness *steadiness)
{
    struct intervals *intervals = &steadiness->intervals;
    struct estimates estimates;
    if (!pdist_estimate_statistics(evidence, &d->moments, timeline, percentiles,
                                   options->quantile_type, &estimates))
        return false;
    intervals->mean = mean_interval(evidence, d, estimates.mean, options->alpha);
    for (size_t i = 0; i < percentiles->count; i++)
        intervals->quantiles[i] = quantile_interval(evidence, d, options->quantiles.at[i],
                                                    estimates.quantiles[i], options->alpha);
    for (size_t high = 1; high < percentiles->count; high++)
        for (size_t low = 0; low < high; low++)
            pdist_order_intervals(&intervals->quantiles[low], &intervals->quantiles[high]);
    if (d->all_attempts)
        pdist_note(&d->notes, NOTE_NO_INTERVAL, FINDING("intervals_of_lower_bounds"));
    struct estimate median = estimates.quantiles[place_of_median(&options->quantiles)];
    steadiness->samples_needed =
        samples_needed(&evidence->sorted, d, intervals,
                       median.error * pdist_normal_quantile(1 - options->alpha / 2), options);
    return true;
}

bool pdist_study_steadiness(const struct evidence *evidence, const struct analysis_options *options,
                            struct description *description, struct steadiness *steadiness)
{
    struct description *d = description;
    bool ordered = evidence->ordered && d->n > 0;
    bool is_known = ordered || (evidence->independent && d->n > 0);
    *steadiness = (struct steadiness){.dependence = 1,
                                      .intervals.percentiles = &options->quantiles,
                                      .effective_n = is_known ? (double)d->n : NAN,
                                      .warmup = ordered ? 0 : NAN,
                                      .intervals.mean = {NAN, NAN},
                                      .samples_needed = NAN};
    for (size_t i = 0; i < options->quantiles.count; i++)
        steadiness->intervals.quantiles[i] = steadiness->intervals.mean;
    if (d->n < 2)
        return true;

    struct percentiles percentiles = options->quantiles;
    for (size_t i = 0; i < percentiles.count; i++)
        percentiles.at[i] =
            pdist_percent_of_samples(&evidence->sorted, &d->censoring, percentiles.at[i]);
    struct timeline *timeline = NULL;
    bool done = true;
    if (pdist_can_have_timeline(evidence, &d->moments)) {
        timeline = pdist_timeline(evidence, &d->moments, &percentiles, options->workers.threads);
        done = timeline && study_order(evidence, timeline, d, steadiness);
    }
    done = done && find_intervals(evidence, timeline, &percentiles, options, d, steadiness);
    free(timeline);
    /* A reading says only which tick the truth is nearest to. */
    for (size_t i = 0; i < options->quantiles.count; i++) {
        steadiness->intervals.quantiles[i].low -= d->ticks.size / 2;
        steadiness->intervals.quantiles[i].high += d->ticks.size / 2;
    }
    if (d->min < d->max)
        note_limits(evidence, steadiness, &options->quantiles, d);
    return done;
}

/* ---- In the result ---- */

static void put_interval(struct node map, const char *key, struct interval interval)
{
    (isfinite(interval.low) && isinf(interval.high) ? pdist_put_bounds : pdist_put_interval)(
        map, key, interval.low, interval.high);
}

static void fill_intervals(struct node map, const void *owner)
{
    const struct intervals *found = &((const struct steadiness *)owner)->intervals;
    put_interval(map, "mean", found->mean);
    for (size_t i = 0; i < found->percentiles->count; i++)
        put_interval(map, pdist_quantile_key(found->percentiles->at[i]).text, found->quantiles[i]);
}

static bool unsteady(const void *steadiness)
{
    return is_unsteady(steadiness);
}

static const struct property steadiness_properties[] = {
    {"effective_n", "How many independent samples these are worth. Null where there is no order.",
     VALUE(struct steadiness, effective_n)},
    {"warmup", "How many samples at the start are not yet steady.",
     VALUE(struct steadiness, warmup)},
    {INCLUDE(struct steadiness, phases, pdist_phases_schema)},
    {"unsteady",
     "Steps or drifts are so large, and last for so much of the run, that the samples are not of "
     "one distribution.",
     COMPUTED(unsteady)},
    {"intervals",
     "The confidence intervals of the mean and of each quantile, over all attempts where some are "
     "censored. The upper end is null where a heavy tail, a lower bound or an open bucket leaves "
     "it open.",
     FILLED_MAP(fill_intervals, JSON_OPEN_INTERVAL), .column = "p50 mean"},
    {"samples_needed",
     "How many samples in all would bring the median's interval within --precision.",
     VALUE(struct steadiness, samples_needed)},
};
const struct schema pdist_steadiness_schema =
    SCHEMA("steadiness", struct steadiness, steadiness_properties);
