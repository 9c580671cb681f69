/* Turns a result tree into text. Nothing in this folder computes a statistic. */
#ifndef PDIST_REPORT_REPORT_H
#define PDIST_REPORT_REPORT_H

#include "base/failure.h"
#include "options/report.h"
#include "result/tree.h"

/* As pdist_render, for the tree at `root`. The caller frees *text. */
pdist_status pdist_report(const struct datum *root, const char *format,
                          const struct report_options *options, char **text,
                          struct failure *failure);

#endif
