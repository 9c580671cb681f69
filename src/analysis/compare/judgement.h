/* What in a suite of comparisons keeps a gate from passing. */
#ifndef PDIST_ANALYSIS_COMPARE_JUDGEMENT_H
#define PDIST_ANALYSIS_COMPARE_JUDGEMENT_H

#include "analysis/compare/suite.h"
#include "result/gate.h"

void pdist_judge_suite(struct suite *suite, struct gate *gate);

#endif
