#include "model/draw.h"

#include <math.h>

/* Hermite interpolation, with slopes limited so that each piece rises (Fritsch and Carlson
 * 1980). */
void pdist_tabulate_quantiles(const struct component *component, struct quantile_table *table)
{
    double last_z = NAN, last_slope = NAN, guess = NAN;
    for (size_t node = 0; node < QUANTILE_NODES; node++) {
        double score = (double)node / NODES_A_SCORE - MOST_SCORE;
        double z = greater(last_z, pdist_standard_quantile(component, score, guess));
        double slope = pdist_normal_pdf(score) / standard_density(component, z).pdf / NODES_A_SCORE;
        if (node > 0) {
            double rise = z - last_z, *piece = table->pieces[node - 1];
            double from = lesser(last_slope, 3 * rise), to = lesser(slope, 3 * rise);
            piece[1] = from;
            piece[2] = 3 * rise - 2 * from - to;
            piece[3] = from + to - 2 * rise;
        }
        double *piece = table->pieces[node];
        piece[0] = z;
        piece[1] = piece[2] = piece[3] = 0;
        /* The slope changes by nearly the same factor at each node. */
        guess = z + slope * (node > 0 ? sqrt(slope / last_slope) : 1);
        last_z = z;
        last_slope = slope;
    }
}

void pdist_values_of_scores(const struct quantile_table *table, const double *scores,
                            double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double place = clamp((scores[i] + MOST_SCORE) * NODES_A_SCORE, 0, QUANTILE_NODES - 1);
        int node = (int)place;
        const double *piece = table->pieces[node];
        double t = place - node;
        values[i] = piece[0] + t * (piece[1] + t * (piece[2] + t * piece[3]));
    }
}
