/* `scale` with one parameter: the line, the growth class, and the sizes at which the regime
 * changes. */
#ifndef PDIST_ANALYSIS_SCALE_GROWTH_H
#define PDIST_ANALYSIS_SCALE_GROWTH_H

#include "analysis/scale/scaling.h"

/* Adds its keys and notes. False if memory ran out. */
bool pdist_put_growth(struct node node, struct scaling *scaling);

#endif
