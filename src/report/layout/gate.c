#include "report/layout/gate.h"

#include "report/layout/layout.h"
#include "result/gate.h"
#include "result/keys.h"
#include "result/words.h"

bool pdist_add_gate(struct document *document, json_object *root)
{
    if (!pdist_get(root, KEY_GATE))
        return false;
    pdist_add_block(document, BLOCK_SENTENCE);
    if (pdist_get_gate(root) == PDIST_GATE_PASS)
        pdist_add_span(document, GOOD, "Gate passed.");
    else if (pdist_get_gate(root) == PDIST_GATE_MISS)
        pdist_add_span(document, BAD, "Gate missed.");
    else
        pdist_add_span(document, CAUTION, "Gate invalid: this cannot be judged.");
    return true;
}

void pdist_add_comparison_gate(struct document *document, json_object *root)
{
    bool some_worse = false;
    json_object *broken = NULL;
    for (size_t i = pdist_get_length(root, KEY_COMPARISONS); i-- > 0;) {
        json_object *comparison = pdist_get_item(root, KEY_COMPARISONS, i);
        some_worse |= pdist_text_is(comparison, KEY_VERDICT, WORD_WORSE);
        if (pdist_get_count(comparison, PATH(KEY_SAMPLES, KEY_OLD, KEY_N)) > 0 &&
            pdist_get_count(comparison, PATH(KEY_SAMPLES, KEY_NEW, KEY_N)) == 0)
            broken = comparison;
    }
    for (size_t i = pdist_get_length(root, KEY_UNMATCHED); i-- > 0;) {
        json_object *series = pdist_get_item(root, KEY_UNMATCHED, i);
        if (pdist_text_is(series, KEY_SIDE, WORD_NEW) && pdist_get_count(series, KEY_N) == 0)
            broken = series;
    }
    if (pdist_get(root, KEY_FAILURE) || !pdist_add_gate(document, root) ||
        pdist_get_gate(root) == PDIST_GATE_MISS)
        return;
    if (broken)
        pdist_add_span(document, PLAIN, " No new sample of %s is valid.",
                       pdist_text_or_empty(broken, KEY_LABEL));
    else if (pdist_get_gate(root) == PDIST_GATE_INVALID &&
             pdist_text_is(root, PATH(KEY_UNMATCHED, "0", KEY_SIDE), WORD_OLD))
        pdist_add_span(document, PLAIN, " The new side lacks %s.",
                       pdist_text_or_empty(root, PATH(KEY_UNMATCHED, "0", KEY_LABEL)));
    else if (some_worse)
        pdist_add_span(document, PLAIN,
                       " Among so many comparisons, those that look worse may be chance.");
}

void pdist_add_trend_gate(struct document *document, json_object *root)
{
    if (!pdist_add_gate(document, root))
        return;
    struct phrase recent = pdist_say_count(pdist_get_count(root, KEY_RECENT));
    if (pdist_get_gate(root) == PDIST_GATE_PASS)
        pdist_add_span(document, PLAIN,
                       " The confirmed changes of the last %s builds leave no level worse by over "
                       "the threshold.",
                       recent.text);
    for (size_t i = 0, said = 0; i < pdist_get_length(root, KEY_SERIES); i++) {
        json_object *series = pdist_get_item(root, KEY_SERIES, i);
        if (!pdist_get_flag(series, KEY_REGRESSED))
            continue;
        if (said++ == 0)
            pdist_add_span(document, PLAIN, " Worse within the last %s builds:", recent.text);
        pdist_extend_span(document, "%s %s", said > 1 ? "," : "",
                          pdist_text_or_empty(series, KEY_LABEL));
    }
}
