#include "report/plot.h"

#include <math.h>

/* The least of 1, 2 or 5 times a power of ten that reaches `least`. */
static double round_step(double least)
{
    double power = pow(10, floor(log10(least))), ratio = least / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

struct axis_ticks pdist_axis_ticks(const struct axis *axis, double parts)
{
    /* Ticks are round in the unit that is shown. The slack keeps one that lies on an end. */
    const double factor = axis->notation.factor, slack = 1e-9;
    double shown_step = round_step((axis->high - axis->low) * factor / parts);
    if (axis->counts)
        shown_step = greater(shown_step, 1);

    struct axis_ticks ticks = {.step = shown_step / factor, .notation = axis->notation};
    ticks.first = ceil(axis->low / ticks.step - slack) * ticks.step;
    ticks.count = (size_t)clamp((axis->high - ticks.first) / ticks.step + 1 + slack, 0, parts + 1);
    if (ticks.notation.decimals >= 0)
        ticks.notation.decimals = (int)clamp(-floor(log10(shown_step) + slack), 0, 20);
    return ticks;
}

struct phrase pdist_tick_label(const struct axis *axis, const struct axis_ticks *ticks,
                               size_t index)
{
    double value = ticks->first + (double)index * ticks->step;
    if (fabs(value) < ticks->step / 2)
        value = 0;
    return axis->counts ? pdist_say_whole(value) : pdist_say_bare(ticks->notation, value);
}
