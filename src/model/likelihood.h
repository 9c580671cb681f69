/* The grouped likelihood of a model, and its derivatives. Models are in the cells' units.
 *
 *     log likelihood = sum over cells of count * log(probability + count / total / 1000)
 *
 * The second term makes it robust: a cell that the model gives next to no chance costs log(1000) a
 * sample and pulls on no parameter, however far out it lies. Where the model is right, it changes
 * the estimate by a thousandth of its error. */
#ifndef PDIST_MODEL_LIKELIHOOD_H
#define PDIST_MODEL_LIKELIHOOD_H

#include "model/cells.h"
#include "numeric/cholesky.h"

/* The thousandth above. A choice: it is the share beyond the outermost cuts of a large sample. */
static const double CONTAMINATION = 1e-3;

/* The unknowns are, for each component in turn: its anchor's position, the log of its spread, the
 * logs of its shapes, and from the second component on the log of its weight over the first's. */
enum { ANCHOR, SPREAD, FIRST_SHAPE };

static inline size_t unknowns_of(const struct model *model, size_t component)
{
    return FIRST_SHAPE + model->components[component].family->shape_count + (component > 0);
}

/* The model after adding `step` to its unknowns. Shapes stop at their bounds. */
struct model pdist_move_model(const struct model *model, const double *step);

/* Room for a row of cells or of edges, which are worked on four at a time. */
enum { CELL_ROOM = (MAX_EDGES + 4) / 4 * 4 };

struct evaluation {
    struct model model;
    double log_likelihood; /* minus infinity if the support leaves out samples that it must cover */
    double probabilities[CELL_ROOM];
    double padded[CELL_ROOM]; /* with the second term above */
    /* At the edges: the model's CDF, and each component's standard form. */
    double cdf[CELL_ROOM], cdfs[MAX_COMPONENTS][CELL_ROOM], pdfs[MAX_COMPONENTS][CELL_ROOM];
};

/* Fills in the rest of an evaluation from its model. */
void pdist_evaluate(const struct cells *cells, struct evaluation *evaluation);

/* The gradient of the log likelihood in the unknowns, and their Fisher information. */
void pdist_score(const struct cells *cells, const struct evaluation *evaluation, double *gradient,
                 struct matrix *information);

#endif
