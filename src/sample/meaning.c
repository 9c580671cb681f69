#include "sample/meaning.h"

#include "sample/series.h"

struct meaning pdist_meaning_of(const struct series *series)
{
    return (struct meaning){series->higher_is_better, series->traits};
}

void pdist_set_meaning(struct series *series, struct meaning meaning)
{
    series->higher_is_better = meaning.higher_is_better;
    series->traits = meaning.traits;
}

struct meaning pdist_join_meanings(struct meaning a, struct meaning b)
{
    struct meaning joined = b.traits.basis > a.traits.basis ? b : a;
    if (a.traits.basis == b.traits.basis)
        joined.traits.disputed |= b.traits.disputed || a.higher_is_better != b.higher_is_better;
    joined.traits.exactness =
        a.traits.exactness > b.traits.exactness ? a.traits.exactness : b.traits.exactness;
    joined.traits.follows_speed = a.traits.follows_speed && b.traits.follows_speed;
    return joined;
}

pdist_status pdist_require_direction(const struct series *series, struct meaning meaning,
                                     struct failure *failure)
{
    if (!meaning.traits.disputed)
        return PDIST_OK;
    return pdist_fail(failure, PDIST_BAD_INPUT,
                      "%s: the inputs disagree on whether a higher %.60s of '%.100s' is better; "
                      "make them agree, or give --higher-is-better or --lower-is-better",
                      series->file ? series->file : "values", series->metric, series->name);
}

void pdist_note_meaning(struct notes *notes, const struct series *series, struct meaning meaning)
{
    if (meaning.traits.follows_speed)
        pdist_note(notes, NOTE_NOT_GATED,
                   "%s rises when the code gets faster, so no gate judges it. The figures for each "
                   "operation, such as gc.alloc.rate.norm, are judged.",
                   series->metric);
    else if (meaning.traits.basis == DIRECTION_ASSUMED)
        pdist_note(notes, NOTE_DIRECTION_ASSUMED,
                   "It is assumed that %s is better for %s; if not, every verdict on it is "
                   "reversed. Give --higher-is-better or --lower-is-better.",
                   meaning.higher_is_better ? "higher" : "lower",
                   series->unit ? series->unit : series->metric);
}

struct meaning pdist_as_declared(struct meaning meaning, const char *metric,
                                 const struct declarations *declarations)
{
    for (enum declaration kind = 0; kind < DECLARATIONS; kind++) {
        if (!pdist_dictionary_has(&declarations->metrics[kind], span_of(metric)))
            continue;
        struct meaning declared = meaning;
        if (kind == DECLARED_EXACT || kind == DECLARED_NOISY) {
            declared.traits.exactness =
                kind == DECLARED_EXACT ? METRIC_DECLARED_EXACT : METRIC_DECLARED_NOISY;
        } else {
            declared.higher_is_better = kind == DECLARED_HIGHER;
            declared.traits.basis = DIRECTION_DECLARED;
            declared.traits.disputed = false;
        }
        meaning = pdist_join_meanings(meaning, declared);
    }
    return meaning;
}

bool pdist_declarations_add_all(struct declarations *declarations, const struct declarations *more)
{
    size_t ignored;
    for (size_t kind = 0; kind < DECLARATIONS; kind++)
        for (size_t i = 0; i < more->metrics[kind].count; i++)
            if (!pdist_dictionary_add(&declarations->metrics[kind],
                                      pdist_dictionary_key(&more->metrics[kind], i), &ignored))
                return false;
    return true;
}

size_t pdist_declaration_count(const struct declarations *declarations)
{
    size_t count = 0;
    for (size_t kind = 0; kind < DECLARATIONS; kind++)
        count += declarations->metrics[kind].count;
    return count;
}

void pdist_declarations_free(struct declarations *declarations)
{
    for (size_t kind = 0; kind < DECLARATIONS; kind++)
        pdist_dictionary_free(&declarations->metrics[kind]);
}
