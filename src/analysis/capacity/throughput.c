#include "analysis/capacity/throughput.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/capacity/timeline.h"
#include "analysis/shared/each_series.h"
#include "base/array.h"
#include "base/units.h"

/* A load is reported as failing from this share of failed attempts on. A lower share would flag the
 * stray errors of a healthy system, and a higher one would miss the start of an overload. */
static const double MANY_FAILURES = 0.05;

/* The attempts of the curves of one metric. */
struct collector {
    const struct analysis_options *options;
    const struct curve_options *asked;
    struct attempt *attempts;
    size_t count;
    struct dictionary sources;
    struct buffer key;
    struct arena *scratch;
};

bool pdist_has_loads(const struct curve *curve)
{
    double seconds;
    return curve->first->higher_is_better || pdist_unit_factor(curve->first->unit, "s", &seconds);
}

/* Numbers the file that a run came from. Each run of a pooled series is a file of its own, unless
 * the runs have names, which means that --run made them. False if memory ran out. */
static bool number_source(struct collector *c, const struct series *series, size_t run,
                          size_t *source)
{
    c->key.length = 0;
    pdist_append(&c->key, "%zu %s", pdist_run_name(series, 0) ? 0 : run,
                 series->file ? series->file : "");
    return !c->key.failed &&
           pdist_dictionary_add(&c->sources, (struct span){c->key.text, c->key.length}, source);
}

static bool add_attempt(struct collector *c, struct attempt attempt)
{
    struct attempt *attempts = with_room(c->attempts, c->count, sizeof *attempts);
    if (!attempts)
        return false;
    c->attempts = attempts;
    c->attempts[c->count++] = attempt;
    attempt.load->span.first = fmin(attempt.load->span.first, attempt.time);
    attempt.load->span.last = fmax(attempt.load->span.last, attempt.time);
    return true;
}

/* In seconds. A failure without a duration is given the mean of the completed attempts. */
static double duration_of(const struct failed_attempt *failed, const struct load *load,
                          double to_seconds)
{
    return fmax(isnan(failed->duration) ? load->mean : failed->duration * to_seconds, 0);
}

static void give_up_times(struct loads *loads, enum untimed why)
{
    loads->basis = BASIS_NO_PAUSES;
    loads->untimed = why;
}

/* Adds the completed and failed attempts of one load, each a copy of `attempt`. If any lacks a time
 * stamp, the curve falls back on BASIS_NO_PAUSES. False if memory ran out. */
static bool collect_attempts(struct collector *c, const struct evidence *evidence,
                             const struct failures *failures, double to_seconds,
                             struct attempt attempt)
{
    double *times = NULL;
    enum lack lack = evidence->length > 0 ? pdist_ask_times(evidence, &times) : LACKS_NOTHING;
    for (size_t i = 0; lack == LACKS_NOTHING && i < failures->length; i++)
        if (isnan(failures->each[i].time))
            lack = times ? LACK_SOME_TIMES : LACK_NO_TIMES;
    if (lack != LACKS_NOTHING) {
        bool some = lack == LACK_SOME_TIMES ||
                    (c->count > 0 && c->attempts[c->count - 1].curve == attempt.curve);
        give_up_times(attempt.curve, some ? UNTIMED_SOME_TIMES : UNTIMED_NO_TIMES);
        free(times);
        return lack != LACK_MEMORY;
    }
    bool done = true;
    for (size_t run = 0; done && times && run < evidence->run_count; run++) {
        done = number_source(c, evidence->series, run, &attempt.source);
        for (size_t i = evidence->run_starts[run]; done && i < evidence->run_starts[run + 1]; i++) {
            attempt.time = times[i];
            attempt.duration = greater(evidence->values[i] * to_seconds, 0);
            attempt.count = evidence->counts ? (double)evidence->counts[i] : 1;
            done = add_attempt(c, attempt);
        }
    }
    for (size_t i = 0; done && i < failures->length; i++) {
        const struct failed_attempt *failed = &failures->each[i];
        attempt.time = failed->time;
        attempt.duration = duration_of(failed, attempt.load, to_seconds);
        attempt.count = (double)failed->count;
        done =
            failed->is_kept || (number_source(c, evidence->series, failed->run, &attempt.source) &&
                                add_attempt(c, attempt));
    }
    free(times);
    return done;
}

static double time_of_failures(const struct failures *failures, const struct load *load,
                               double to_seconds)
{
    double each = pdist_ask_durations(failures) == LACKS_NOTHING
                      ? pdist_evidence_mean(&failures->durations).value * to_seconds
                      : load->mean;
    return (double)(failures->all.failed - failures->kept) * fmax(each, 0);
}

/* `factor` converts the series' values to seconds, or to the curve's unit of throughput. */
static bool take_load(struct collector *c, struct loads *loads, const struct member *member,
                      double factor)
{
    const struct statistic mean = {.kind = STATISTIC_MEAN};
    struct load *load = &loads->at[loads->count++];
    struct reduction reduction;
    struct evidence evidence;
    struct failures failures = {0};
    bool done = pdist_open_as_asked(&evidence, member->series, c->options) &&
                pdist_failures_open(&failures, &evidence);
    if (done) {
        pdist_reduce_evidence(&evidence, c->options->stat.given ? c->options->stat : mean,
                              c->options, &reduction, &loads->caveats);
        *load = (struct load){.users = member->x[0],
                              .completed = reduction.n,
                              .tally = failures.all,
                              .value = reduction.value * factor,
                              .mean = pdist_evidence_mean(&evidence).value * factor,
                              .span = {NAN, NAN}};
        load->failed_busy = time_of_failures(&failures, load, factor);
    }
    if (done && loads->basis == BASIS_LOG && load->users > 0)
        done = collect_attempts(c, &evidence, &failures, factor,
                                (struct attempt){.curve = loads, .load = load});
    pdist_failures_free(&failures);
    pdist_evidence_free(&evidence);
    return done;
}

static bool take_curve(struct collector *c, const struct curve *curve, struct loads *loads)
{
    *loads = (struct loads){curve, NEW_ARRAY(c->scratch, struct load, curve->count),
                            .basis = curve->first->higher_is_better ? BASIS_GIVEN
                                     : c->asked->fixed_work         ? BASIS_FIXED_WORK
                                     : c->asked->no_pauses          ? BASIS_NO_PAUSES
                                                                    : BASIS_LOG};
    double to_seconds = 1;
    if (loads->basis != BASIS_GIVEN)
        pdist_unit_factor(curve->first->unit, "s", &to_seconds);
    size_t before = c->count;
    bool done = loads->at != NULL;
    for (const struct member *m = curve->members; done && m < curve->members + curve->count; m++)
        done = take_load(c, loads, m, m->factor * to_seconds);
    if (loads->basis == BASIS_LOG && c->count == before)
        give_up_times(loads, UNTIMED_NO_TIMES);
    if (loads->basis != BASIS_LOG)
        c->count = before;
    return done;
}

/* Under BASIS_NO_PAUSES this is Little's law. Users who never pause are always waiting, so each
 * answer costs its own time and its share of the time that failures took:
 *
 *     throughput = users / (response time + time of failures / answers)
 */
static double throughput_of(const struct load *load, enum throughput_basis basis)
{
    double completed = (double)load->completed;
    if (basis == BASIS_GIVEN || basis == BASIS_FIXED_WORK)
        return basis == BASIS_GIVEN ? load->value : 1 / load->value;
    if (load->completed == 0)
        return load->tally.failed > 0 ? 0 : NAN;
    return basis == BASIS_LOG ? completed / load->seconds
           : load->value > 0  ? load->users / (load->value + load->failed_busy / completed)
                              : NAN;
}

static void keep_usable_loads(struct loads *loads)
{
    size_t kept = 0;
    bool any_completed = false;
    for (struct load *load = loads->at; load < loads->at + loads->count; load++) {
        load->throughput = throughput_of(load, loads->basis);
        load->is_brief &= loads->basis == BASIS_LOG;
        if (load->users > 0 && load->throughput >= 0 && load->throughput <= MAX_MAGNITUDE)
            loads->at[kept++] = *load;
        any_completed |= load->completed > 0;
    }
    kept = any_completed ? kept : 0; /* failures alone make no curve */
    loads->unusable = loads->count - kept;
    loads->count = kept;
    loads->pause = loads->basis == BASIS_LOG ? loads->pause : NAN;
}

bool pdist_measure_loads(const struct curves *curves, const struct analysis_options *options,
                         const struct curve_options *asked, struct loads *all,
                         struct arena *scratch)
{
    /* These are JMeter's columns for its number of users, and its log has a row for each request.
     */
    bool known_requests =
        asked->times_named || is_one_of(span_of(curves->axes[0]), "allThreads|grpThreads|na|ng|");
    bool done = true;
    /* Every metric describes the same requests, so each is timed apart lest they count twice. */
    for (size_t i = 0; done && i < curves->count; i++) {
        if (all[i].curve || !pdist_has_loads(&curves->items[i]))
            continue;
        struct collector c = {.options = options, .asked = asked, .scratch = scratch};
        for (size_t k = i; done && k < curves->count; k++)
            if (strcmp(curves->items[k].first->metric, curves->items[i].first->metric) == 0 &&
                pdist_has_loads(&curves->items[k]))
                done = take_curve(&c, &curves->items[k], &all[k]);
        done = done && pdist_time_loads(c.attempts, c.count, known_requests);
        free(c.attempts);
        free(c.key.text);
        pdist_dictionary_free(&c.sources);
    }
    for (size_t i = 0; done && i < curves->count; i++)
        if (all[i].curve)
            keep_usable_loads(&all[i]);
    return done;
}

const struct load *pdist_best_load(const struct loads *loads)
{
    const struct load *best = NULL;
    for (const struct load *load = loads->at; load < loads->at + loads->count; load++)
        if (!best || (best->is_brief == load->is_brief ? load->throughput > best->throughput
                                                       : best->is_brief))
            best = load;
    return best;
}

const struct load *pdist_first_failing_load(const struct loads *loads)
{
    for (const struct load *load = loads->at; load < loads->at + loads->count; load++)
        if (failed_share(load->tally) >= MANY_FAILURES)
            return load;
    return NULL;
}

static void note_basis(const struct loads *loads, struct notes *notes)
{
    static const char *const kinds[] = {[UNTIMED_AS_ASKED] = "no_pauses_as_asked",
                                        [UNTIMED_NO_TIMES] = "no_pauses_without_times",
                                        [UNTIMED_SOME_TIMES] = "no_pauses_with_missing_times",
                                        [UNTIMED_NO_REQUESTS] = "no_pauses_without_requests"};
    size_t brief = 0;
    for (size_t i = 0; i < loads->count; i++)
        brief += loads->at[i].is_brief;
    if (loads->basis == BASIS_NO_PAUSES && loads->count > 0)
        pdist_note(notes, NOTE_NO_PAUSES, FINDING(kinds[loads->untimed]));
    if (brief > 0)
        pdist_note(notes, NOTE_BRIEF_LOADS,
                   FINDING("brief_loads", COUNT("count", brief), COUNT("loads", loads->count)));
    if (loads->basis == BASIS_LOG && loads->overlapped)
        pdist_note(notes, NOTE_OVERLAPPING_FILES, FINDING("overlapping_load_tests"));
}

void pdist_note_loads(const struct loads *loads, struct notes *notes)
{
    pdist_note_caveats(notes, loads->caveats);
    if (loads->unusable > 0)
        pdist_note(notes, NOTE_SKIPPED, FINDING("unusable_loads", COUNT("count", loads->unusable)));
    note_basis(loads, notes);
    const struct load *failing = pdist_first_failing_load(loads);
    if (failing)
        pdist_note(notes, NOTE_FAILING_LOAD,
                   FINDING("failing_load", NUMBER("load", failing->users),
                           NUMBER("share", failed_share(failing->tally)),
                           FLAG("is_lowest", failing == loads->at)));
}
