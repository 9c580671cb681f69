/* Notes in full, and as letters in a table. */
#include "report/layout/layout.h"

static const struct note_kind {
    const char *code, *name;
    char flag; /* 0 for a note that is background, not a warning */
} kind_table[] = {
    {"sanity", "failed sanity check", 'X'},
    {"no_samples", "no samples", 'Z'},
    {"interrupted", "interrupted", 'I'},
    {"imprecise", "imprecise", 'P'},
    {"batched", "batch means", 'A'},
    {"near_overhead", "near the overhead", 'V'},
    {"unmatched", "unmatched series", 0},
    {"no_ratio", "no ratio", 0},
    {"too_few_samples", "too few samples", 'N'},
    {"constant", "constant", 'C'},
    {"failed_samples", "failed samples", 'F'},
    {"bad_rows", "bad rows", 'B'},
    {"truncated_row", "truncated row", 'R'},
    {"totals_row", "perhaps a total", 'U'},
    {"missing_values", "missing values", 'E'},
    {"skipped", "skipped samples", 'K'},
    {"residual_pattern", "not a line", 'L'},
    {"poor_fit", "poor fit", 'Q'},
    {"ambiguous_growth", "class unclear", 'G'},
    {"extrapolation", "extrapolation", 'Y'},
    {"negative_overhead", "negative overhead", 'H'},
    {"not_normal", "residuals not normal", 0},
    {"warmup", "warm-up", 'W'},
    {"multimodal", "several modes", 'M'},
    {"drift", "drift", 'D'},
    {"coarse_timer", "coarse timer", 'T'},
    {"outliers", "outliers", 'O'},
    {"serial_dependence", "dependence", 'S'},
    {"weak_test", "weak test", 0},
    {"approximate", "approximate", '~'},
    {"unordered", "no order", 0},
    {"no_interval", "missing intervals", 0},
    {"single_run", "single run", 0},
    {"at_boundary", "fit at a limit", 0},
    {NULL, "other notes", '*'},
};

static const struct note_kind *kind_of(json_object *note)
{
    const struct note_kind *kind = kind_table;
    while (kind->code && !pdist_text_is(note, "code", kind->code))
        kind++;
    return kind;
}

void pdist_add_notes(struct document *document, json_object *owner)
{
    size_t count = pdist_get_length(owner, "notes");
    if (count > 0)
        pdist_add_block(document, BLOCK_NOTES);
    for (size_t i = 0; i < count; i++) {
        json_object *note = pdist_get_item(owner, "notes", i);
        const struct note_kind *kind = kind_of(note);
        pdist_add_span(document, kind->flag ? CAUTION : DIM, "%s",
                       kind->code ? kind->name : pdist_text_or_empty(note, "code"));
        pdist_add_span(document, kind->flag ? PLAIN : DIM, "%s",
                       pdist_text_or_empty(note, "message"));
    }
}

/* Sets the flag, by its row in the table, of each warning that `owner` has. */
static void raise_flags(json_object *owner, bool raised[COUNT_OF(kind_table)])
{
    for (size_t i = 0; i < pdist_get_length(owner, "notes"); i++) {
        const struct note_kind *kind = kind_of(pdist_get_item(owner, "notes", i));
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
