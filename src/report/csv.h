/* A result as one table for spreadsheets and scripts: a row per series, comparison or check. */
#ifndef PDIST_REPORT_CSV_H
#define PDIST_REPORT_CSV_H

#include "base/text.h"
#include "result/tree.h"

void pdist_write_csv(const struct datum *root, struct buffer *out);

#endif
