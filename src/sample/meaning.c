#include "sample/meaning.h"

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
