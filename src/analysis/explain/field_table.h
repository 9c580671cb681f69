/* A table of samples with their fields, coded for the search for factors. */
#ifndef PDIST_ANALYSIS_EXPLAIN_FIELD_TABLE_H
#define PDIST_ANALYSIS_EXPLAIN_FIELD_TABLE_H

#include "analysis/explain/sequence.h"
#include "stats/factors.h"

/* Choices. So many rows show a factor of one row in a thousand, and keep the search short. */
enum { MAX_TABLE_ROWS = 1 << 15, MAX_RANGES = 256 };

struct field_column {
    field_code *codes;
    double *lows, *highs; /* of an ordered column: the extremes of each code's numbers */
};

struct field_table {
    const struct fields *fields; /* NULL where there are none */
    struct factor_table table;
    double *values;
    size_t *entries; /* each row's in the evidence */
    struct factor_column columns[2 * MAX_SERIES_FIELDS];
    struct field_column own[2 * MAX_SERIES_FIELDS];
};

/* Of the samples after the warm-up, or of picks spread over them. For pdist_field_table_free, or
 * NULL if memory ran out. */
struct field_table *pdist_field_table(const struct sequence *sequence, size_t warmup);
void pdist_field_table_free(struct field_table *table);

const char *pdist_column_name(const struct field_table *table, size_t column);

/* Sets to `group` those of `groups`, one for each point, that are 0 and meet the factor. False if
 * memory ran out. */
bool pdist_mark_factor(const struct sequence *sequence, const struct field_table *table,
                       const struct factor *factor, uint8_t group, uint8_t *groups);

#endif
