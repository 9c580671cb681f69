#include "analysis/shared/reduction.h"

#include <math.h>

#include "analysis/shared/description.h"
#include "analysis/shared/each_series.h"
#include "sample/moments.h"
#include "stats/statistic.h"

bool pdist_reduce(const struct series *series, struct statistic statistic,
                  const struct analysis_options *options, struct reduction *reduction,
                  struct caveats *caveats)
{
    struct evidence evidence;
    bool done = pdist_open_as_asked(&evidence, series, options);
    *reduction = (struct reduction){NAN, evidence.sorted.n};
    caveats->skipped += evidence.skipped;
    caveats->sketched |= evidence.kind == EVIDENCE_SKETCH;
    caveats->rank_error = greater(caveats->rank_error, pdist_rank_error(&evidence.sorted));
    if (done && evidence.sorted.n > 0)
        reduction->value = pdist_statistic_of(&evidence.sorted, statistic, options->quantile_type);
    pdist_evidence_free(&evidence);
    return done;
}

void pdist_note_caveats(struct notes *notes, struct caveats caveats)
{
    if (caveats.sketched)
        pdist_note_approximation(notes, caveats.rank_error);
    if (caveats.skipped > 0)
        pdist_note(notes, NOTE_SKIPPED, "Left out %s sample%s as warm-up.",
                   pdist_say_count(caveats.skipped).text, pdist_plural(caveats.skipped));
}
