#include "report/layout/gate.h"

#include <stdlib.h>

#include "report/layout/layout.h"
#include "report/layout/ranking.h"
#include "result/gate.h"

/* Without details, a report lists no more kinds than fit one screen together. */
enum { REASONS_SHOWN = 5, DOUBTS_SHOWN = 3 };

static const char *value_text(const struct datum *item, const char *key)
{
    return pdist_text_or_empty(pdist_find(pdist_get(item, "values"), key), "");
}

static const char *subject_of(const struct datum *item)
{
    const char *subject = value_text(item, "subject");
    return *subject ? subject : pdist_text_or_empty(item, "name");
}

/* Gives each item the number of its group, from 0 in order of appearance; for free(). A group has
 * one kind, statistic and cause. What is about no series is alike only in the same words. */
static size_t *group_by_kind(struct document *document, const struct datum *list, size_t *groups)
{
    size_t count = pdist_get_length(list, ""), *numbers = calloc(count + 1, sizeof *numbers);
    struct dictionary kinds = {0};
    struct buffer key = {0};
    document->failed |= !numbers;
    for (size_t i = 0; !document->failed && i < count; i++) {
        const struct datum *item = pdist_get_item(list, "", i);
        key.length = 0;
        pdist_append(&key, "%s %s %s %s", value_text(item, "kind"), value_text(item, "stat"),
                     value_text(item, "why"),
                     *subject_of(item) ? "" : pdist_text_or_empty(item, "message"));
        document->failed |=
            key.failed || !pdist_dictionary_add(&kinds, span_of(key.text), &numbers[i]);
    }
    *groups = document->failed ? 0 : kinds.count;
    pdist_dictionary_free(&kinds);
    free(key.text);
    return numbers;
}

struct messages {
    const char *mark;
    enum emphasis emphasis;
    size_t most_kinds, most_in_full; /* the second is of one kind, whose others are only named */
    const struct datum *advised;     /* the one whose advice has been given, or NULL */
};

/* The worst come first in a list, so those are the ones given in full. */
static void add_group(struct document *document, const struct datum *list, const size_t *numbers,
                      size_t group, const struct messages *style)
{
    size_t count = 0, most_named = document->details ? SIZE_MAX : MOST_NAMED;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++)
        count += numbers[i] == group;
    for (size_t i = 0, place = 0; place < count; i++) {
        if (numbers[i] != group)
            continue;
        const struct datum *item = pdist_get_item(list, "", i);
        size_t named = place++ - style->most_in_full;
        if (place <= style->most_in_full) {
            pdist_add_block(document, BLOCK_SENTENCE);
            pdist_add_span(document, style->emphasis, "%s ", style->mark);
            pdist_add_span(document, PLAIN, "%s", "");
            pdist_extend_by_finding(document, item,
                                    item == style->advised ? PART_SEEN | PART_MORE : ALL_PARTS);
        } else if (named < most_named || (named == most_named && place == count)) {
            if (named == MOST_NAMED && place < count)
                pdist_tuck_names_away(document);
            pdist_add_span(document, PLAIN, "%s%s%s",
                           named == 0       ? " It is much the same with "
                           : place == count ? " and "
                                            : ", ",
                           subject_of(item), place == count ? "." : "");
        } else if (named == most_named) {
            pdist_extend_span(document, " and %s more.", pdist_say_count(count - place + 1).text);
        }
    }
}

static void add_messages(struct document *document, const struct datum *list,
                         const struct messages *style)
{
    size_t groups, *numbers = group_by_kind(document, list, &groups), unsaid = 0;
    size_t shown = document->details ? groups : min_size(groups, style->most_kinds);
    size_t first = document->block_count;
    for (size_t group = 0; group < shown; group++)
        add_group(document, list, numbers, group, style);
    if (document->pictures)
        pdist_tuck_sentences_away(document, first + style->most_kinds);
    for (size_t i = 0; shown < groups && i < pdist_get_length(list, ""); i++)
        unsaid += numbers[i] >= shown;
    free(numbers);
    if (unsaid == 0)
        return;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, DIM, "And %s more, which %s lists.", pdist_say_count(unsaid).text,
                   document->details_option.text);
}

/* A run that has references may still compare its commands, and find one worse. */
static bool judges_only_references(const struct datum *root)
{
    const struct datum *list =
        pdist_find(root, "checks/0") ? pdist_find(root, "comparisons") : NULL;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++)
        if (pdist_get_flag(pdist_get_item(list, "", i), "plots/is_confirmed"))
            return true;
    return false;
}

static void add_verdict(struct document *document, const struct datum *root)
{
    size_t doubts = pdist_get_length(root, "gate_doubts");
    pdist_add_block(document, BLOCK_SENTENCE);
    if (pdist_get_gate(root) == PDIST_GATE_MISS)
        pdist_add_span(document, BAD, "Gate missed.");
    else if (pdist_get_gate(root) == PDIST_GATE_INVALID)
        pdist_add_span(document, CAUTION,
                       pdist_reason_misses(pdist_get_item(root, "gate_reasons", 0))
                           ? "Gate invalid: part of this misses, and part cannot be judged."
                           : "Gate invalid: this cannot be judged.");
    else if (doubts > 0)
        pdist_add_span(document, CAUTION, "Gate passed, with %s doubt%s.",
                       pdist_say_count(doubts).text, pdist_plural(doubts));
    else
        pdist_add_span(document, GOOD, "Gate passed%s.",
                       judges_only_references(root) ? " on its references" : "");
}

/* The first reason, or else the first doubt; or NULL. */
static const struct datum *worst_news(const struct datum *root)
{
    const struct datum *reason = pdist_get_item(pdist_find(root, "gate_reasons"), "", 0);
    return reason ? reason : pdist_get_item(pdist_find(root, "gate_doubts"), "", 0);
}

/* What made a gate invalid comes after its misses, but must be mended before them. */
static const struct datum *news_to_act_on(const struct datum *root)
{
    const struct datum *reasons = pdist_find(root, "gate_reasons");
    for (size_t i = 0;
         pdist_get_gate(root) == PDIST_GATE_INVALID && i < pdist_get_length(reasons, ""); i++)
        if (!pdist_reason_misses(pdist_get_item(reasons, "", i)))
            return pdist_get_item(reasons, "", i);
    return worst_news(root);
}

bool pdist_report_tells_of_gate(const struct datum *root)
{
    const struct datum *worst = worst_news(root);
    if (pdist_get_gate(root) == PDIST_GATE_NONE || pdist_get_gate(root) == PDIST_GATE_INVALID)
        return false;
    return !worst || is_one_of(span_of(value_text(worst, "kind")),
                               "new_is_worse|new_looks_worse|new_is_too_good|new_fails_more|"
                               "history_got_worse|history_got_worse_with_suite|history_looks_worse|"
                               "history_is_too_good|builds_fail_more|");
}

void pdist_open_with_verdict(struct document *document, const struct datum *root)
{
    add_verdict(document, root);
    pdist_run_on(document);
}

bool pdist_gate_has_news(const struct datum *root)
{
    return worst_news(root) != NULL;
}

/* Its own advice, or else that for its code. */
static void add_advice(struct document *document, const struct datum *root)
{
    static const char *const advice[][2] = {
        {"worse", "Find the cause, or accept the cost."},
        {"past_bound", "Find the cause, or move the bound."},
        {"wrong_shape", "Look for the cause{? with {pdist explain}}."},
        {"sanity", "Mend the job, and run it again."},
        {"run_failed", "Mend the job, and run it again."},
        {"no_samples",
         "{name?Find out why {name:cut:40} has no valid samples|Mend the job, and run it again}."},
        {"negative_time", "Remove the times below zero."},
        {"too_few_samples", "Measure more, and try again."},
        {"left_out", "Look into what was left out."},
        {"gone", "Check that what is gone was meant to go."},
    };
    const struct datum *news = news_to_act_on(root);
    pdist_advise_by_finding(document, news);
    for (size_t i = 0; i < COUNT_OF(advice); i++)
        if (pdist_text_is(news, "code", advice[i][0]))
            pdist_advise_with(document, advice[i][1],
                              FINDING("advice", NAME("name", pdist_get_text(news, "name"))));
    pdist_advise(document, pdist_get_gate(root) == PDIST_GATE_PASS
                               ? "Settle what is in doubt before you rely on it."
                               : "Deal with the reason below.");
}

/* A reason is why a job failed, so with details each is given in full. */
static void add_reasons(struct document *document, const struct datum *root,
                        const struct datum *advised)
{
    add_messages(document, pdist_get(root, "gate_reasons"),
                 &(struct messages){"Reason:", BAD, REASONS_SHOWN,
                                    document->details ? SIZE_MAX : MOST_NAMED, advised});
    add_messages(document, pdist_get(root, "gate_doubts"),
                 &(struct messages){"Doubt:", CAUTION, DOUBTS_SHOWN, 1, advised});
}

/* A run that failed says so in its own heading. */
void pdist_add_gate(struct document *document, const struct datum *root)
{
    if (pdist_get_gate(root) == PDIST_GATE_NONE || pdist_find(root, "failure"))
        return;
    size_t reasons = pdist_get_length(root, "gate_reasons");
    bool advises = pdist_gate_has_news(root) && !pdist_report_tells_of_gate(root);
    add_verdict(document, root);
    if (reasons > 1 && pdist_get_gate(root) == PDIST_GATE_MISS)
        pdist_add_span(document, PLAIN, " There are %s reasons.", pdist_say_count(reasons).text);
    if (advises)
        add_advice(document, root);
    add_reasons(document, root, advises ? news_to_act_on(root) : NULL);
}
