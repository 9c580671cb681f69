/* The samples cut into a few dozen cells, on which a fit costs the same at any n. */
#ifndef PDIST_MODEL_CELLS_H
#define PDIST_MODEL_CELLS_H

#include "model/model.h"
#include "stats/outliers.h"

enum {
    COARSE_EDGES = 36, /* for one family: more gain little, and each replicate pays for them */
    FINE_EDGES = 128,  /* for mixtures and for BIC */
    MAX_EDGES = FINE_EDGES + 2,
    /* Larger samples are cut at the same shares as one of this size. Their estimator then behaves
     * like that of a replicate of this size, which is what lets replicates be small. */
    REFERENCE_SIZE = 1000
};

/* Cell i ends at edge i; the last has no end. Edges are in units that make them of order 1:
 * (x - origin) / unit, with the origin at the lowest edge that is no outlier. */
struct cells {
    size_t edge_count;
    double edges[MAX_EDGES];
    double counts[MAX_EDGES + 1], total;
    double origin, unit;
    /* The outermost edges that have samples other than far outliers beyond them. A model's support
     * must reach past both. */
    size_t lowest, highest;
};

/* Cuts at about `edges` ranks, closer together in the tails. Returns how many cells hold
 * samples. */
size_t pdist_cut_cells(const struct sorted *sorted, struct fences fences, size_t edges,
                       struct cells *cells);

/* Makes the cells count for only this share of their samples. */
void pdist_discount_cells(struct cells *cells, double share);

/* Between the samples' units and the cells'. */
struct model pdist_to_cell_units(const struct cells *cells, struct model model);
struct model pdist_from_cell_units(const struct cells *cells, struct model model);

#endif
