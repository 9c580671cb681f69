#include "report/layout/all_clear.h"

#include "report/layout/gate.h"
#include "report/layout/layout.h"

static bool any_has_note(const struct document *document, const struct datum *root,
                         enum note_code code)
{
    for (size_t i = 0; i < pdist_get_length(document->named, ""); i++)
        if (pdist_get_note(pdist_get_item(document->named, "", i), code))
            return true;
    return pdist_get_note(root, code) != NULL;
}

bool pdist_advise_on_trouble(struct document *document, const struct datum *root)
{
    static const struct {
        enum note_code code;
        const char *advice;
    } troubles[] = {
        {NOTE_NEGATIVE_TIME, "Remove the times below zero before you rely on this."},
        {NOTE_SLOW_FAILURES, "Find out why attempts fail before you rely on this."},
        {NOTE_FAILED_SAMPLES, "Find out why attempts fail before you rely on this."},
        {NOTE_CENSORED, "Find out why attempts are cut off before you rely on this."},
        {NOTE_DROPPED_LOAD, "Find out why load was dropped before you rely on this."},
    };
    for (size_t i = 0; i < COUNT_OF(troubles); i++) {
        if (any_has_note(document, root, troubles[i].code)) {
            pdist_advise(document, troubles[i].advice);
            return true;
        }
    }
    return false;
}

void pdist_give_all_clear(struct document *document, const struct datum *root, const char *advice)
{
    if (!pdist_gate_has_news(root) && !pdist_advise_on_trouble(document, root))
        pdist_advise(document, advice);
}
