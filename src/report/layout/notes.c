#include "report/layout/notes.h"

#include <ctype.h>
#include <stdlib.h>

#include "report/layout/layout.h"
#include "report/layout/ranking.h"
#include "report/wording/wording.h"

/* Without details, a report gives this many notes and names the others. */
enum { NOTES_SHOWN = 3 };

enum weight {
    REMARK,  /* background, which is said once and only beside a full report */
    CAVEAT,  /* it mostly holds for a whole input, so rows of a table do not repeat it */
    WARNING, /* it tells a series from the others */
};

/* A name must read well before "in a, b and c". */
static const struct note_kind {
    enum note_code code;
    enum weight weight;
    const char *name;
    const char *only_kind; /* of finding; or NULL for the rest that have this code */
} kind_table[] = {
    {NOTE_SANITY, WARNING, .name = "failed sanity check"},
    {NOTE_NO_SAMPLES, WARNING, .name = "no samples"},
    {NOTE_NEGATIVE_TIME, WARNING, .name = "negative times"},
    {NOTE_OMISSION, WARNING, .name = "hidden stall"},
    {NOTE_CENSORED, WARNING, .name = "lower bounds"},
    {NOTE_SLOW_FAILURES, WARNING, .name = "timeouts", "timeouts"},
    {NOTE_SLOW_FAILURES, WARNING, .name = "timeouts", "timeouts_left_out"},
    {NOTE_SLOW_FAILURES, WARNING, .name = "slow failures"},
    {NOTE_BEYOND_SAMPLES, CAVEAT, .name = "unknown far tail"},
    {NOTE_SAME_WORK, WARNING, .name = "the same work"},
    {NOTE_LONG_OUTPUT, CAVEAT, .name = "long output"},
    {NOTE_INTERRUPTED, CAVEAT, .name = "interrupted"},
    {NOTE_IMPRECISE, WARNING, .name = "low precision"},
    {NOTE_BATCHED, WARNING, .name = "batch means"},
    {NOTE_CONTROL_GUESSED, WARNING, .name = "control guessed"},
    {NOTE_NEAR_OVERHEAD, WARNING, .name = "near the overhead"},
    {NOTE_UNMATCHED, REMARK, .name = "unmatched series"},
    {NOTE_UNKNOWN_PARAMETER, CAVEAT, .name = "unknown parameter"},
    {NOTE_UNIT_UNKNOWN, CAVEAT, .name = "unit unknown"},
    {NOTE_NO_RATIO, REMARK, .name = "no ratio"},
    {NOTE_TOO_FEW_SAMPLES, WARNING, .name = "all failed", "all_attempts_failed"},
    {NOTE_TOO_FEW_SAMPLES, WARNING, .name = "too few samples"},
    {NOTE_CONSTANT, WARNING, .name = "no noise"},
    {NOTE_FAILED_SAMPLES, CAVEAT, .name = "failed samples"},
    {NOTE_DROPPED_LOAD, CAVEAT, .name = "dropped load"},
    {NOTE_FAILURES_UNKNOWN, CAVEAT, .name = "failures unknown"},
    {NOTE_ADDED_TOTALS, CAVEAT, .name = "added totals"},
    {NOTE_RUNNING_TOTALS, CAVEAT, .name = "running totals"},
    {NOTE_REPEATED, CAVEAT, .name = "repeated histogram"},
    {NOTE_UNIT_ASSUMED, CAVEAT, .name = "unit assumed"},
    {NOTE_BAD_ROWS, CAVEAT, .name = "bad rows"},
    {NOTE_TRUNCATED_ROW, CAVEAT, .name = "truncated row"},
    {NOTE_TOTALS_ROW, WARNING, .name = "possible total"},
    {NOTE_MISSING_VALUES, WARNING, .name = "missing values"},
    {NOTE_SKIPPED, CAVEAT, .name = "skipped samples"},
    {NOTE_DIRECTION_ASSUMED, WARNING, .name = "direction assumed"},
    {NOTE_NOT_GATED, WARNING, .name = "not gated"},
    {NOTE_RESIDUAL_PATTERN, REMARK, .name = "no straight line"},
    {NOTE_POOR_FIT, WARNING, .name = "poor fit"},
    {NOTE_AMBIGUOUS_GROWTH, WARNING, .name = "unclear growth"},
    {NOTE_EXTRAPOLATION, WARNING, .name = "extrapolation"},
    {NOTE_FAILING_LOAD, WARNING, .name = "failing load"},
    {NOTE_NO_PAUSES, CAVEAT, .name = "no pauses assumed"},
    {NOTE_OVERLAPPING_FILES, CAVEAT, .name = "overlapping files"},
    {NOTE_BRIEF_LOADS, WARNING, .name = "brief loads"},
    {NOTE_NEGATIVE_OVERHEAD, REMARK, .name = "overhead below zero", "negative_line_overhead"},
    {NOTE_NEGATIVE_OVERHEAD, CAVEAT, .name = "overhead below zero"},
    {NOTE_NOT_NORMAL, REMARK, .name = "residuals not normal"},
    {NOTE_ODD_RUN, WARNING, .name = "odd run"},
    {NOTE_WARMUP, WARNING, .name = "warm-up"},
    {NOTE_MULTIMODAL, WARNING, .name = "several modes"},
    {NOTE_DRIFT, WARNING, .name = "moving level"},
    {NOTE_TAIL_MISFIT, WARNING, .name = "tail misfit"},
    {NOTE_COARSE_TIMER, WARNING, .name = "coarse timer"},
    {NOTE_OUTLIERS, WARNING, .name = "outliers"},
    {NOTE_SERIAL_DEPENDENCE, CAVEAT, .name = "correlated samples"},
    {NOTE_HIDDEN_FLOOR, WARNING, .name = "hidden floor"},
    {NOTE_MOMENTS_MISFIT, CAVEAT, .name = "mean or sd misfit"},
    {NOTE_WEAK_TEST, REMARK, .name = "weak test"},
    {NOTE_OPEN_BUCKET, WARNING, .name = "open bucket"},
    {NOTE_WIDE_BUCKETS, WARNING, .name = "wide buckets"},
    {NOTE_BUCKETS, CAVEAT, .name = "buckets"},
    {NOTE_APPROXIMATE, CAVEAT, .name = "sketch"},
    {NOTE_CLOCKS_BACK, REMARK, .name = "clocks went back"},
    {NOTE_UNORDERED, CAVEAT, .name = "files in no known order", "builds_lack_order"},
    {NOTE_UNORDERED, REMARK, .name = "no order"},
    {NOTE_NO_INTERVAL, REMARK, .name = "missing intervals"},
    {NOTE_SINGLE_RUN, REMARK, .name = "single run"},
    {NOTE_AT_BOUNDARY, REMARK, .name = "fit at a limit"},
    {NOTE_NO_TIMES, REMARK, .name = "no times"},
    {NOTE_NO_FIELDS, REMARK, .name = "fields not seen"},
    {NOTE_REORDERED, REMARK, .name = "sorted by time"},
    {NOTE_THINNED, REMARK, .name = "part of the samples"},
    {NOTE_SHORT_HISTORY, CAVEAT, .name = "history not used"},
    {NOTE_BORROWED_NOISE, CAVEAT, .name = "borrowed noise"},
    {NOTE_BUSY_MACHINE, WARNING, .name = "decided by the fastest"},
    {NOTE_TWO_RUNNERS, WARNING, .name = "two kinds of runner"},
    {NOTE_CODES, WARNING, .name = "other notes"},
};

static const struct note_kind *kind_of(const struct datum *note)
{
    const struct note_kind *kind = kind_table;
    while (kind->code != NOTE_CODES &&
           !(pdist_text_is(note, "code", pdist_note_names[kind->code]) &&
             (!kind->only_kind || pdist_text_is(note, "values/kind", kind->only_kind))))
        kind++;
    return kind;
}

/* ---- The notes of one owner ---- */

/* The parts of a note in words, for free(). `side` takes the place of the note's own. */
static char *words_of(struct document *document, const struct datum *note, const char *side,
                      unsigned parts)
{
    struct value room[MOST_VALUES + 1];
    struct finding own = pdist_get_finding(note, "values", room);
    struct buffer words = {0};
    pdist_word_finding(&words, &FINDING_UPON(&own, own.kind, NAME("of_side", side)), parts,
                       &document->caller);
    document->failed |= words.failed;
    return words.text;
}

/* What to do, or where there is no advice, what follows from the note. */
static unsigned second_part(struct document *document, const struct datum *note)
{
    char *advice = words_of(document, note, NULL, PART_ADVICE);
    bool has_advice = !document->failed && *advice;
    free(advice);
    return has_advice ? PART_ADVICE : PART_MORE;
}

static bool is_first_time(struct document *document, const char *words)
{
    size_t known = document->remarks.count, number = known;
    document->failed |= !pdist_dictionary_add(&document->remarks, span_of(words), &number);
    return number == known;
}

/* Adds those parts after a space, if the note has them. A short report gives no advice twice. */
static void continue_with(struct document *document, const struct datum *note, unsigned parts)
{
    char *words = words_of(document, note, NULL, parts);
    if (!document->failed && *words && (document->details || is_first_time(document, words)))
        pdist_extend_span(document, " %s", words);
    free(words);
}

static bool was_said(const struct document *document, const struct datum *note)
{
    for (size_t i = 0; i < document->leads; i++)
        if (document->led[i] == note)
            return true;
    return false;
}

static void mark_said(struct document *document, const struct datum *note)
{
    if (note && document->leads < MAX_LEADS)
        document->led[document->leads++] = note;
}

void pdist_mark_note_said(struct document *document, const struct datum *owner, enum note_code code)
{
    mark_said(document, pdist_get_note(owner, code));
}

static void lead_with(struct document *document, const struct datum *note, enum emphasis emphasis)
{
    if (!note || was_said(document, note))
        return;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, emphasis, "%s", "");
    pdist_extend_by_finding(document, note, PART_SEEN);
    pdist_add_span(document, PLAIN, "%s", "");
    if (document->details || second_part(document, note) == PART_MORE)
        continue_with(document, note, PART_MORE);
    pdist_advise_by_finding(document, note);
    mark_said(document, note);
}

bool pdist_lead_with_note(struct document *document, const struct datum *owner, enum note_code code,
                          enum emphasis emphasis)
{
    lead_with(document, pdist_get_note(owner, code), emphasis);
    return pdist_get_note(owner, code) != NULL;
}

void pdist_lead_with_kind(struct document *document, const struct datum *owner, const char *kind)
{
    for (size_t i = 0; i < pdist_get_length(owner, "notes"); i++)
        if (pdist_text_is(pdist_get_item(owner, "notes", i), "values/kind", kind))
            lead_with(document, pdist_get_item(owner, "notes", i), CAUTION);
}

/* A warning is given for each series, and a remark only once. */
static bool is_new(struct document *document, const struct datum *note)
{
    return !was_said(document, note) &&
           (kind_of(note)->weight != REMARK ||
            is_first_time(document, pdist_text_or_empty(note, "message")));
}

/* Whether the other side of a comparison has a note that reads the same. */
static bool has_twin(struct document *document, const struct datum *owner, const struct datum *note,
                     const char *other_side)
{
    char *wanted = words_of(document, note, other_side, ALL_PARTS);
    bool found = false;
    for (size_t i = 0; !document->failed && i < pdist_get_length(owner, "notes"); i++)
        found |= pdist_text_is(pdist_get_item(owner, "notes", i), "message", wanted);
    free(wanted);
    return found;
}

/* Adds the name, and an empty span for the message. `place` counts the notes of the block. */
static void start_note(struct document *document, const struct note_kind *kind, size_t place)
{
    if (place == 0)
        pdist_add_notes_block(document, document->details ? SIZE_MAX : NOTES_SHOWN);
    pdist_add_span(document, kind->weight == REMARK ? DIM : CAUTION, "%s", kind->name);
    pdist_add_span(document, kind->weight == REMARK ? DIM : PLAIN, "%s", "");
}

/* As words_of, but a note that both sides of a comparison have is said only once, and of no side.
 * So this may give NULL. */
static char *words_within(struct document *document, const struct datum *owner,
                          const struct datum *note, bool is_short)
{
    const char *side = pdist_get_text(note, "values/of_side");
    bool is_old = side && strcmp(side, "old") == 0;
    bool is_of_both = side && has_twin(document, owner, note, is_old ? "new" : "old");
    if (is_of_both && !is_old)
        return NULL;
    return words_of(document, note, is_of_both ? "" : side,
                    is_short ? PART_SEEN | second_part(document, note) : ALL_PARTS);
}

void pdist_add_notes(struct document *document, const struct datum *owner)
{
    for (size_t i = 0, said = 0; i < pdist_get_length(owner, "notes"); i++) {
        const struct datum *note = pdist_get_item(owner, "notes", i);
        char *words = is_new(document, note)
                          ? words_within(document, owner, note, document->is_compact)
                          : NULL;
        if (words && *words) {
            start_note(document, kind_of(note), said++);
            pdist_extend_span(document, "%s", words);
        }
        free(words);
    }
}

/* ---- The notes of many ---- */

void pdist_add_note_cell(struct document *document, const struct datum *owner)
{
    bool named[COUNT_OF(kind_table)] = {false};
    pdist_add_span(document, CAUTION, "%s", "");
    for (size_t i = 0, said = 0; i < pdist_get_length(owner, "notes"); i++) {
        const struct note_kind *kind = kind_of(pdist_get_item(owner, "notes", i));
        if (kind->weight == WARNING && !named[kind - kind_table] && (!said || document->pictures))
            pdist_extend_span(document, "%s%s", said++ ? ", " : "", kind->name);
        named[kind - kind_table] = true;
    }
}

/* The items that have one kind of note. */
struct gathering {
    const struct datum *named[MOST_NAMED + 1], *latest;
    const struct datum *note; /* the first */
    size_t count;
    bool differ, was_said;
};

/* Where every failure was a timeout, the note on timeouts has told of them all. */
static bool repeats_timeouts(const struct datum *note)
{
    return pdist_text_is(note, "values/kind", "failures_besides_timeouts") &&
           pdist_get_count(note, "values/others") == 0;
}

static void gather(const struct document *document, const struct datum *item,
                   struct gathering all[COUNT_OF(kind_table)])
{
    for (size_t i = 0; i < pdist_get_length(item, "notes"); i++) {
        const struct datum *note = pdist_get_item(item, "notes", i);
        struct gathering *g = &all[kind_of(note) - kind_table];
        if (g->latest == item || repeats_timeouts(note))
            continue;
        g->latest = item;
        g->note = g->note ? g->note : note;
        g->differ |= !pdist_text_is(note, "message", pdist_text_or_empty(g->note, "message"));
        g->was_said |= was_said(document, note);
        if (g->count < COUNT_OF(g->named))
            g->named[g->count] = item;
        g->count++;
    }
}

static void extend_by_names(struct document *document, const struct datum *list,
                            const struct gathering *g, const char *all)
{
    bool metrics = pdist_items_differ(list, "metric");
    if (g->count > 1 && g->count == pdist_get_length(list, "")) {
        pdist_extend_span(document, "%s", all);
        return;
    }
    for (size_t i = 0; i < min_size(g->count, COUNT_OF(g->named)); i++)
        pdist_name_among(document, g->named[i], metrics, "", i, g->count);
}

/* Notes that read the same are given once in full. Others have their figures left out. */
static void extend_by_gathering(struct document *document, const struct datum *list,
                                const struct note_kind *kind, const struct gathering *g)
{
    if (g->differ) {
        pdist_extend_span(document, "%c%s in ", toupper((unsigned char)*kind->name),
                          kind->name + 1);
        extend_by_names(document, list, g, "every series");
        pdist_extend_span(document, ".");
        continue_with(document, g->note, PART_ADVICE);
        return;
    }
    extend_by_names(document, list, g, "Every series");
    pdist_extend_span(document, ":");
    for (size_t i = 0; i < pdist_get_length(g->named[0], "notes"); i++) {
        const struct datum *note = pdist_get_item(g->named[0], "notes", i);
        char *words =
            kind_of(note) == kind ? words_within(document, g->named[0], note, true) : NULL;
        if (words)
            pdist_extend_span(document, " %s", words);
        free(words);
    }
}

void pdist_gather_notes_among(struct document *document, const struct datum *list,
                              const enum note_code *codes, size_t count)
{
    struct gathering *all = calloc(COUNT_OF(kind_table), sizeof *all);
    document->failed |= !all;
    for (size_t i = 0; all && i < pdist_get_length(list, ""); i++)
        gather(document, pdist_get_item(list, "", i), all);
    for (size_t code = 0, said = 0; all && code <= NOTE_CODES; code++) {
        bool is_wanted = !codes;
        for (size_t i = 0; i < count; i++)
            is_wanted |= codes[i] == code;
        for (size_t k = 0; is_wanted && k < COUNT_OF(kind_table); k++) {
            const struct note_kind *kind = &kind_table[k];
            if (kind->code != code || kind->weight == REMARK || !all[k].count || all[k].was_said)
                continue;
            start_note(document, kind, said++);
            extend_by_gathering(document, list, kind, &all[k]);
        }
    }
    free(all);
}

void pdist_gather_notes(struct document *document, const struct datum *list)
{
    pdist_gather_notes_among(document, list, NULL, 0);
}
