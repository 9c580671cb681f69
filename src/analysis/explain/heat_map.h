/* How many samples fall in each cell of time against value. */
#ifndef PDIST_ANALYSIS_EXPLAIN_HEAT_MAP_H
#define PDIST_ANALYSIS_EXPLAIN_HEAT_MAP_H

#include "analysis/explain/stalls.h"

enum { HEAT_COLUMNS = 60, HEAT_ROWS = 27 };

struct heat_map {
    size_t columns; /* 0 where there is nothing to show */
    bool by_time, logarithmic;
    double origin;      /* the first time, be it skipped or not */
    double left, right; /* in seconds from the origin, or in samples */
    double low, high;
    /* From the bottom, a digit for each cell: 0 for none, 1 for one sample, 9 for the most. */
    char rows[HEAT_ROWS][HEAT_COLUMNS + 1];
};

/* False if memory ran out. */
bool pdist_map_heat(const struct sequence *sequence, struct heat_map *map);

void pdist_put_heat_map(struct node plots, const struct heat_map *map, const struct stalls *stalls);

#endif
