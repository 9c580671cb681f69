/* Series known by what they measure, so that "time_ms" and "Time (us)" have one history. */
#ifndef PDIST_ANALYSIS_COMPARE_QUANTITIES_H
#define PDIST_ANALYSIS_COMPARE_QUANTITIES_H

#include "base/phrase.h"
#include "sample/series.h"

/* A metric that ends in its unit, in lower case and with the kind of unit in its place. Any other
 * is returned as it is. The text is the series' own, or that of `room`. */
char *pdist_quantity_of(const struct series *series, struct phrase *room);

/* Copies of series that have their quantities for metrics, and share all else with the originals.
 */
struct quantities {
    pdist_data data; /* only its series are set */
    struct renamed_series *copies;
};

/* False if memory ran out. Free them even then. */
bool pdist_name_quantities(const pdist_data *data, struct quantities *quantities);
void pdist_quantities_free(struct quantities *quantities);

#endif
