#include "model/standard_errors.h"

#include <math.h>

#include "model/likelihood.h"

/* For derivatives by differences, in unknowns of order 1: it leaves them good to six digits. */
static const double DIFFERENCE_STEP = 1e-6;

/* A component that is all but an exponential leaves its shape undetermined. With this share added
 * to the information's diagonal, that shape gets a huge error, and the others keep theirs. */
static const double RIDGE = 1e-12;

static double reported_value(const struct model *model, size_t component, size_t index)
{
    struct parameters parameters = pdist_parameters_of(&model->components[component]);
    return index < parameters.count ? parameters.values[index]
                                    : model->components[component].weight;
}

/* The delta method, from the inverse of the information. */
bool pdist_standard_errors(const struct cells *cells, const struct model *model,
                           double errors[][MAX_PARAMETERS + 1])
{
    /* Moved to an origin of zero, so that small differences are not lost in a large offset. */
    struct evaluation here = {.model = pdist_to_cell_units(cells, *model)};
    struct cells about_zero = {.unit = cells->unit};
    pdist_evaluate(cells, &here);
    if (!isfinite(here.log_likelihood))
        return false;
    double gradient[MAX_UNKNOWNS];
    struct matrix information;
    pdist_score(cells, &here, gradient, &information);
    for (size_t k = 0; k < information.size; k++)
        information.at[k][k] += RIDGE * (information.at[k][k] + RIDGE);
    if (!pdist_cholesky(&information))
        return false;

    struct model base = pdist_from_cell_units(&about_zero, here.model), moved[MAX_UNKNOWNS];
    size_t size = information.size;
    for (size_t k = 0; k < size; k++) {
        double step[MAX_UNKNOWNS] = {0};
        step[k] = DIFFERENCE_STEP;
        moved[k] = pdist_from_cell_units(&about_zero, pdist_move_model(&here.model, step));
    }
    for (size_t i = 0; i < model->count; i++) {
        for (size_t index = 0; index <= 2 + model->components[i].family->shape_count; index++) {
            double slopes[MAX_UNKNOWNS], solved[MAX_UNKNOWNS], variance = 0;
            for (size_t k = 0; k < size; k++)
                slopes[k] = solved[k] =
                    (reported_value(&moved[k], i, index) - reported_value(&base, i, index)) /
                    DIFFERENCE_STEP;
            pdist_cholesky_solve(&information, solved);
            for (size_t k = 0; k < size; k++)
                variance += slopes[k] * solved[k];
            errors[i][index] = sqrt(variance);
        }
    }
    return true;
}
