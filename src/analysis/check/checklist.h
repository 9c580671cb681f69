/* What is to be checked: each series' figures and shape, with the bounds that apply to them. */
#ifndef PDIST_ANALYSIS_CHECK_CHECKLIST_H
#define PDIST_ANALYSIS_CHECK_CHECKLIST_H

#include "analysis/check/references.h"
#include "options/analysis.h"
#include "result/gate.h"

enum standing { RECORDED, PASS, MISS, INVALID };

struct check {
    const struct series *series; /* NULL where a reference names one that the input lacks */
    size_t place;                /* of the series in the data */
    struct series_facts facts;
    bool is_shape;
    struct figure figure; /* unless it is a shape */
    struct reference bounds;
    bool of_last_job; /* the bounds are the harness's own, for that job alone */
    /* As --slo gave it, or NULL. The figure and the one bound are then its share and its limit. */
    const char *objective;

    /* Found when it is judged. */
    double value, p; /* of an objective, the value is the share of the error budget that is used */
    double good_share, samples_needed; /* of an objective */
    const char *model;
    enum standing standing;
    enum reason_code code; /* of a miss or an invalid one */
    struct buffer reason;  /* empty where the figures speak for themselves */
    enum reason_code doubt_code;
    struct buffer doubt; /* what could turn a pass; empty if nothing could */
};

/* Starts zeroed. The checks are in the order of their series. */
struct checklist {
    struct check *items;
    size_t count;
};

/* Marks the references that it uses, which must outlive the list. Free the list even after a
 * failure. */
pdist_status pdist_make_checklist(const pdist_data *data, struct references *references,
                                  const struct analysis_options *options,
                                  const struct gate_options *gating, struct checklist *list,
                                  struct failure *failure);
void pdist_checklist_free(struct checklist *list);

/* Makes a check invalid, for a reason that is a whole sentence. */
void pdist_invalidate(struct check *check, enum reason_code code, const char *reason);

#endif
