/* A check's figures as rows of a perflog, which src/input/formats/stored.c reads. */
#ifndef PDIST_REPORT_PERFLOG_H
#define PDIST_REPORT_PERFLOG_H

#include "base/text.h"
#include "result/tree.h"

/* Writes the header line, and a row for each check, stamped with the present time. */
void pdist_write_perflog(const struct datum *root, struct buffer *out);

#endif
