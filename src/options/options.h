/* All that the caller chose, in a group for each kind of work. Only src/api holds the whole, and
 * hands each function the group that it needs. A field is the command-line option of the same name,
 * and text is NULL where it was not given. */
#ifndef PDIST_OPTIONS_OPTIONS_H
#define PDIST_OPTIONS_OPTIONS_H

#include "base/failure.h"
#include "options/analysis.h"
#include "options/curves.h"
#include "options/gate.h"
#include "options/measuring.h"
#include "options/reading.h"
#include "options/report.h"
#include "options/tail.h"

struct options {
    struct reading_options reading;
    struct analysis_options analysis;
    struct gate_options gate;
    struct curve_options curves;
    struct tail_options tail;
    struct measuring_options measuring;
    struct report_options report;
    bool by_was_used; /* the next "by" starts a new list */
};

void pdist_options_init(struct options *options);
void pdist_options_free(struct options *options);

/* As pdist_set_option. On failure the option keeps its value. */
pdist_status pdist_options_set(struct options *options, const char *name, const char *value,
                               struct failure *failure);

/* The flag that pdist_cancel sets. */
void pdist_options_set_cancelled(struct options *options, const atomic_bool *cancelled);

/* As pdist_set_progress. */
void pdist_options_set_progress(struct options *options, pdist_progress_function *function,
                                void *user);

#endif
