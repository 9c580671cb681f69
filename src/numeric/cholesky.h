/* Small symmetric systems. GSL's factorisation aborts on a matrix that is not positive definite,
 * which an optimiser meets as a matter of course. */
#ifndef PDIST_NUMERIC_CHOLESKY_H
#define PDIST_NUMERIC_CHOLESKY_H

#include "base/common.h"

enum { MAX_UNKNOWNS = 20 };

/* Only the lower triangle of the first `size` rows is used. */
struct matrix {
    size_t size;
    double at[MAX_UNKNOWNS][MAX_UNKNOWNS];
};

/* Replaces A with L, where L L' = A. False if A is not positive definite. */
bool pdist_cholesky(struct matrix *matrix);

/* Replaces b with the x for which L L' x = b. */
void pdist_cholesky_solve(const struct matrix *factor, double *b);

#endif
