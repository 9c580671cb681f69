/* Drawing from any family, by turning normal scores into its values. */
#ifndef PDIST_MODEL_DRAW_H
#define PDIST_MODEL_DRAW_H

#include "model/model.h"

/* One normal draw in 500 million lies beyond MOST_SCORE. The nodes keep the CDF of the draws within
 * 1e-4, which the tests check. */
enum { NODES_A_SCORE = 12, MOST_SCORE = 6, QUANTILE_NODES = 2 * MOST_SCORE * NODES_A_SCORE + 1 };

/* A standard form's quantile as a function of the normal score, in cubic pieces. */
struct quantile_table {
    double pieces[QUANTILE_NODES][4];
};

void pdist_tabulate_quantiles(const struct component *component, struct quantile_table *table);

/* Keeps the order of the scores. `values` may be `scores`. */
void pdist_values_of_scores(const struct quantile_table *table, const double *scores,
                            double *values, size_t count);

#endif
