/* What was found, in sentences, the largest effect first. */
#ifndef PDIST_ANALYSIS_EXPLAIN_FINDINGS_H
#define PDIST_ANALYSIS_EXPLAIN_FINDINGS_H

#include "analysis/explain/explanation.h"

void pdist_put_findings(struct node series, const struct explanation *explanation);

#endif
