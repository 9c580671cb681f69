#include "analysis/compare/judgement.h"

/* A benchmark that has stopped giving samples is broken, however well the others do. */
static void judge_comparison(struct suite *suite, const struct comparison *c, struct gate *gate)
{
    const struct series *series = c->match.new;
    const char *label = pdist_label(&suite->labels, pdist_facts_of(series));
    if (c->n[0] > 0 && c->n[1] == 0)
        pdist_add_reason(gate, REASON_NO_SAMPLES, series->name, "No new sample of %s is valid.",
                         label);
    else if (c->contrast.outcome == WORSE && c->p_adjusted < suite->options->alpha)
        pdist_add_reason(gate, REASON_WORSE, series->name,
                         "%s is worse: its %s went from %s to %s.", label, series->metric,
                         pdist_say_value(c->contrast.old, c->match.old->unit).text,
                         pdist_say_value(c->contrast.new, c->match.old->unit).text);
    else if (c->contrast.outcome == WORSE || c->contrast.outcome == INCONCLUSIVE)
        pdist_add_reason(gate, REASON_UNDECIDED, series->name,
                         "The samples do not show whether the %s of %s is worse.", series->metric,
                         label);
}

/* One that is gone from the new side may have crashed, or been removed on purpose. */
static void judge_unmatched(struct suite *suite, const struct match *m, struct gate *gate)
{
    const struct series *series = m->old ? m->old : m->new;
    const char *label = pdist_label(&suite->unmatched_labels, pdist_facts_of(series));
    if (m->old)
        pdist_add_reason(gate, REASON_GONE, series->name, "The new side lacks %s.", label);
    else if (series->total == 0)
        pdist_add_reason(gate, REASON_NO_SAMPLES, series->name, "No new sample of %s is valid.",
                         label);
}

void pdist_judge_suite(struct suite *suite, struct gate *gate)
{
    bool compared = false;
    for (const struct comparison *c = suite->items; c < suite->items + suite->count; c++) {
        judge_comparison(suite, c, gate);
        compared |= c->n[0] > 0 && c->n[1] > 0;
    }
    const struct matches *matches = suite->matches;
    for (const struct match *m = matches->items; m < matches->items + matches->count; m++)
        if (!m->old || !m->new)
            judge_unmatched(suite, m, gate);
    if (!compared && pdist_settle_gate(gate) == PDIST_GATE_PASS)
        pdist_add_reason(gate, REASON_NO_SAMPLES, NULL,
                         "No series has samples on both sides, so nothing was compared.");
}
