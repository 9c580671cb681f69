/* A check in words, for the gate. */
#ifndef PDIST_ANALYSIS_CHECK_REASONS_H
#define PDIST_ANALYSIS_CHECK_REASONS_H

#include "analysis/check/checklist.h"

/* Adds why a check missed, is invalid or is in doubt. `subject` names its series. */
void pdist_give_reasons(const struct check *check, const char *subject, struct gate *gate);

#endif
