/* `pdist check`: a line for each check, in the form that ReFrame prints and log scrapers know. */
#include <math.h>
#include <stdio.h>

#include "report/layout/layout.h"

static struct phrase say_number(double value)
{
    struct phrase phrase = {"None"};
    if (!isnan(value))
        snprintf(phrase.text, sizeof phrase.text,
                 fabs(value) >= 1e6 && fabs(value) < 1e15 ? "%.0f" : "%.7g", value);
    return phrase;
}

/* A threshold is a fraction of the reference; without one, or with 0, it is the bound itself. */
static struct phrase say_threshold(json_object *check, const char *key)
{
    double reference = pdist_get_number(check, "reference"), bound = pdist_get_number(check, key);
    return say_number(fabs(reference) > 0 ? (bound - reference) / fabs(reference) : bound);
}

static void add_figure(struct document *document, json_object *check)
{
    const char *unit = pdist_text_or_empty(check, "unit");
    pdist_extend_span(document, " %s: %s%s%s (r:%s, l:%s, u:%s) ",
                      pdist_quantile_title(pdist_text_or_empty(check, "stat")).text,
                      say_number(pdist_get_number(check, "value")).text, *unit ? " " : "", unit,
                      say_number(pdist_get_number(check, "reference")).text,
                      say_threshold(check, "lower").text, say_threshold(check, "upper").text);
}

static void add_shape(struct document *document, json_object *check)
{
    pdist_extend_span(document, " shape: %s ", pdist_text_or_empty(check, "model"));
    if (pdist_get(check, "value"))
        pdist_extend_span(document, "(d:%.3f, p:%s) ", pdist_get_number(check, "value"),
                          pdist_say_p(pdist_get_number(check, "p")).text);
}

static void add_reason(struct document *document, json_object *check)
{
    const char *unit = pdist_text_or_empty(check, "unit");
    bool below = pdist_get_number(check, "value") < pdist_get_number(check, "lower");
    if (!pdist_get(check, "reason") && !pdist_text_is(check, "status", "miss"))
        return;
    pdist_add_block(document, BLOCK_CAPTION);
    if (pdist_get(check, "reason"))
        pdist_add_span(document, PLAIN, "%s", pdist_text_or_empty(check, "reason"));
    else
        pdist_add_span(document, PLAIN, "That is %s the bound of %s%s%s.",
                       below ? "below" : "above",
                       say_number(pdist_get_number(check, below ? "lower" : "upper")).text,
                       *unit ? " " : "", unit);
}

void pdist_lay_out_check(struct document *document, json_object *root)
{
    json_object *checks = pdist_get(root, "checks");
    bool metrics = pdist_items_differ(checks, "metric");
    pdist_add_gate(document, root);
    for (size_t i = 0; i < pdist_get_length(checks, ""); i++) {
        json_object *check = pdist_get_item(checks, "", i);
        pdist_add_block(document, BLOCK_LINE);
        pdist_add_span(document, PLAIN, "P: %s", pdist_text_or_empty(check, "label"));
        if (metrics && !pdist_text_is(check, "name", pdist_text_or_empty(check, "metric")))
            pdist_extend_span(document, " %s", pdist_text_or_empty(check, "metric"));
        (pdist_get(check, "model") ? add_shape : add_figure)(document, check);
        pdist_add_span(document,
                       pdist_text_is(check, "status", "pass")      ? GOOD
                       : pdist_text_is(check, "status", "miss")    ? BAD
                       : pdist_text_is(check, "status", "invalid") ? CAUTION
                                                                   : DIM,
                       "%s", pdist_text_or_empty(check, "status"));
        add_reason(document, check);
    }
    pdist_add_notes(document, root);

    /* What was left out or approximated bears on a gate. The rest of a series' report is for
     * --details. */
    static const char *const left_out[] = {"failed_samples", "bad_rows",       "truncated_row",
                                           "totals_row",     "missing_values", "skipped",
                                           "approximate"};
    for (size_t i = 0; i < pdist_get_length(root, "series"); i++) {
        json_object *series = pdist_get_item(root, "series", i);
        for (size_t k = 0; k < COUNT_OF(left_out) && !document->details; k++) {
            json_object *note = pdist_get(pdist_get(series, "notes"), left_out[k]);
            if (!note)
                continue;
            pdist_add_block(document, BLOCK_SENTENCE);
            pdist_add_span(document, CAUTION, "%s: ", pdist_text_or_empty(series, "label"));
            pdist_add_span(document, PLAIN, "%s", pdist_text_or_empty(note, "message"));
        }
    }
    if (document->details && pdist_get(root, "series/0"))
        (pdist_get(root, "series/0/models") ? pdist_lay_out_fit : pdist_lay_out_summary)(document,
                                                                                         root);
}
