/* `scale` with two parameters: overhead + b * rows + c * cols + a * rows * cols, with relative
 * errors. */
#ifndef PDIST_ANALYSIS_SCALE_BILINEAR_H
#define PDIST_ANALYSIS_SCALE_BILINEAR_H

#include "analysis/scale/scaling.h"

/* Adds its keys and notes. */
void pdist_put_bilinear(struct node node, struct scaling *scaling);

#endif
