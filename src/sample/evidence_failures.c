/* A series' failed attempts, set among the runs and values of its evidence. */
#include <stdlib.h>

#include "sample/evidence.h"
#include "sample/run_cursors.h"
#include "sample/series_sketch.h"

/* Gives each attempt after the warm-up the evidence's run, position and unit. `cursors` go on with
 * one for each of the series' empty runs. */
static void place_attempts(struct failures *failures, const struct evidence *evidence,
                           struct run_cursor *cursors)
{
    const struct series *series = evidence->series;
    for (size_t i = 0, passed = 0; i < series->attempts.count; i++) {
        struct failed_attempt attempt = series->attempts.at[i];
        for (; passed < attempt.position; passed++)
            pass_value(&cursors[run_of(series, passed)]);
        struct run_cursor *cursor =
            &cursors[attempt.run + (attempt.in_empty_run ? runs_with_values(series) : 0)];
        /* A short warm-up must not excuse a long outage at the start. */
        if (cursor->warmup > 0 &&
            (attempt.is_kept || failures->skipped + attempt.count <= evidence->skipped)) {
            failures->skipped += attempt.count;
            continue;
        }
        if (cursor->run == NO_RUN)
            cursor->run = failures->run_count++;
        attempt.run = (uint32_t)cursor->run;
        attempt.in_empty_run = cursor->run >= evidence->run_count;
        attempt.position = cursor->next;
        attempt.duration *= evidence->factor;
        failures->each[failures->length++] = attempt;
    }
}

/* A counting sort, which keeps the order within each run. */
static bool gather_attempts(struct failures *failures)
{
    size_t *starts = calloc(failures->run_count + 1, sizeof *starts);
    struct failed_attempt *each = starts ? calloc(failures->length + 1, sizeof *each) : NULL;
    if (each) {
        for (size_t i = 0; i < failures->length; i++)
            starts[failures->each[i].run + 1]++;
        for (size_t run = 1; run < failures->run_count; run++)
            starts[run] += starts[run - 1];
        for (size_t i = 0; i < failures->length; i++)
            each[starts[failures->each[i].run]++] = failures->each[i];
        free(failures->each);
        failures->each = each;
    }
    free(starts);
    return each != NULL;
}

static bool arrange_attempts(struct failures *failures, const struct evidence *evidence)
{
    const struct failed_attempts *attempts = &evidence->series->attempts;
    size_t filled = runs_with_values(evidence->series), runs = filled + attempts->empty_runs;
    struct run_cursor *first = pdist_run_cursors(evidence);
    struct run_cursor *cursors = first ? reallocarray(first, runs + 1, sizeof *cursors) : NULL;
    failures->each = calloc(attempts->count, sizeof *failures->each);
    bool done = cursors && failures->each;
    for (size_t run = filled; done && run < runs; run++)
        cursors[run] = (struct run_cursor){NO_RUN, 0, evidence->length};
    if (done)
        place_attempts(failures, evidence, cursors);
    free(cursors ? cursors : first);
    return done && (failures->run_count <= 1 || gather_attempts(failures));
}

static uint64_t samples_in_run(const struct evidence *evidence, size_t run)
{
    if (!evidence->counts)
        return run_length(evidence, run);
    uint64_t samples = 0;
    for (size_t i = evidence->run_starts[run]; i < evidence->run_starts[run + 1]; i++)
        samples += evidence->counts[i];
    return samples;
}

static bool tally_runs(struct failures *failures, const struct evidence *evidence)
{
    struct attempt_tally *runs = failures->runs = calloc(failures->run_count + 1, sizeof *runs);
    if (!runs)
        return false;
    for (size_t run = 0; run < evidence->run_count; run++)
        runs[run].attempts = samples_in_run(evidence, run);
    for (size_t i = 0; i < failures->length; i++) {
        const struct failed_attempt *attempt = &failures->each[i];
        runs[attempt->run].failed += attempt->count;
        *(attempt->is_kept ? &failures->kept : &runs[attempt->run].attempts) += attempt->count;
    }
    for (size_t run = 0; run < failures->run_count; run++) {
        failures->all.failed += runs[run].failed;
        failures->all.attempts += runs[run].attempts;
    }
    return true;
}

static bool list_durations(const struct failures *failures, struct series *durations)
{
    for (size_t i = 0; i < failures->length; i++) {
        const struct failed_attempt *attempt = &failures->each[i];
        if (isnan(attempt->duration))
            continue;
        if (!pdist_series_reserve(durations, 1) ||
            (attempt->count > 1 && !pdist_series_keep_counts(durations)))
            return false;
        if (durations->counts)
            durations->counts[durations->length] = attempt->count;
        durations->values[durations->length++] = attempt->duration;
        durations->total += attempt->count;
    }
    return true;
}

static bool join_sketched_durations(const struct evidence *evidence, struct series *durations)
{
    struct pdist_sketch sketch = {0};
    bool done = pdist_sketch_add_sketch(&sketch, evidence->series->attempts.durations);
    pdist_sketch_scale(&sketch, evidence->factor);
    done = done && pdist_sketch_add_series(&sketch, durations) &&
           pdist_sketch_into_series(&sketch, durations);
    pdist_sketch_clear(&sketch);
    return done;
}

static bool open_durations(struct failures *failures, const struct evidence *evidence)
{
    struct series *durations = failures->own_series =
        pdist_series_new(&(struct series_facts){.name = "", .metric = ""}, NULL);
    return durations && list_durations(failures, durations) &&
           (!evidence->series->attempts.durations ||
            join_sketched_durations(evidence, durations)) &&
           pdist_evidence_open(&failures->durations, durations, NULL, NULL, 1);
}

bool pdist_failures_open(struct failures *failures, const struct evidence *evidence)
{
    *failures = (struct failures){.run_count = evidence->run_count};
    if (evidence->series->attempts.count == 0)
        return pdist_evidence_open_values(&failures->durations, NULL, 0) &&
               tally_runs(failures, evidence);
    return arrange_attempts(failures, evidence) && tally_runs(failures, evidence) &&
           open_durations(failures, evidence);
}

void pdist_failures_free(struct failures *failures)
{
    pdist_evidence_free(&failures->durations);
    pdist_series_free(failures->own_series);
    free(failures->runs);
    free(failures->each);
    *failures = (struct failures){0};
}

enum lack pdist_ask_durations(const struct failures *failures)
{
    return failures->durations.sorted.n > 0 ? LACKS_NOTHING : LACK_NO_DURATIONS;
}

enum lack pdist_ask_failures_by_block(const struct evidence *evidence,
                                      const struct failures *failures, size_t count,
                                      struct attempt_tally *blocks)
{
    /* Where everything failed under --stream, the evidence is empty and so no sketch. */
    enum lack lack =
        evidence->series->attempts.durations ? LACK_SKETCHED : pdist_ask_order(evidence);
    if (lack != LACKS_NOTHING || count == 0)
        return lack;
    uint64_t attempts = failures->all.attempts;
    for (size_t block = 0; block < count; block++)
        blocks[block] = (struct attempt_tally){0, attempts / count + (block < attempts % count)};

    uint64_t left_out = 0, block_end = blocks[0].attempts;
    for (size_t i = 0, block = 0; i < failures->length; i++) {
        const struct failed_attempt *attempt = &failures->each[i];
        uint64_t start = attempt->position + left_out, end = start + attempt->count;
        while (start < end) {
            while (block_end <= start)
                block_end += blocks[++block].attempts;
            uint64_t stop = end < block_end ? end : block_end;
            blocks[block].failed += stop - start;
            start = stop;
        }
        left_out += attempt->is_kept ? 0 : attempt->count;
    }
    return LACKS_NOTHING;
}
