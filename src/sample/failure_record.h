/* How far an input shows the attempts that failed. */
#ifndef PDIST_SAMPLE_FAILURE_RECORD_H
#define PDIST_SAMPLE_FAILURE_RECORD_H

#include "base/notes.h"

/* From best to worst. A harness that drops a whole benchmark when it fails counts as the first:
 * each sample that it does give has succeeded. */
enum failure_record { FAILURES_RECORDED, FAILURES_PARTLY_RECORDED, FAILURES_NOT_RECORDED };

static inline enum failure_record worse_record(enum failure_record a, enum failure_record b)
{
    return a > b ? a : b;
}

/* Adds failures_unknown, unless all are recorded. `why` is the cause and the remedy, with no
 * capital to start it. */
void pdist_note_failure_record(struct notes *notes, enum failure_record record, const char *why);

/* The worst record that such notes tell of. A sketch stores its notes, and nothing else of this. */
enum failure_record pdist_noted_failure_record(const struct notes *notes);

#endif
