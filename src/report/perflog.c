/* A perflog is CSV that never needs quotes: what would need them is written %XX. So each row is one
 * line, and a row that was cut off can swallow no other. Its last cell shows that it is whole. */
#include "report/perflog.h"

#include <math.h>
#include <time.h>

#include "base/perflog.h"
#include "report/layout/layout.h"
#include "result/members.h"

/* `reserved` are escaped too; so is a first character that would start a spreadsheet formula. */
static void append_escaped(struct buffer *out, const char *text, const char *reserved)
{
    for (const char *at = text; *at; at++) {
        unsigned char c = (unsigned char)*at;
        if (c < ' ' || c == 0x7F || strchr("%,\"", c) || strchr(reserved, c) ||
            (at == text && strchr("=+-@ ", c)))
            pdist_append(out, "%%%02X", c);
        else
            pdist_append_bytes(out, at, 1);
    }
}

static void append_text(struct buffer *out, json_object *owner, const char *key)
{
    append_escaped(out, pdist_text_or_empty(owner, key), "");
    pdist_append(out, ",");
}

static void append_number(struct buffer *out, json_object *check, const char *key)
{
    double value = pdist_get_number(check, key);
    pdist_append(out, "%s,", isnan(value) ? "" : pdist_say_exactly(value).text);
}

static bool agree(json_object *a, json_object *b, const char *key)
{
    return pdist_text_is(a, key, pdist_text_or_empty(b, key));
}

/* A figure that is held to two bounds is still one sample of the history. */
static bool is_repeated(json_object *root, size_t index)
{
    json_object *check = pdist_get_item(root, "checks", index);
    while (index-- > 0) {
        json_object *earlier = pdist_get_item(root, "checks", index);
        if (!agree(earlier, check, "label") || !agree(earlier, check, "metric"))
            return false;
        if (agree(earlier, check, "stat"))
            return pdist_get_number(earlier, "value") == pdist_get_number(check, "value");
    }
    return false;
}

void pdist_write_perflog(json_object *root, struct buffer *out)
{
    char stamp[32];
    struct tm now;
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &now));
    pdist_append(out, "%s\n", PERFLOG_HEADER);
    for (size_t i = 0; i < pdist_get_length(root, "checks"); i++) {
        json_object *check = pdist_get_item(root, "checks", i);
        if (is_repeated(root, i))
            continue;
        pdist_append(out, "%s,%s,", PERFLOG_VERSION, stamp);
        append_text(out, root, "system");
        append_text(out, check, "name");
        append_text(out, check, "metric");
        const char *separator = "";
        for (struct members at = pdist_members(check, "parameters"); pdist_next_member(&at);
             separator = ";") {
            pdist_append(out, "%s", separator);
            append_escaped(out, at.key, ";=");
            pdist_append(out, "=");
            append_escaped(out, pdist_text_or_empty(at.value, ""), ";=");
        }
        pdist_append(out, ",");
        append_text(out, check, "stat");
        append_number(out, check, "value");
        append_text(out, check, "unit");
        pdist_append(out, "%s,", pdist_get_flag(check, "higher_is_better") ? "higher" : "lower");
        append_number(out, check, "reference");
        append_number(out, check, "lower");
        append_number(out, check, "upper");
        pdist_append(out, "%s\n", pdist_text_or_empty(check, "status"));
    }
}
