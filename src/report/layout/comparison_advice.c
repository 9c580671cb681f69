#include "report/layout/comparison_advice.h"

#include "report/layout/all_clear.h"
#include "report/layout/comparison_words.h"
#include "report/layout/gate.h"
#include "report/layout/layout.h"

bool pdist_is_choice(const struct datum *root, const struct datum *comparison)
{
    return pdist_rival_of(comparison) && !pdist_gate_has_news(root);
}

const struct datum *pdist_find_worse_tail(const struct datum *root)
{
    for (size_t i = 0; i < pdist_get_length(root, "comparisons"); i++) {
        const struct datum *comparison = pdist_get_item(root, "comparisons", i);
        if (pdist_verdict_of(comparison) >= BETTER && pdist_move_of_slow_samples(comparison) > 0)
            return comparison;
    }
    return NULL;
}

/* Whether another figure of the same two series, or their slow samples, speaks for the other. */
static bool is_disputed(const struct datum *root, const struct datum *comparison)
{
    bool is_better = pdist_verdict_of(comparison) == BETTER;
    for (size_t i = 0; i < pdist_get_length(root, "comparisons"); i++) {
        const struct datum *other = pdist_get_item(root, "comparisons", i);
        if (pdist_text_is(other, "name", pdist_text_or_empty(comparison, "name")) &&
            (pdist_text_is(other, "verdict", is_better ? "worse" : "better") ||
             pdist_move_of_slow_samples(other) == (is_better ? 1 : -1)))
            return true;
    }
    return false;
}

static void advise_on_choice(struct document *document, const struct datum *root,
                             const struct datum *comparison)
{
    pdist_advise_on_trouble(document, root);
    if (is_disputed(root, comparison))
        pdist_advise(document,
                     "Weigh that against the figures that favour the other before you choose.");
    pdist_advise_with(document, "On this measure, prefer {name:cut:50}.",
                      FINDING("prefer", NAME("name", pdist_verdict_of(comparison) == BETTER
                                                         ? pdist_text_or_empty(comparison, "name")
                                                         : pdist_rival_of(comparison))));
}

static void advise_more_data(struct document *document, const struct datum *root,
                             const struct datum *comparison)
{
    double more = pdist_more_runs_of(comparison);
    if (pdist_get_note(comparison, NOTE_WIDE_BUCKETS))
        pdist_advise(document, "Record with narrower buckets.");
    pdist_advise_with(
        document,
        pdist_counts_pairs(root, comparison)
            ? "Take {more?about {times:whole} times as many|more} pairs to decide it."
            : "Take {more?about {more} more run{more:s}|more runs} a side to decide it.",
        FINDING("more_data", COUNT("more", (uint64_t)more), NUMBER("times", more + 1)));
}

static bool lacks_series(const struct datum *root)
{
    for (size_t i = 0; i < pdist_get_length(pdist_find(root, "unmatched"), ""); i++)
        if (pdist_text_is(pdist_get_item(root, "unmatched", i), "side", "old"))
            return true;
    return false;
}

void pdist_advise_all_is_well(struct document *document, const struct datum *root,
                              const struct datum *comparison)
{
    const struct datum *worse = pdist_find_worse_tail(root);
    if (worse)
        pdist_advise_with(
            document,
            "Look into the slow samples, which got worse{?; {--stat {stat}} judges them}.",
            FINDING("tail",
                    NAME("stat", pdist_get_flag(worse, "higher_is_better") ? "p5" : "p95")));
    if (lacks_series(root))
        pdist_advise(document,
                     "Check that the series which only the old side has were meant to go.");
    pdist_give_all_clear(document, root,
                         pdist_is_choice(root, comparison) ? "Choose between them on other grounds."
                                                           : NO_ACTION);
}

void pdist_advise_on_comparison(struct document *document, const struct datum *root,
                                const struct datum *comparison)
{
    enum shown_verdict verdict = pdist_verdict_of(comparison);
    if (pdist_fails_more(comparison))
        pdist_advise(document, "Find out why they fail; the times are only of those that succeed.");
    else if (pdist_empty_side_of(comparison))
        pdist_advise(document, "Find out why, and measure again.");
    else if (pdist_is_choice(root, comparison) && (verdict == WORSE || verdict == BETTER))
        advise_on_choice(document, root, comparison);
    else if (verdict == WORSE && pdist_get_note(comparison, NOTE_SINGLE_RUN))
        pdist_advise(document,
                     "Find the cause in what changed; a second run would rule out the machine.");
    else if (verdict == WORSE)
        pdist_advise(document, "Find the cause in what changed, or accept the cost.");
    else if (verdict == UNCONFIRMED)
        pdist_advise(document,
                     pdist_get_flag(root, "paired")
                         ? "Run it again with more pairs before you act."
                         : "Run both sides again, and give all the runs, before you act.");
    else if (verdict == TOO_GOOD)
        pdist_advise(document, "Check that the work is still done.");
    else if (verdict == CHANGED)
        pdist_advise(document,
                     "Say which way is good, with {--higher-is-better} or {--lower-is-better}.");
    else if (verdict == INCONCLUSIVE)
        advise_more_data(document, root, comparison);
    else
        pdist_advise_all_is_well(document, root, comparison);
}
