#include "model/overlap.h"

#include <stdlib.h>

#include "model/estimate.h"
#include "sample/spread.h"

/* A choice. Each round leaves of the error only the share of information that the overlap hides. */
enum { MOST_ROUNDS = 30 };
/* A round that moves the distance by less than this over sqrt(n), the scale of chance distances, is
 * the last. */
static const double NEGLIGIBLE_MOVE = 0.002;

static double cdf_of_model(const void *model, double x)
{
    return pdist_cdf(model, x);
}

/* No sample is known to lie below the least upper edge, nor above the greatest lower one. A piece
 * there would get samples from the model itself, and so pin a floor or a ceiling where it started.
 * The buckets that reach there are widened to end together. */
static bool share_by_model(const struct evidence *evidence, const struct model *model,
                           struct sorted *shared)
{
    const struct sorted *lows = &evidence->lows, *highs = &evidence->highs;
    struct bucket *buckets = calloc(evidence->length, sizeof *buckets);
    for (size_t i = 0; buckets && i < evidence->length; i++) {
        struct bucket given = evidence->buckets[i];
        struct bucket widened = {given.low < least_of(highs) ? least_of(lows) : given.low,
                                 given.high > greatest_of(lows) ? greatest_of(highs) : given.high};
        buckets[i] = isinf(widened.low) && isinf(widened.high) ? given : widened;
    }
    *shared = (struct sorted){0};
    bool done = buckets && pdist_spread_buckets(
                               (struct bucket_list){buckets, evidence->counts, evidence->length},
                               &(struct sharing){cdf_of_model, model}, shared);
    free(buckets);
    return done;
}

/* The EM algorithm (Dempster, Laird and Rubin 1977): share by the model, fit, and repeat. */
bool pdist_refit_to_overlap(const struct evidence *evidence, struct fences fences, size_t edges,
                            struct model *model)
{
    double distance = INFINITY, negligible = NEGLIGIBLE_MOVE / sqrt((double)evidence->sorted.n);
    bool done = true, moves = true;
    for (int round = 0; done && moves && round < MOST_ROUNDS; round++) {
        struct sorted shared;
        done = share_by_model(evidence, model, &shared);
        if (done) {
            struct cells cells;
            pdist_cut_cells(&shared, fences, edges, &cells);
            pdist_refine(&cells, model, STEPS_TO_CONVERGE);
            double before = distance;
            distance = pdist_largest_gap(model, &shared).size;
            moves = fabs(distance - before) > negligible;
        }
        pdist_sorted_free(&shared);
    }
    return done;
}

bool pdist_gap_to_overlap(const struct evidence *evidence, const struct model *model,
                          struct gap *gap)
{
    struct sorted shared;
    bool done = share_by_model(evidence, model, &shared);
    if (done)
        *gap = pdist_largest_gap(model, &shared);
    pdist_sorted_free(&shared);
    return done;
}
