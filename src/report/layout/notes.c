#include "report/layout/notes.h"

#include "report/layout/layout.h"
#include "result/keys.h"

static const struct note_kind {
    enum note_code code;
    const char *name;
    char flag; /* 0 for a note that is background, not a warning */
} kind_table[] = {
    {NOTE_SANITY, "failed sanity check", 'X'},
    {NOTE_NO_SAMPLES, "no samples", 'Z'},
    {NOTE_INTERRUPTED, "interrupted", 'I'},
    {NOTE_IMPRECISE, "imprecise", 'P'},
    {NOTE_BATCHED, "batch means", 'A'},
    {NOTE_NEAR_OVERHEAD, "near the overhead", 'V'},
    {NOTE_UNMATCHED, "unmatched series", 0},
    {NOTE_NO_RATIO, "no ratio", 0},
    {NOTE_TOO_FEW_SAMPLES, "too few samples", 'N'},
    {NOTE_CONSTANT, "constant", 'C'},
    {NOTE_FAILED_SAMPLES, "failed samples", 'F'},
    {NOTE_BAD_ROWS, "bad rows", 'B'},
    {NOTE_TRUNCATED_ROW, "truncated row", 'R'},
    {NOTE_TOTALS_ROW, "perhaps a total", 'U'},
    {NOTE_MISSING_VALUES, "missing values", 'E'},
    {NOTE_SKIPPED, "skipped samples", 'K'},
    {NOTE_RESIDUAL_PATTERN, "not a line", 'L'},
    {NOTE_POOR_FIT, "poor fit", 'Q'},
    {NOTE_AMBIGUOUS_GROWTH, "class unclear", 'G'},
    {NOTE_EXTRAPOLATION, "extrapolation", 'Y'},
    {NOTE_NEGATIVE_OVERHEAD, "negative overhead", 'H'},
    {NOTE_NOT_NORMAL, "residuals not normal", 0},
    {NOTE_WARMUP, "warm-up", 'W'},
    {NOTE_MULTIMODAL, "several modes", 'M'},
    {NOTE_DRIFT, "drift", 'D'},
    {NOTE_COARSE_TIMER, "coarse timer", 'T'},
    {NOTE_OUTLIERS, "outliers", 'O'},
    {NOTE_SERIAL_DEPENDENCE, "dependence", 'S'},
    {NOTE_WEAK_TEST, "weak test", 0},
    {NOTE_APPROXIMATE, "approximate", '~'},
    {NOTE_UNORDERED, "no order", 0},
    {NOTE_NO_INTERVAL, "missing intervals", 0},
    {NOTE_SINGLE_RUN, "single run", 0},
    {NOTE_AT_BOUNDARY, "fit at a limit", 0},
    {NOTE_CODES, "other notes", '*'},
};

static const struct note_kind *kind_of(json_object *note)
{
    const struct note_kind *kind = kind_table;
    while (kind->code != NOTE_CODES && !pdist_text_is(note, KEY_CODE, pdist_note_name(kind->code)))
        kind++;
    return kind;
}

void pdist_add_notes(struct document *document, json_object *owner)
{
    size_t count = pdist_get_length(owner, KEY_NOTES);
    if (count > 0)
        pdist_add_block(document, BLOCK_NOTES);
    for (size_t i = 0; i < count; i++) {
        json_object *note = pdist_get_item(owner, KEY_NOTES, i);
        const struct note_kind *kind = kind_of(note);
        pdist_add_span(document, kind->flag ? CAUTION : DIM, "%s",
                       kind->code != NOTE_CODES ? kind->name : pdist_text_or_empty(note, KEY_CODE));
        pdist_add_span(document, kind->flag ? PLAIN : DIM, "%s",
                       pdist_text_or_empty(note, KEY_MESSAGE));
    }
}

/* Sets the flag, by its row in the table, of each warning that `owner` has. */
static void raise_flags(json_object *owner, bool raised[COUNT_OF(kind_table)])
{
    for (size_t i = 0; i < pdist_get_length(owner, KEY_NOTES); i++) {
        const struct note_kind *kind = kind_of(pdist_get_item(owner, KEY_NOTES, i));
        raised[kind - kind_table] = kind->flag != 0;
    }
}

void pdist_add_note_flags(struct document *document, json_object *owner)
{
    bool raised[COUNT_OF(kind_table)] = {false};
    raise_flags(owner, raised);
    pdist_add_span(document, CAUTION, "%s", "");
    for (size_t i = 0; i < COUNT_OF(kind_table); i++)
        if (raised[i])
            pdist_extend_span(document, "%c", kind_table[i].flag);
}

void pdist_add_flag_key(struct document *document, json_object *list)
{
    bool raised[COUNT_OF(kind_table)] = {false}, started = false;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++)
        raise_flags(pdist_get_item(list, "", i), raised);
    for (size_t i = 0; i < COUNT_OF(kind_table); i++) {
        if (!raised[i])
            continue;
        if (started)
            pdist_extend_span(document, ", ");
        else
            pdist_add_block(document, BLOCK_SENTENCE);
        started = true;
        pdist_add_span(document, DIM, "%c %s", kind_table[i].flag, kind_table[i].name);
    }
}
