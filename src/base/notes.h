/* Findings that go with a result: what was seen, a likely cause, and what to do. */
#ifndef PDIST_BASE_NOTES_H
#define PDIST_BASE_NOTES_H

#include "base/common.h"

/* In the order that a reader should meet them: results list their notes by this rank. */
enum note_code {
    NOTE_SANITY,
    NOTE_NO_SAMPLES,
    NOTE_NEGATIVE_TIME,
    NOTE_OMISSION,
    NOTE_SLOW_FAILURES,
    NOTE_TOO_FEW_SAMPLES,
    NOTE_BEYOND_SAMPLES,
    NOTE_OPEN_BUCKET,
    NOTE_WIDE_BUCKETS,
    NOTE_CONSTANT,
    NOTE_FAILED_SAMPLES,
    NOTE_DROPPED_LOAD,
    NOTE_FAILURES_UNKNOWN,
    NOTE_FAILING_LOAD,
    NOTE_ADDED_TOTALS,
    NOTE_RUNNING_TOTALS,
    NOTE_REPEATED,
    NOTE_UNIT_ASSUMED,
    NOTE_BAD_ROWS,
    NOTE_TRUNCATED_ROW,
    NOTE_TOTALS_ROW,
    NOTE_MISSING_VALUES,
    NOTE_SKIPPED,
    NOTE_DIRECTION_ASSUMED,
    NOTE_NOT_GATED,
    NOTE_INTERRUPTED,
    NOTE_IMPRECISE,
    NOTE_CONTROL_GUESSED,
    NOTE_NEAR_OVERHEAD,
    NOTE_BATCHED,
    NOTE_LONG_OUTPUT,
    NOTE_SHORT_HISTORY,
    NOTE_BORROWED_NOISE,
    NOTE_SPLIT_SUITE,
    NOTE_UNMATCHED,
    NOTE_NO_PAUSES,
    NOTE_OVERLAPPING_FILES,
    NOTE_BRIEF_LOADS,
    NOTE_UNKNOWN_PARAMETER,
    NOTE_UNIT_UNKNOWN,
    NOTE_EXTRAPOLATION,
    NOTE_POOR_FIT,
    NOTE_AMBIGUOUS_GROWTH,
    NOTE_RESIDUAL_PATTERN,
    NOTE_NEGATIVE_OVERHEAD,
    NOTE_NOT_NORMAL,
    NOTE_WARMUP,
    NOTE_DRIFT,
    NOTE_MULTIMODAL,
    NOTE_TAIL_MISFIT,
    NOTE_COARSE_TIMER,
    NOTE_OUTLIERS,
    NOTE_SERIAL_DEPENDENCE,
    NOTE_WEAK_TEST,
    NOTE_BUCKETS,
    NOTE_APPROXIMATE,
    NOTE_CLOCKS_BACK,
    NOTE_UNORDERED,
    NOTE_NO_TIMES,
    NOTE_NO_FIELDS,
    NOTE_REORDERED,
    NOTE_THINNED,
    NOTE_NO_INTERVAL,
    NOTE_NO_RATIO,
    NOTE_SINGLE_RUN,
    NOTE_AT_BOUNDARY,
    NOTE_CODES
};

struct note {
    enum note_code code;
    char *message;
};

/* Starts zeroed. `failed` stays set after a failed allocation, and fails the result. */
struct notes {
    struct note *items;
    size_t count;
    bool failed;
};

/* The code as it stands in JSON. */
const char *pdist_note_name(enum note_code code);

/* Adds a note after those of the same or a higher rank. A message is one or two whole sentences. */
void pdist_note(struct notes *notes, enum note_code code, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Moves the notes with `code` up to the rank of `rank`. Call it once all notes are there. */
void pdist_promote_notes(struct notes *notes, enum note_code code, enum note_code rank);

void pdist_remove_notes(struct notes *notes, enum note_code code);

bool pdist_has_note(const struct notes *notes, enum note_code code);

void pdist_notes_add_all(struct notes *notes, const struct notes *more);
void pdist_notes_free(struct notes *notes);

/* Adds the notes on a series' missing and failed samples, if there are any. */
void pdist_note_left_out(struct notes *notes, uint64_t missing, uint64_t failed);

/* Copies all but those two, which are made anew from the sums where series are joined.
 * What each of many files says alike of its format is copied once. */
void pdist_copy_other_notes(struct notes *to, const struct notes *from);

#endif
