/* A sample that scores above 1 (see slowness.h) is a stall. So is a less slow one that is part of
 * a periodic pattern, since noise has no period. That pattern is sought among ever smaller shares
 * of the slowest samples. A beat is one of its periodic events. */
#include "analysis/explain/stalls.h"

#include <stdlib.h>

#include "base/units.h"
#include "numeric/random.h"

/* ---- Slow samples, and failed attempts that were slow, each as a stretch of time ---- */

struct slow_attempt {
    double start, end; /* in seconds where there are times, and otherwise in points */
    double value, score;
    size_t point; /* of a failure, the point after it */
    bool failed;
};

struct slow_attempts {
    struct slow_attempt *at; /* in the order of their starts, for free() */
    size_t count;
    bool by_clock; /* each lasts as long as its value; otherwise they have no length */
};

struct stamping {
    double to_seconds; /* 0 where the values are no durations on the clock of the times */
    bool marks_ends;
};

/* Whether the time stamps mark the ends of requests and not their starts, which no log says. Each
 * reading is scored by two misfits. A log is written as requests end, so the ends should be in
 * order. And where one request follows another, it should not start before that one has ended. */
static bool stamps_ends(const struct sequence *sequence, const double *times, double to_seconds)
{
    enum { ENOUGH = 1 << 15 };
    const double clearly = 0.99; /* where nothing tells them apart, stamps are starts */
    const double *values = sequence->peaks;
    double misfit_as_start = 0, misfit_as_end = 0;
    for (size_t i = 1; i < min_size(sequence->length, ENOUGH); i++) {
        double gap = times[i] - times[i - 1], growth = (values[i] - values[i - 1]) * to_seconds;
        misfit_as_start += fabs(gap + growth) + greater(values[i - 1] * to_seconds - gap, 0);
        misfit_as_end += fabs(gap) + greater(values[i] * to_seconds - gap, 0);
    }
    return misfit_as_end < clearly * misfit_as_start;
}

static struct stamping stamping_of(const struct sequence *sequence)
{
    double to_seconds;
    if (!sequence->times || sequence->sign < 0 ||
        !pdist_unit_factor(sequence->evidence->series->unit, "s", &to_seconds))
        return (struct stamping){0, false};
    return (struct stamping){to_seconds, !is_of_intervals(sequence) && sequence->spread_over == 0 &&
                                             stamps_ends(sequence, sequence->times, to_seconds)};
}

static struct slow_attempt attempt_at(struct stamping stamping, double stamp, double value,
                                      double score, size_t point)
{
    double length = greater(value * stamping.to_seconds, 0),
           start = stamp - (stamping.marks_ends ? length : 0);
    return (struct slow_attempt){start, start + length, value, score, point, false};
}

/* The longest stalls may show only as timeouts. */
static void add_failures(const struct sequence *sequence, const struct slowness *slowness,
                         const struct failures *failures, struct stamping stamping, double limit,
                         struct slow_attempts *slow)
{
    for (const struct failed_attempt *f = failures->each; f < failures->each + failures->length;
         f++) {
        double score = (f->duration - slowness->median) / slowness->scale;
        if (f->is_kept || !(score > limit) || (sequence->times && isnan(f->time)))
            continue;
        struct place place = pdist_place_of_failure(sequence, f);
        slow->at[slow->count] = attempt_at(stamping, place.time, f->duration, score, place.point);
        slow->at[slow->count++].failed = true;
    }
}

static int by_start(const void *a, const void *b)
{
    const struct slow_attempt *x = a, *y = b;
    return x->start != y->start ? (x->start > y->start) - (x->start < y->start)
                                : (x->point > y->point) - (x->point < y->point);
}

/* Lists those that score above `limit`. False if memory ran out; free the list either way. */
static bool list_slow_attempts(const struct sequence *sequence, const struct slowness *slowness,
                               double limit, struct slow_attempts *slow)
{
    struct stamping stamping = stamping_of(sequence);
    struct failures failures;
    const float *scores = slowness->scores, least = (float)limit;
    size_t count = 0;
    for (size_t point = 0; point < sequence->length; point++)
        count += scores[point] > least;
    bool has_failures = pdist_failures_open(&failures, sequence->evidence);
    *slow = (struct slow_attempts){
        has_failures ? calloc(count + failures.length + 1, sizeof *slow->at) : NULL, 0,
        stamping.to_seconds > 0};
    for (size_t point = 0; slow->at && point < sequence->length; point++)
        if (scores[point] > least)
            slow->at[slow->count++] =
                attempt_at(stamping, sequence->times ? sequence->times[point] : (double)point,
                           sequence->peaks[point], scores[point], point);
    if (slow->at && !is_of_intervals(sequence) && sequence->sign > 0)
        add_failures(sequence, slowness, &failures, stamping, limit, slow);
    if (slow->at)
        qsort(slow->at, slow->count, sizeof *slow->at, by_start);
    pdist_failures_free(&failures);
    return slow->at != NULL;
}

/* ---- Stalls, which are slow attempts that overlap or adjoin ---- */

/* A period is sought among the slowest tenth of the samples, then among a third of those, and so
 * on. It counts if its p-value, times the number of those levels, is below RHYTHM_P.
 * bench/explain.py measures what these settings find, and how often wrongly. */
static const double RHYTHM_P = 0.02, WIDEST_SHARE = 0.1;
enum { NARROWING = 3, MOST_LEVELS = 8, FEWEST_AT_A_LEVEL = 5 };
enum { MOST_PICKS = 1 << 15 }; /* the size of the subsample that gives those shares */

struct stall {
    double start, end;
    const struct slow_attempt *worst;
    size_t first, last, samples, succeeded;
    double sum; /* of those that succeeded */
    bool is_on_beat;
};

struct search {
    const struct sequence *sequence;
    const struct slowness *slowness;
    struct slow_attempts slow; /* above the lowest limit that is tried */
    struct stall *stalls;      /* with room for as many */
    size_t count;
};

/* An attempt belongs to a stall that it overlaps in time, or that it is next to in order. The
 * second does not hold in a histogram log, whose intervals adjoin even if their stalls do not. */
static bool belongs_to(const struct search *s, const struct stall *stall,
                       const struct slow_attempt *later)
{
    return (s->slow.by_clock && later->start <= stall->end) ||
           (!is_of_intervals(s->sequence) && !later->failed && later->point <= stall->last + 1 &&
            stall->first <= later->point + 1);
}

/* Makes the first `most` stalls of the attempts that score above `limit`. */
static void gather(struct search *s, double limit, size_t most)
{
    s->count = 0;
    for (const struct slow_attempt *a = s->slow.at; a < s->slow.at + s->slow.count; a++) {
        if (a->score <= limit)
            continue;
        if (s->count == 0 || !belongs_to(s, &s->stalls[s->count - 1], a)) {
            if (s->count == most)
                return;
            s->stalls[s->count++] = (struct stall){a->start, a->end, a, a->point, .last = a->point};
        }
        struct stall *stall = &s->stalls[s->count - 1];
        stall->end = greater(stall->end, a->end);
        stall->worst = s->sequence->sign * (a->value - stall->worst->value) > 0 ? a : stall->worst;
        stall->first = min_size(stall->first, a->point);
        stall->last = max_size(stall->last, a->point);
        stall->samples++;
        stall->succeeded += !a->failed;
        stall->sum += a->failed ? 0 : a->value;
    }
}

/* When the slowest attempt began, of each stall that scores above `limit`. Stalls do not overlap,
 * so these are in order. The values are NULL if memory ran out. */
static struct sorted places_above(const struct search *s, double limit)
{
    struct sorted places = {.values = calloc(s->count + 1, sizeof(double))};
    for (size_t i = 0; places.values && i < s->count; i++)
        if (s->stalls[i].worst->score > limit)
            places.values[places.length++] = s->stalls[i].worst->start;
    places.n = places.length;
    return places;
}

static bool seek_rhythm(struct search *s, double limit, struct sorter *sorter,
                        struct rhythm *rhythm)
{
    const struct sequence *sequence = s->sequence;
    gather(s, limit, MAX_RHYTHM_EVENTS);
    struct sorted places = places_above(s, limit);
    if (!places.values)
        return false;
    struct events events = {places.values, places.length, sequence->times ? sequence->tick : 1,
                            .sorter = sorter};
    if (sequence->times && s->count > 0) {
        size_t first = s->stalls->first;
        events.chances = sequence->times + first;
        events.chance_count = max_size(s->stalls[s->count - 1].last, first) - first + 1;
    }
    *rhythm = pdist_find_rhythm(&events);
    pdist_sorted_free(&places);
    return true;
}

/* Sets the scores above which a period is sought, in ascending order: 1, and those that the slowest
 * shares exceed. Returns how many, or 0 if memory ran out. */
static size_t choose_limits(const struct search *s, struct sorter *sorter,
                            double limits[MOST_LEVELS])
{
    size_t length = s->sequence->length, picked = min_size(length, MOST_PICKS), count = 0;
    double *picks = calloc(picked, sizeof *picks);
    if (!picks)
        return 0;
    for (size_t i = 0; i < picked; i++)
        picks[i] = s->slowness->scores[thinned_place(i, picked, length)];
    pdist_sort_in_place(sorter, picks, picked);
    limits[count++] = 1;
    for (size_t above = (size_t)(WIDEST_SHARE * (double)picked);
         above >= FEWEST_AT_A_LEVEL && count < MOST_LEVELS; above /= NARROWING)
        if (picks[picked - 1 - above] > 0 && picks[picked - 1 - above] != limits[count - 1])
            limits[count++] = picks[picked - 1 - above];
    free(picks);
    pdist_sort_in_place(sorter, limits, count);
    return count;
}

static bool is_multiple_of(struct rhythm longer, struct rhythm shorter)
{
    /* Some multiple of the shorter period is often near the longer by chance. So only the first few
     * count, and the shorter must have a far smaller p-value. */
    const double most_times = 12, far_clearer = 2;
    double times = round(longer.every / shorter.every);
    return times > 1 && times <= most_times && shorter.log_p < far_clearer * longer.log_p &&
           fabs(longer.every - times * shorter.every) < longer.slack + shorter.slack;
}

/* Of the rhythms at each limit, the one to report; or `count` if there is none. That of the highest
 * limit is preferred, because the greatest stalls matter most. One at a lower limit replaces it if
 * its period divides that one's, or if it has the same period and is nearly as clear. */
static size_t choose_rhythm(const struct rhythm *rhythms, size_t count)
{
    const double nearly_as_well = 0.9;
    size_t chosen = count;
    for (size_t i = count; i-- > 0;) {
        const struct rhythm *r = &rhythms[i];
        if (r->log_p < log(RHYTHM_P) &&
            (chosen == count || is_multiple_of(rhythms[chosen], *r) ||
             (fabs(r->every - rhythms[chosen].every) < rhythms[chosen].slack &&
              r->log_p < nearly_as_well * rhythms[chosen].log_p)))
            chosen = i;
    }
    return chosen;
}

/* Sets *limit to the score above which the beat showed, or to 1 if there is none. */
static bool find_rhythm(struct search *s, struct rhythm *found, double *limit)
{
    double limits[MOST_LEVELS];
    struct rhythm rhythms[MOST_LEVELS] = {{0}};
    struct sorter *sorter = pdist_sorter_new(min_size(s->sequence->length, MOST_PICKS));
    size_t count = sorter ? choose_limits(s, sorter, limits) : 0;
    if (count > 0 && list_slow_attempts(s->sequence, s->slowness, limits[0], &s->slow))
        s->stalls = calloc(s->slow.count + 1, sizeof *s->stalls);
    bool done = s->stalls != NULL;
    for (size_t i = 0; done && i < count; i++) {
        done = seek_rhythm(s, limits[i], sorter, &rhythms[i]);
        rhythms[i].log_p += log((double)count);
    }
    free(sorter);
    size_t chosen = choose_rhythm(rhythms, count);
    *found = chosen < count ? rhythms[chosen] : (struct rhythm){NAN, NAN, 0};
    *limit = chosen < count ? limits[chosen] : 1;
    return done;
}

/* Marks the stalls that are on the beat, and drops those others that score no more than 1. */
static bool mark_beats(struct search *s, struct rhythm rhythm, double limit)
{
    struct sorted places = places_above(s, limit);
    size_t kept = 0;
    for (struct stall *stall = s->stalls; places.values && stall < s->stalls + s->count; stall++) {
        stall->is_on_beat =
            stall->worst->score > limit && pdist_is_on_beat(rhythm, &places, stall->worst->start);
        if (stall->is_on_beat || stall->worst->score > 1)
            s->stalls[kept++] = *stall;
    }
    s->count = kept;
    bool done = places.values != NULL;
    pdist_sorted_free(&places);
    return done;
}

/* The median of the stalls, which are in order of size; of those on the beat, if there are any. */
static double typical_value(const struct search *s)
{
    size_t beats = 0, middle = 0;
    for (size_t i = 0; i < s->count; i++)
        beats += s->stalls[i].is_on_beat;
    for (size_t passed = 0; beats > 0 && (passed += s->stalls[middle].is_on_beat) <= beats / 2;)
        middle++;
    return s->count > 0 ? s->stalls[beats > 0 ? middle : s->count / 2].worst->value : NAN;
}

static int slowest_first(const void *a, const void *b, void *shared)
{
    const struct sequence *sequence = shared;
    const struct slow_attempt *x = ((const struct stall *)a)->worst,
                              *y = ((const struct stall *)b)->worst;
    double lead = sequence->sign * (y->value - x->value);
    return lead != 0 ? (lead > 0) - (lead < 0) : (x > y) - (x < y);
}

/* In a histogram log, a stall catches those samples of its intervals that took at least half as
 * long as its worst. */
static void count_caught(const struct sequence *sequence, struct stall *stall)
{
    const struct evidence *evidence = sequence->evidence;
    stall->samples = 0;
    stall->sum = 0;
    for (size_t i = entry_of(sequence, stall->first); i < entry_of(sequence, stall->last + 1);
         i++) {
        if (sequence->sign * (evidence->values[i] - stall->worst->value) <
            -fabs(stall->worst->value) / 2)
            continue;
        stall->samples += evidence->counts[i];
        stall->sum += (double)evidence->counts[i] * evidence->values[i];
    }
    stall->succeeded = stall->samples;
}

static double overlap_of(const struct search *s, const struct stall *stall)
{
    const double far_longer = 2; /* it decides only whether the report mentions the overlap */
    double seconds = stall->end - stall->start;
    return s->slow.by_clock && seconds > far_longer * (stall->worst->end - stall->worst->start)
               ? seconds
               : NAN;
}

static void sum_up(struct search *s, struct stalls *stalls)
{
    const struct sequence *sequence = s->sequence;
    const struct sorted *sorted = &sequence->evidence->sorted;
    double seconds = 0, sum = 0, succeeded = 0;
    struct time_span span = sequence->times ? pdist_sequence_span(sequence) : (struct time_span){0};
    qsort_r(s->stalls, s->count, sizeof *s->stalls, slowest_first, (void *)sequence);
    for (size_t i = 0; i < s->count; i++) {
        struct stall *stall = &s->stalls[i];
        if (is_of_intervals(sequence))
            count_caught(sequence, stall);
        seconds += stall->end - stall->start;
        span = (struct time_span){lesser(stall->start, span.first), greater(stall->end, span.last)};
        sum += stall->sum;
        succeeded += (double)stall->succeeded;
        stalls->samples += stall->samples;
        stalls->failed += stall->samples - stall->succeeded;
        if (i < MARKED_STALLS)
            stalls->worst[i] = (struct stall_mark){
                index_of(sequence, stall->worst->point), stall->samples,
                sequence->times ? stall->start : NAN, stall->worst->value, overlap_of(s, stall)};
    }
    stalls->count = s->count;
    stalls->typical = typical_value(s);

    stalls->share_of_time = s->count == 0      ? 0
                            : s->slow.by_clock ? seconds / (span.last - span.first)
                            : sequence->sign > 0 && least_of(sorted) >= 0
                                ? sum / pdist_sum_of_ranks(sorted, 0, sorted->n, 0)
                                : NAN;
    stalls->excess =
        sequence->sign * (sum - succeeded * pdist_percentile(sorted, 50)) / (double)sorted->n;
    if (s->slow.by_clock && (double)stalls->samples > succeeded)
        stalls->excess = greater(
            stalls->share_of_time * pdist_sum_of_ranks(sorted, 0, sorted->n, 0) / (double)sorted->n,
            stalls->excess);
}

bool pdist_find_stalls(const struct sequence *sequence, const struct slowness *slowness,
                       struct stalls *stalls)
{
    struct search s = {sequence, .slowness = slowness};
    double limit;
    bool done = find_rhythm(&s, &stalls->rhythm, &limit);
    if (done)
        gather(&s, lesser(limit, 1), SIZE_MAX);
    done = done && (isnan(stalls->rhythm.every) || mark_beats(&s, stalls->rhythm, limit));
    if (done)
        sum_up(&s, stalls);
    free(s.stalls);
    free(s.slow.at);
    return done;
}

/* ---- In the result ---- */

static const struct property mark_properties[] = {
    {"index", "The number of its slowest sample, from 0.", VALUE(struct stall_mark, index)},
    {"at", "When it began, in the seconds of the input.", VALUE(struct stall_mark, at)},
    {"value", "Its slowest sample.", VALUE(struct stall_mark, value), .column = "worst_stall"},
    {"samples", "How many it caught.", VALUE(struct stall_mark, samples)},
};
static const struct schema mark_schema = SCHEMA("stall", struct stall_mark, mark_properties);

static void fill_worst(struct node list, const void *owner)
{
    const struct stalls *stalls = owner;
    for (size_t i = 0; i < min_size(stalls->count, WORST_STALLS); i++)
        pdist_put_item(list, &stalls->worst[i]);
}

static const struct property stalls_properties[] = {
    {"count", NULL, VALUE(struct stalls, count), .column = "stalls"},
    {"share_of_time",
     "Their share of the elapsed time where there are times, and else of the sum of all samples.",
     VALUE(struct stalls, share_of_time), .column = "stalls_share_of_time"},
    {"worst", "Up to ten, slowest first.", FILLED_LIST(fill_worst, mark_schema),
     .pick = pdist_pick_first},
};
const struct schema pdist_stalls_schema = SCHEMA("stalls", struct stalls, stalls_properties);
