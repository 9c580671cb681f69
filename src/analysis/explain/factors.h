/* The factors of a series, by the names and texts of its fields. */
#ifndef PDIST_ANALYSIS_EXPLAIN_FACTORS_H
#define PDIST_ANALYSIS_EXPLAIN_FACTORS_H

#include "analysis/explain/field_table.h"
#include "result/tree.h"

/* Its texts are the series' own. */
struct named_condition {
    const char *field;
    const char *value; /* NULL for a number that is above or below `bound` */
    bool is_above;
    double bound;
};

struct named_factor {
    struct named_condition conditions[MAX_CONDITIONS];
    size_t condition_count;
    double slow_from; /* the value at which samples count as slow */
    double share_of_samples, share_of_slow;
    double median, others_median, p;
    double excess; /* what its samples take beyond the others' mean, for each sample of all */
};

struct named_factors {
    struct named_factor at[MAX_FACTORS];
    size_t count;
};

/* `sign` is the sequence's. False if memory ran out. */
bool pdist_name_factors(const struct field_table *table, const struct factors *factors, double sign,
                        struct named_factors *named);

void pdist_put_factors(struct node series, const struct named_factors *factors);

#endif
