#include "report/layout/suite_opening.h"

#include "report/layout/comparison_advice.h"
#include "report/layout/layout.h"

/* The first row with this verdict, which some row has. */
static const struct datum *first_with(const struct suite_report *r, enum shown_verdict verdict)
{
    const struct ranked *row = r->rows;
    while (pdist_verdict_of(row->item) != verdict)
        row++;
    return row->item;
}

/* Ends a sentence with as many of the comparisons that have one verdict as there is room for. */
static void name_those(const struct suite_report *r, enum shown_verdict verdict)
{
    size_t said = 0;
    for (size_t i = 0; i < r->count && said < MOST_NAMED; i++) {
        const struct datum *c = r->rows[i].item;
        if (pdist_verdict_of(c) != verdict)
            continue;
        if (said > 0 && !pdist_has_room_for(r->document, pdist_size_of_mention(c, r->metrics)))
            break;
        pdist_extend_span(r->document, "%s", said++ > 0 ? "; " : "");
        pdist_extend_by_subject(r->document, r->root, c, r->metrics);
        pdist_extend_span(r->document, "%s %s",
                          pdist_fails_more(c)      ? ", where"
                          : verdict == UNCONFIRMED ? " looks"
                                                   : " is",
                          (pdist_fails_more(c) ? pdist_say_failures(c) : pdist_say_change(c)).text);
    }
    if (r->tally[verdict] > said)
        pdist_extend_span(r->document, "; and %s more",
                          pdist_say_count(r->tally[verdict] - said).text);
    pdist_extend_span(r->document, ".");
}

/* A sentence on the comparisons with one verdict, if there are any. */
static void add_those(const struct suite_report *r, enum shown_verdict verdict, const char *opening,
                      bool yields)
{
    if (r->tally[verdict] == 0)
        return;
    const struct datum *first = first_with(r, verdict);
    const char *rival = pdist_rival_of(first);
    pdist_add_block(r->document, BLOCK_SENTENCE);
    if (yields)
        pdist_yield_to_advice(r->document);
    pdist_add_span(r->document, pdist_emphasis_of_verdict(first), "%s", opening);
    if (rival && (verdict == WORSE || verdict == BETTER))
        pdist_extend_span(r->document, " than %s", rival);
    pdist_extend_span(r->document, ": ");
    name_those(r, verdict);
}

/* ---- What could have gone unseen ---- */

struct unseen {
    const struct datum *widest; /* NULL if nothing is inconclusive */
    size_t open, all;           /* of its metric */
};

/* It is inconclusive, and its interval leaves room for a loss that matters. */
static bool is_open(const struct datum *comparison)
{
    return pdist_verdict_of(comparison) == INCONCLUSIVE && !pdist_empty_side_of(comparison) &&
           !pdist_get_flag(comparison, "plots/is_exempt") &&
           pdist_unseen_of(comparison) > pdist_get_number(comparison, "threshold");
}

/* Of the first metric that has an inconclusive comparison, since a benchmark's time comes before
 * its counters. */
static struct unseen find_unseen(const struct suite_report *r)
{
    struct unseen found = {0};
    for (size_t i = 0; !found.widest && i < r->count; i++)
        if (is_open(pdist_get_item(r->list, "", i)))
            found.widest = pdist_get_item(r->list, "", i);
    for (size_t i = 0; found.widest && i < r->count; i++) {
        const struct datum *c = pdist_get_item(r->list, "", i);
        if (!pdist_text_is(c, "metric", pdist_text_or_empty(found.widest, "metric")))
            continue;
        found.all++;
        found.open += is_open(c);
        if (is_open(c) && pdist_unseen_of(c) > pdist_unseen_of(found.widest))
            found.widest = c;
    }
    return found;
}

/* Returns whether anything is inconclusive. */
static bool add_unseen(const struct suite_report *r, bool advises)
{
    struct document *document = r->document;
    struct unseen found = find_unseen(r);
    if (!found.widest)
        return false;
    double size = pdist_unseen_of(found.widest);
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_yield_to_advice(document);
    pdist_add_span(document, CAUTION, "%s", "");
    if (found.open == 1)
        pdist_extend_by_subject(document, r->root, found.widest, r->metrics);
    pdist_extend_by_template(
        document,
        "{open# is|{is_all?All|{open} of the} {all}{metric? in {metric}} are} too noisy to tell, "
        "and could be worse by {size}.",
        FINDING("unseen", COUNT("open", found.open), COUNT("all", found.all),
                FLAG("is_all", found.open == found.all),
                NAME("metric", r->metrics ? pdist_get_text(found.widest, "metric") : NULL),
                NAME("size", pdist_say_unseen(size).text)));
    if (advises)
        pdist_advise_with(
            document,
            "Take more {is_paired?pairs|runs a side} {size?if a loss of {size:share} would "
            "matter|to decide what is too noisy}.",
            FINDING("more", FLAG("is_paired", pdist_get_flag(r->root, "paired")),
                    NUMBER("size", size < BEYOND_TELLING ? size : NAN)));
    if (found.open > 1 && size < BEYOND_TELLING && !document->brief) {
        pdist_add_block(document, BLOCK_SENTENCE);
        pdist_add_span(document, PLAIN, "The one that could hide the most is ");
        pdist_extend_by_subject(document, r->root, found.widest, false);
        pdist_extend_span(document, ".");
    }
    return true;
}

static void add_unseen_in_whole_suite(const struct suite_report *r)
{
    double size = pdist_get_number(r->root, "machine/plots/detectable");
    if (!(size > pdist_get_number(r->root, "threshold")))
        return;
    pdist_add_block(r->document, BLOCK_SENTENCE);
    pdist_add_span(r->document, PLAIN,
                   "A slowdown of the whole suite of %s could be taken for the machine's.",
                   pdist_say_unseen(size).text);
}

/* ---- The opening ---- */

/* Returns whether any comparison has a side without a valid sample. */
static bool add_empty_sides(const struct suite_report *r)
{
    size_t count = 0;
    for (size_t i = 0; i < r->count; i++)
        count += pdist_empty_side_of(r->rows[i].item) != NULL;
    if (count == 0)
        return false;
    pdist_add_block(r->document, BLOCK_SENTENCE);
    pdist_add_span(r->document, BAD, "One side has no valid sample");
    for (size_t i = 0, said = 0; i < r->count; i++)
        if (pdist_empty_side_of(r->rows[i].item))
            pdist_name_among(r->document, r->rows[i].item, r->metrics, " of ", said++, count);
    pdist_extend_span(r->document, ".");
    pdist_advise(r->document, "Find out why.");
    return true;
}

/* Returns whether there is one. */
static bool add_worse_tail(const struct suite_report *r)
{
    const struct datum *comparison = pdist_find_worse_tail(r->root);
    if (!comparison)
        return false;
    pdist_add_block(r->document, BLOCK_SENTENCE);
    pdist_yield_to_advice(r->document);
    pdist_add_span(r->document, CAUTION, "But the slow samples of ");
    pdist_extend_by_name(r->document, comparison, r->metrics);
    pdist_extend_span(r->document, " got worse.");
    return true;
}

static void add_bad_news(const struct suite_report *r)
{
    add_those(r, WORSE, "Worse", false);
    add_those(r, UNCONFIRMED, "Perhaps worse, but unconfirmed", r->tally[WORSE] > 0);
    pdist_advise_on_comparison(r->document, r->root, r->rows->item);
    add_unseen(r, false);
}

/* Among commands that are compared with the first, the news is which one is best. */
static void add_best_of_rivals(const struct suite_report *r)
{
    add_those(r, BETTER, "Better", false);
    add_those(r, WORSE, "Worse", true);
    add_worse_tail(r);
    pdist_advise_on_comparison(r->document, r->root, first_with(r, BETTER));
    add_unseen(r, false);
}

/* The geometric mean of the first metric if it shows a gain, and else how many are better. */
static void extend_by_gain(const struct suite_report *r)
{
    const struct datum *first = pdist_get_item(r->list, "", 0),
                       *mean = pdist_get(r->root, "geometric_means/0");
    const char *metric = pdist_text_or_empty(first, "metric");
    double gain = (pdist_get_flag(first, "higher_is_better") ? 1 : -1) *
                  (pdist_get_number(mean, "ratio") - 1);
    if (r->tally[BETTER] > 1 && pdist_text_is(mean, "metric", metric) &&
        gain > pdist_get_number(r->root, "threshold"))
        pdist_extend_span(r->document, ", and %s is %s better overall",
                          r->metrics ? metric : "the suite", pdist_say_share(gain).text);
    else
        pdist_extend_span(r->document, ", and %s of %s %s better",
                          pdist_say_count(r->tally[BETTER]).text, pdist_say_count(r->count).text,
                          r->tally[BETTER] == 1 ? "is" : "are");
}

static void add_good_news(const struct suite_report *r, bool is_broken)
{
    struct document *document = r->document;
    size_t better = r->tally[BETTER], doubted = r->tally[TOO_GOOD] + r->tally[CHANGED];
    add_those(r, TOO_GOOD, "Perhaps too good to be true", false);
    add_those(r, CHANGED, "Changed", r->tally[TOO_GOOD] > 0);
    if (doubted > 0)
        pdist_advise_on_comparison(document, r->root,
                                   first_with(r, r->tally[TOO_GOOD] > 0 ? TOO_GOOD : CHANGED));
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, STRONG, "Nothing is %s",
                   r->tally[WORSE_BY_CHANCE] > 0        ? "worse than chance allows"
                   : r->tally[WORSE_UNGATED] > 0        ? "worse that a gate judges"
                   : r->tally[SAME] + better < r->count ? "shown to be worse"
                                                        : "worse");
    pdist_add_span(document, PLAIN, "%s", "");
    if (better > 0)
        extend_by_gain(r);
    else
        pdist_extend_span(document, "%s in %s comparisons",
                          r->tally[SAME] == r->count ? " by over the threshold" : "",
                          pdist_say_count(r->count).text);
    pdist_extend_span(document, ".");
    bool has_worse_tail = add_worse_tail(r);
    if (has_worse_tail)
        pdist_advise_all_is_well(document, r->root, r->rows->item);
    bool is_unsure = add_unseen(r, true);
    add_those(r, BETTER, "Better", true);
    if (!is_broken && !has_worse_tail && !is_unsure && doubted == 0)
        pdist_advise_all_is_well(document, r->root, r->rows->item);
}

void pdist_add_suite_opening(const struct suite_report *r)
{
    bool is_broken = add_empty_sides(r);
    if (r->tally[BETTER] > 0 && pdist_is_choice(r->root, first_with(r, BETTER)) &&
        r->tally[TOO_GOOD] == 0 && !pdist_fails_more(r->rows->item))
        add_best_of_rivals(r);
    else if (r->tally[WORSE] + r->tally[UNCONFIRMED] > 0)
        add_bad_news(r);
    else
        add_good_news(r, is_broken);
    pdist_add_machine(r->document, r->root);
    add_unseen_in_whole_suite(r);
}
