/* What a column's header says about it. */
#ifndef PDIST_INPUT_TABLE_HEADING_H
#define PDIST_INPUT_TABLE_HEADING_H

#include "base/span.h"

/* Whether it is `word` but for letter case and spaces, as "Time Stamp" is "timeStamp". */
bool pdist_heading_spells(struct span heading, struct span word);

/* Whether it spells one of `words`, of which each is followed by a '|'. They may be NULL. */
bool pdist_heading_is_among(struct span heading, const char *words);

/* The unit in "time_ms", "timeMs", "Time (ms)" or "rate [req/s]", as spelled; else empty. */
struct span pdist_heading_unit(struct span heading);

/* Whether it names a duration, as "latency" and "sort_ns" do, and "start_time" does not. */
bool pdist_heading_is_timing(struct span heading);

/* Whether it names a point in time: "date", "started_at". */
bool pdist_heading_is_moment(struct span heading);

/* Whether it names work done in a time, so that higher is better: "throughput", "ops_per_sec". */
bool pdist_heading_is_rate(struct span heading);

/* Whether it only numbers or dates the rows: "run", "id", "timestamp". */
bool pdist_heading_is_index(struct span heading);

/* How surely it holds benchmarks' names: 0 for not at all. */
int pdist_heading_name_rank(struct span heading);

#endif
