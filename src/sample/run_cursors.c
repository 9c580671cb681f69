#include "sample/run_cursors.h"

#include <stdlib.h>

struct run_cursor *pdist_run_cursors(const struct evidence *evidence)
{
    const struct series *series = evidence->series;
    size_t count = runs_with_values(series);
    struct run_cursor *cursors = calloc(count + 1, sizeof *cursors);
    if (!cursors)
        return NULL;
    for (size_t i = 0; i < series->length; i++)
        cursors[run_of(series, i)].next++;
    for (size_t run = 0, kept = 0; run < count; run++) {
        size_t length = cursors[run].next,
               warmup = evidence->run_skips ? evidence->run_skips[run] : 0;
        cursors[run] = length > warmup
                           ? (struct run_cursor){kept, warmup, evidence->run_starts[kept]}
                           : (struct run_cursor){NO_RUN, warmup, evidence->length};
        kept += length > warmup;
    }
    return cursors;
}
