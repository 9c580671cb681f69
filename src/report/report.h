/* Turns a result tree into text. Nothing in this folder computes a statistic. */
#ifndef PDIST_REPORT_REPORT_H
#define PDIST_REPORT_REPORT_H

#include "base/options.h"
#include "result/tree.h"

/* As pdist_render, for the tree at `root`. The caller frees *text. */
pdist_status pdist_report(json_object *root, const char *format, const struct options *options,
                          char **text, struct failure *failure);

#endif
