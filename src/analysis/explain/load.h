/* Whether the samples follow the load that the log records beside them. */
#ifndef PDIST_ANALYSIS_EXPLAIN_LOAD_H
#define PDIST_ANALYSIS_EXPLAIN_LOAD_H

#include "analysis/explain/field_table.h"
#include "result/tree.h"

struct load_effect {
    const char *field; /* the series' own text; NULL where no load varies */
    bool follows;
    double low_load,
        high_load; /* the median load in the lowest and the highest fifth of the rows */
    double low_level, high_level; /* the median sample there */
    double excess;                /* of the mean sample over `low_level` */
};

/* `sign` is the sequence's. If the samples follow the load, its columns become given. False if
 * memory ran out. */
bool pdist_study_load(struct field_table *table, double sign, struct load_effect *effect);

void pdist_put_load(struct node series, const struct load_effect *effect);

#endif
