/* The text report, for a terminal that shows UTF-8. */
#ifndef PDIST_REPORT_TERMINAL_TERMINAL_H
#define PDIST_REPORT_TERMINAL_TERMINAL_H

#include "base/text.h"
#include "options/report.h"
#include "report/document.h"

void pdist_write_terminal(const struct document *document, const struct report_options *options,
                          struct buffer *out);

#endif
