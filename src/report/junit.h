/* The verdicts of a gate as JUnit XML, which most CI systems show as tests. */
#ifndef PDIST_REPORT_JUNIT_H
#define PDIST_REPORT_JUNIT_H

#include "base/text.h"
#include "result/tree.h"

bool pdist_has_verdicts(const struct datum *root);
void pdist_write_junit(const struct datum *root, struct buffer *out);

#endif
