#include "report/perflog.h"

#include <time.h>

#include "base/stored.h"
#include "report/layout/layout.h"
#include "result/keys.h"
#include "result/members.h"

static void append_text(struct buffer *out, const struct datum *owner, const char *key)
{
    pdist_append_text_cell(out, pdist_text_or_empty(owner, key));
}

static void append_number(struct buffer *out, const struct datum *check, const char *key)
{
    pdist_append_number_cell(out, pdist_get_number(check, key));
}

static bool agree(const struct datum *a, const struct datum *b, const char *key)
{
    return pdist_text_is(a, key, pdist_text_or_empty(b, key));
}

/* A figure that is held to two bounds is still one sample of the history. */
static bool is_repeated(const struct datum *root, size_t index)
{
    const struct datum *check = pdist_get_item(root, KEY_CHECKS, index);
    while (index-- > 0) {
        const struct datum *earlier = pdist_get_item(root, KEY_CHECKS, index);
        if (!agree(earlier, check, KEY_LABEL) || !agree(earlier, check, KEY_METRIC))
            return false;
        if (agree(earlier, check, KEY_STAT))
            return pdist_get_number(earlier, KEY_VALUE) == pdist_get_number(check, KEY_VALUE);
    }
    return false;
}

void pdist_write_perflog(const struct datum *root, struct buffer *out)
{
    double now = (double)time(NULL);
    pdist_append(out, "%s\n", PERFLOG_HEADER);
    for (size_t i = 0; i < pdist_get_length(root, KEY_CHECKS); i++) {
        const struct datum *check = pdist_get_item(root, KEY_CHECKS, i);
        if (is_repeated(root, i))
            continue;
        pdist_append(out, "%s,", PERFLOG_VERSION);
        pdist_append_time_cell(out, now);
        append_text(out, root, KEY_SYSTEM);
        append_text(out, check, KEY_NAME);
        append_text(out, check, KEY_METRIC);
        size_t index = 0;
        for (struct members at = pdist_members(check, KEY_PARAMETERS); pdist_next_member(&at);)
            pdist_append_parameter(out, index++, at.key, pdist_text_or_empty(at.value, ""));
        pdist_append(out, ",");
        append_text(out, check, KEY_STAT);
        append_number(out, check, KEY_VALUE);
        append_text(out, check, KEY_UNIT);
        pdist_append(out, "%s,", pdist_get_flag(check, KEY_HIGHER_IS_BETTER) ? "higher" : "lower");
        append_number(out, check, KEY_REFERENCE);
        append_number(out, check, KEY_LOWER);
        append_number(out, check, KEY_UPPER);
        pdist_append(out, "%s\n", pdist_text_or_empty(check, KEY_STATUS));
    }
}
