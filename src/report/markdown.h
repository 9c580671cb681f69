/* A document as GitHub Flavored Markdown, without its plots. */
#ifndef PDIST_REPORT_MARKDOWN_H
#define PDIST_REPORT_MARKDOWN_H

#include "base/text.h"
#include "options/report.h"
#include "report/document.h"

void pdist_write_markdown(const struct document *document, const struct report_options *options,
                          struct buffer *out);

#endif
