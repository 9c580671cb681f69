/* Writing a result as a report. */
#include <stdlib.h>

#include "api/context.h"
#include "report/report.h"

pdist_status pdist_render(pdist_context *context, const pdist_result *result, const char *format,
                          char **text)
{
    pdist_enter(context);
    return pdist_leave(context, pdist_report(result->root, format, &context->options.report, text,
                                             &context->failure));
}

void pdist_text_free(char *text)
{
    free(text);
}
