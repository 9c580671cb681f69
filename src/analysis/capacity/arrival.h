/* Would the system keep up with --arrival, and has that been measured or only inferred? */
#ifndef PDIST_ANALYSIS_CAPACITY_ARRIVAL_H
#define PDIST_ANALYSIS_CAPACITY_ARRIVAL_H

#include "analysis/capacity/loads.h"
#include "stats/scalability.h"

/* Fills `node` with the answer of the law that was fitted to the loads. */
void pdist_put_arrival(struct node node, const struct loads *loads, const struct usl *usl,
                       const struct curve_options *asked, struct notes *notes);

#endif
