#include "report/report.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

pdist_status pdist_report(json_object *root, const char *format, const struct options *options,
                          char **text, struct failure *failure)
{
    (void)options;
    *text = NULL;
    if (strcmp(format, "json") != 0)
        return pdist_fail(failure, PDIST_BAD_ARGUMENT, "there is no format '%s'; use json", format);
    const char *json = json_object_to_json_string_ext(
        root, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE);
    if (!json)
        return pdist_fail_memory(failure);
    struct buffer out = {0};
    pdist_append(&out, "%s\n", json);
    *text = out.text;
    return out.failed ? pdist_fail_memory(failure) : PDIST_OK;
}
