/* Which curve a series is a point of, where its name often holds the parameter's value. */
#ifndef PDIST_ANALYSIS_SHARED_CURVE_INDEX_H
#define PDIST_ANALYSIS_SHARED_CURVE_INDEX_H

#include "analysis/shared/curve.h"

/* NaN where the series lacks the parameter, or it is no number. */
double pdist_axis_value(const struct series *series, const char *axis);

/* A kind is an identity without the axes and with no numbers in the name. Each curve is listed
 * under its kind, and again under each number in its name. A number that is no axis's value must be
 * the same all along a curve, so its list is enough to search, and b1 to b9999 need not all be
 * tried. Starts zeroed. */
struct curve_index {
    struct dictionary kinds, list_keys;
    struct curve_list *lists;
    struct listed_curve *listed;
    size_t listed_count;
    struct buffer name, key;
};

/* The series' curve, which is added if it is new: `curves` must have room. NULL if memory ran out.
 */
struct curve *pdist_find_curve(struct curve_index *index, const struct series *series,
                               struct curves *curves);
void pdist_curve_index_free(struct curve_index *index);

/* What the members share, once they are in order. NULL if memory ran out. */
struct series *pdist_curve_identity(const struct curves *curves, const struct curve *curve);

#endif
