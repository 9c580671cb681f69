#include "analysis/shape.h"

#include <stdlib.h>

#include "base/text.h"

static double share_of(const struct mode *mode, uint64_t n)
{
    return (double)(mode->end - mode->first) / (double)n;
}

static void note_modes(const struct modes *modes, struct description *d)
{
    enum { MOST_LISTED = 4 };
    if (modes->count < 2)
        return;
    const struct mode *first = modes->at, *last = first + modes->count - 1;
    double nearest = INFINITY;
    for (const struct mode *mode = first; mode < last; mode++)
        nearest = lesser(nearest, mode[1].at - mode->at);
    struct notation notation = pdist_notation(d->series->unit, first->at, nearest);

    struct buffer list = {0};
    if (modes->count > MOST_LISTED)
        pdist_append(&list, "from %s to %s", pdist_say_measured(notation, first->at).text,
                     pdist_say_measured(notation, last->at).text);
    for (const struct mode *mode = first; mode <= last && modes->count <= MOST_LISTED; mode++)
        pdist_append(&list, "%s%s near %s", mode == first ? "" : ", ",
                     pdist_say_share(share_of(mode, d->n)).text,
                     pdist_say_measured(notation, mode->at).text);
    d->notes.failed |= list.failed;
    pdist_note(&d->notes, NOTE_MULTIMODAL,
               "%zu modes: %s. The work or the machine switches between states, such as cache "
               "hits, clock speeds or cores. Pin those down, or measure each apart.",
               modes->count, list.failed ? "" : list.text);
    free(list.text);
}

static void note_timer(const struct sorted *sorted, struct description *d)
{
    double tick = d->ticks.size;
    double ticks = (pdist_percentile(sorted, 75) - pdist_percentile(sorted, 25)) / tick;
    if (tick > 0 && ticks < 4.5 && d->n >= FEWEST_FOR_COMPACT)
        pdist_note(&d->notes, NOTE_COARSE_TIMER,
                   "The timer ticks every %s, and half the samples lie within %.0f tick%s, which "
                   "hides the shape of the noise. Use a finer clock, or time more work at once.",
                   pdist_say_value(tick, d->series->unit).text, greater(ticks, 1),
                   ticks < 1.5 ? "" : "s");
}

static void note_outliers(const struct noise_shape *shape, struct description *d)
{
    uint64_t count = shape->low_outliers + shape->high_outliers;
    if (count == 0)
        return;
    bool high = shape->high_outliers >= shape->low_outliers;
    struct buffer weight = {0};
    if (high && !isnan(shape->outliers_share_of_total))
        pdist_append(&weight, ", and %s of the total",
                     pdist_say_share(shape->outliers_share_of_total).text);
    d->notes.failed |= weight.failed;
    pdist_note(
        &d->notes, NOTE_OUTLIERS, "%s far outlier%s, %s to %s: %s of the samples%s. %s",
        pdist_say_count(count).text, pdist_plural(count), high ? "up" : "down",
        pdist_say_value(high ? d->max : d->min, d->series->unit).text,
        pdist_say_share((double)count / (double)d->n).text, weight.text ? weight.text : "",
        high == d->series->higher_is_better
            ? "Work that ends so early has often failed or been skipped: check those samples."
            : "Pauses like these come from other processes or from I/O. They sway the mean "
              "and the variance; trust the quantiles.");
    free(weight.text);
}

static void count_outliers(const struct sorted *sorted, const struct sorted *on_ticks,
                           const struct description *d, struct noise_shape *shape)
{
    const struct modes *modes = &shape->modes;
    shape->fences =
        pdist_find_fences(on_ticks, modes->at[0].end, modes->at[modes->count - 1].first);
    uint64_t first = pdist_count_below(on_ticks, shape->fences.low);
    uint64_t end = pdist_count_up_to(on_ticks, shape->fences.high);
    shape->low_outliers = first;
    shape->high_outliers = d->n - end;
    double sum = pdist_sum_of_ranks(sorted, 0, first, 0) + pdist_sum_of_ranks(sorted, end, d->n, 0);
    if (d->min >= 0)
        shape->outliers_share_of_total = sum > 0 ? sum / (d->moments.mean * (double)d->n) : 0;
}

void pdist_study_shape(const struct sample *sample, const struct sorted *on_ticks,
                       struct description *description, struct noise_shape *shape)
{
    *shape = (struct noise_shape){.outliers_share_of_total = NAN};
    if (description->n == 0)
        return;
    pdist_find_modes(on_ticks, &shape->modes);
    count_outliers(&sample->sorted, on_ticks, description, shape);
    note_modes(&shape->modes, description);
    note_timer(&sample->sorted, description);
    note_outliers(shape, description);
}

void pdist_put_shape(struct node series, const struct noise_shape *shape,
                     const struct description *description)
{
    uint64_t n = description->n, count = shape->low_outliers + shape->high_outliers;
    pdist_put_number(series, "resolution", n > 0 ? description->ticks.size : NAN);
    struct node outliers = pdist_put_object(series, "outliers");
    pdist_put_count(outliers, "count", count);
    pdist_put_number(outliers, "share", (double)count / (double)n);
    pdist_put_number(outliers, "share_of_total", shape->outliers_share_of_total);

    pdist_put_number(series, "modes", n > 0 ? (double)shape->modes.count : NAN);
    struct node locations = pdist_put_list(series, "mode_locations");
    for (size_t i = 0; i < shape->modes.count; i++) {
        struct node mode = pdist_put_object(locations, NULL);
        pdist_put_number(mode, "at", shape->modes.at[i].at);
        pdist_put_number(mode, "share", share_of(&shape->modes.at[i], n));
    }
}
