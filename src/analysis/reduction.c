#include "analysis/reduction.h"

#include <math.h>

#include "analysis/each_series.h"
#include "stats/statistic.h"

bool pdist_reduce(const struct series *series, struct statistic statistic,
                  const struct options *options, struct reduction *reduction)
{
    struct sample sample;
    bool done = pdist_open_as_asked(&sample, series, options);
    *reduction = (struct reduction){NAN, sample.sorted.n, sample.skipped};
    if (done && sample.sorted.n > 0)
        reduction->value = pdist_statistic_of(&sample.sorted, statistic, options->quantile_type);
    pdist_sample_free(&sample);
    return done;
}

void pdist_note_skipped(struct notes *notes, uint64_t skipped)
{
    if (skipped > 0)
        pdist_note(notes, NOTE_SKIPPED, "Left out %s sample%s as warm-up.",
                   pdist_say_count(skipped).text, pdist_plural(skipped));
}
