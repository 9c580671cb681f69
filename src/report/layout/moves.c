#include "report/layout/moves.h"

#include <stdio.h>

#include "report/layout/layout.h"

void pdist_extend_by_build(struct document *document, const struct datum *move,
                           const char *label_key, const char *index_key)
{
    const char *label = pdist_get_text(move, label_key);
    if (label)
        pdist_extend_span(document, "%s%s", is_all_digits(span_of(label)) ? "build " : "", label);
    else
        pdist_extend_span(document, "build %s",
                          pdist_say_count(pdist_get_count(move, index_key) + 1).text);
}

struct phrase pdist_say_size_of_move(const struct datum *series, const struct datum *move)
{
    struct phrase phrase;
    double ratio = pdist_get_number(move, "ratio"),
           step = pdist_get_number(move, "after") - pdist_get_number(move, "before");
    /* A share just short of all gets more digits, which a near doubling does not need. */
    ratio = ratio >= 1.995 && ratio < 2 ? 2 : ratio;
    snprintf(phrase.text, sizeof phrase.text, "%s%.70s", step > 0 ? "+" : "",
             (isnan(ratio) ? pdist_say_value(step, pdist_get_text(series, "unit"))
                           : pdist_say_share(ratio - 1))
                 .text);
    return phrase;
}

bool pdist_is_provisional(const struct datum *move)
{
    return pdist_get_flag(pdist_find(move, "provisional"), "");
}

bool pdist_is_loss(const struct datum *move)
{
    return pdist_text_is(move, "verdict", "worse");
}

/* A move is called better only if it is known which way that is. */
static const char *verdict_of(const struct datum *series, const struct datum *move)
{
    if (pdist_is_loss(move) || !pdist_get_note(series, NOTE_DIRECTION_ASSUMED))
        return pdist_text_or_empty(move, "verdict");
    return pdist_get_number(move, "after") > pdist_get_number(move, "before") ? "higher" : "lower";
}

static enum emphasis emphasis_of(const struct datum *move)
{
    return pdist_is_provisional(move) ? CAUTION : pdist_is_loss(move) ? BAD : GOOD;
}

void pdist_extend_by_standing(struct document *document, const struct datum *series, uint64_t build)
{
    if (pdist_get_flag(series, "unconfirmed"))
        pdist_extend_span(document, ", which further builds must confirm");
    else if (!pdist_get_flag(series, "regressed"))
        pdist_extend_span(document, "%s",
                          build < pdist_get_count(series, "plots/accepted") ? ", which is accepted"
                          : build < pdist_get_count(series, "plots/first_recent")
                              ? ", which is no longer recent"
                              : ", but not clearly enough to count");
}

double pdist_size_of_loss(const struct datum *move)
{
    double size = fabs(log(pdist_get_number(move, "ratio")));
    return !pdist_is_loss(move) ? 0 : isfinite(size) ? size / (1 + size) : 1;
}

const struct datum *pdist_leading_change(const struct datum *root, const struct datum *series)
{
    const struct datum *leading = last_item(series, "changes");
    for (size_t i = 0;
         pdist_get_flag(series, "regressed") && i < pdist_get_length(series, "changes"); i++) {
        const struct datum *change = pdist_get_item(series, "changes", i);
        if (pdist_get_count(change, "index") + pdist_get_count(root, "recent") >=
                pdist_get_count(series, "n") &&
            pdist_size_of_loss(change) > pdist_size_of_loss(leading))
            leading = change;
    }
    return leading;
}

void pdist_add_verdict_of_move(struct document *document, const struct datum *series,
                               const struct datum *move)
{
    pdist_add_span(document, emphasis_of(move), "%s%s", verdict_of(series, move),
                   pdist_is_provisional(move) ? ", provisional: wait for more builds" : "");
}

static void say_change(struct document *document, const struct datum *series,
                       const struct datum *change, const char *opening)
{
    pdist_extend_span(document, "%s %s %s (%s) at ", opening,
                      pdist_is_provisional(change) ? "may have got" : "got",
                      verdict_of(series, change), pdist_say_size_of_move(series, change).text);
    pdist_extend_by_build(document, change, "at", "index");
}

static void say_drift(struct document *document, const struct datum *series,
                      const struct datum *drift)
{
    bool goes_on = pdist_get_count(drift, "to") + 1 == pdist_get_count(series, "n");
    pdist_extend_span(document, "It %s steadily %s (%s) %s ", goes_on ? "has drifted" : "drifted",
                      verdict_of(series, drift), pdist_say_size_of_move(series, drift).text,
                      goes_on ? "since" : "from");
    pdist_extend_by_build(document, drift, "from_at", "from");
    if (!goes_on) {
        pdist_extend_span(document, " to ");
        pdist_extend_by_build(document, drift, "to_at", "to");
    }
}

static void say_count(struct document *document, const struct datum *series, const char *key,
                      const struct datum *move)
{
    size_t count = pdist_get_length(series, key);
    if (count > 1)
        pdist_extend_span(document, ", %s of %s %s",
                          move == last_item(series, key) ? "the last" : "one",
                          pdist_say_count(count).text, key);
}

void pdist_add_moves(struct document *document, const struct datum *series,
                     const struct datum *change, const struct datum *drift)
{
    uint64_t step = change ? pdist_get_count(change, "index") : 0,
             end = drift ? pdist_get_count(drift, "to") : 0;
    bool tells_drift = drift && (step <= end || (step == end + 1 && pdist_is_loss(drift) &&
                                                 pdist_get_flag(series, "regressed")));
    if (!tells_drift) {
        pdist_add_span(document, emphasis_of(change), "%s", "");
        say_change(document, series, change, "It");
        say_count(document, series, "changes", change);
        if (pdist_is_loss(change))
            pdist_extend_by_standing(document, series, step);
        return;
    }
    bool both = step > pdist_get_count(drift, "from");
    pdist_add_span(document, emphasis_of(both && !pdist_is_loss(drift) ? change : drift), "%s", "");
    say_drift(document, series, drift);
    if (!both)
        say_count(document, series, "drifts", drift);
    if (pdist_is_loss(drift))
        pdist_extend_by_standing(document, series, end);
    if (both)
        say_change(document, series, change, ", and it");
    if (both && !pdist_is_loss(drift) && pdist_is_loss(change))
        pdist_extend_by_standing(document, series, step);
}

uint64_t pdist_start_of_move(const struct datum *move)
{
    return pdist_get_count(move, pdist_find(move, "index") ? "index" : "from");
}

void pdist_extend_by_start(struct document *document, const struct datum *move)
{
    bool is_step = pdist_find(move, "index");
    pdist_extend_span(document, is_step ? "at " : "since ");
    pdist_extend_by_build(document, move, is_step ? "at" : "from_at", is_step ? "index" : "from");
}
