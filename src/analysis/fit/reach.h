/* How far into the tail a model holds, and the model that takes over from there. */
#ifndef PDIST_ANALYSIS_FIT_REACH_H
#define PDIST_ANALYSIS_FIT_REACH_H

#include "analysis/fit/model_selection.h"
#include "model/tail_model.h"

struct reach {
    double holds_to[FAMILY_COUNT + 1]; /* for each candidate, a percentile; NaN for none */
    bool has_tail;
    struct tail_model tail;
};

/* Adds a note to the description where the featured model falls short of the samples. */
void pdist_study_reach(const struct evidence *evidence, const struct model_selection *selection,
                       struct description *description, struct reach *reach);

#endif
