/* Follows a series in the order of the input, and tells where the evidence has put each value. */
#ifndef PDIST_SAMPLE_RUN_CURSORS_H
#define PDIST_SAMPLE_RUN_CURSORS_H

#include "sample/evidence.h"

#define IN_WARMUP SIZE_MAX
#define NO_RUN SIZE_MAX

struct run_cursor {
    size_t run;    /* the evidence's number for it, or NO_RUN where all of it was warm-up */
    size_t warmup; /* values that are still to be skipped */
    size_t next;   /* the place of the next value that is not */
};

/* One for each of the series' runs, at its start, for free(). NULL if memory ran out. */
struct run_cursor *pdist_run_cursors(const struct evidence *evidence);

/* The place of the run's next value among the evidence's values, or IN_WARMUP. */
static inline size_t pass_value(struct run_cursor *cursor)
{
    if (cursor->warmup == 0)
        return cursor->next++;
    cursor->warmup--;
    return IN_WARMUP;
}

#endif
