/* What figures are expected to be: from --refs and --ref, as one list in the file's own form.
 * docs/gating.md describes that form. */
#ifndef PDIST_ANALYSIS_REFERENCES_H
#define PDIST_ANALYSIS_REFERENCES_H

#include "base/options.h"
#include "result/tree.h"
#include "sample/series.h"

enum { REFERENCES_VERSION = 1 };

/* Sets *list to valid entries, the file's first; release it with json_object_put even after a
 * failure. Each entry's "stat" is spelled as the result's key is, and *from_file counts the file's.
 */
pdist_status pdist_load_references(const struct options *options, json_object **list,
                                   size_t *from_file, struct failure *failure);

/* How specifically an entry is meant for `system`, which may be NULL: 2 for its system:partition, 1
 * for its system, 0 for any, and -1 if it is for another. */
int pdist_system_rank(json_object *entry, const char *system);

/* How specifically an entry names a series, from 0; or -1 if it is for another. */
int pdist_series_rank(json_object *entry, const struct series *series);

/* The entry's absolute bounds, multiplied by `factor`. Its value is NaN if it has only bounds. */
struct reference pdist_bounds_of(json_object *entry, double factor);

/* The power of the series' unit that a statistic is in: 0 for a count, 2 for the variance. */
int pdist_unit_power(const char *stat);

#endif
