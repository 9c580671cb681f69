/* A gate's verdict, with its reason. */
#include "report/layout/layout.h"

bool pdist_add_gate(struct document *document, json_object *root)
{
    if (!pdist_get(root, "gate"))
        return false;
    pdist_add_block(document, BLOCK_SENTENCE);
    if (pdist_text_is(root, "gate", "pass"))
        pdist_add_span(document, GOOD, "Gate passed.");
    else if (pdist_text_is(root, "gate", "miss"))
        pdist_add_span(document, BAD, "Gate missed.");
    else
        pdist_add_span(document, CAUTION, "Gate invalid: this cannot be judged.");
    return true;
}

void pdist_add_comparison_gate(struct document *document, json_object *root)
{
    bool some_worse = false;
    json_object *broken = NULL;
    for (size_t i = pdist_get_length(root, "comparisons"); i-- > 0;) {
        json_object *comparison = pdist_get_item(root, "comparisons", i);
        some_worse |= pdist_text_is(comparison, "verdict", "worse");
        if (pdist_get_count(comparison, "samples/old/n") > 0 &&
            pdist_get_count(comparison, "samples/new/n") == 0)
            broken = comparison;
    }
    for (size_t i = pdist_get_length(root, "unmatched"); i-- > 0;) {
        json_object *series = pdist_get_item(root, "unmatched", i);
        if (pdist_text_is(series, "side", "new") && pdist_get_count(series, "n") == 0)
            broken = series;
    }
    if (pdist_get(root, "failure") || !pdist_add_gate(document, root) ||
        pdist_text_is(root, "gate", "miss"))
        return;
    if (broken)
        pdist_add_span(document, PLAIN, " No new sample of %s is valid.",
                       pdist_text_or_empty(broken, "label"));
    else if (pdist_text_is(root, "gate", "invalid") &&
             pdist_text_is(root, "unmatched/0/side", "old"))
        pdist_add_span(document, PLAIN, " The new side lacks %s.",
                       pdist_text_or_empty(root, "unmatched/0/label"));
    else if (some_worse)
        pdist_add_span(document, PLAIN,
                       " Among so many comparisons, those that look worse may be chance.");
}

void pdist_add_trend_gate(struct document *document, json_object *root)
{
    if (!pdist_add_gate(document, root))
        return;
    struct phrase recent = pdist_say_count(pdist_get_count(root, "recent"));
    if (pdist_text_is(root, "gate", "pass"))
        pdist_add_span(document, PLAIN,
                       " The confirmed changes of the last %s builds leave no level worse by over "
                       "the threshold.",
                       recent.text);
    for (size_t i = 0, said = 0; i < pdist_get_length(root, "series"); i++) {
        json_object *series = pdist_get_item(root, "series", i);
        if (!pdist_get_flag(series, "regressed"))
            continue;
        if (said++ == 0)
            pdist_add_span(document, PLAIN, " Worse within the last %s builds:", recent.text);
        pdist_extend_span(document, "%s %s", said > 1 ? "," : "",
                          pdist_text_or_empty(series, "label"));
    }
}
