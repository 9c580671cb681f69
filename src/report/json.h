/* A result tree as indented JSON. */
#ifndef PDIST_REPORT_JSON_H
#define PDIST_REPORT_JSON_H

#include "base/text.h"
#include "result/tree.h"

void pdist_write_json(const struct datum *root, struct buffer *out);

#endif
