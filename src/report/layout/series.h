/* What every report says of one series. */
#ifndef PDIST_REPORT_LAYOUT_SERIES_H
#define PDIST_REPORT_LAYOUT_SERIES_H

#include "base/statistic.h"
#include "report/document.h"
#include "result/tree.h"

/* A report opens with the share of failures from this share on, or if they are slow. */
static const double NOTABLE_FAILURES = 0.01;

#define EXPLAIN_THE_TAIL "Plan for that tail, and see with {pdist explain} where it comes from."

/* The notation in which a series' values read well and differ visibly. */
struct notation pdist_series_notation(const struct datum *series);

/* For a column with the figure at `path` of each item of `list`, all in `unit`. */
struct notation pdist_notation_of_column(const struct datum *list, const char *path,
                                         const char *unit);

/* Likewise for items that name their own unit, if they agree on it. */
struct notation pdist_notation_of_series_column(const struct datum *list, const char *path);

/* Adds a cell: the bare value, or a dash for NaN. */
void pdist_add_figure(struct document *document, struct notation notation, double value);

/* A figure as reports show it. It is over all attempts where some are censored, and of the failed
 * ones where there are no others. */
struct shown_figure {
    double value;
    bool is_lower_bound;
};

#define AT_LEAST "\u2265"

/* `key` is "min", "max", "mean", "sd" or a quantile's, such as "p99_9". */
struct shown_figure pdist_shown_figure(const struct datum *series, const char *key);

/* A series' notation resolves its bulk. This drops the decimals that a value far from it does not
 * need. */
struct notation pdist_notation_for(const struct datum *series, struct notation notation,
                                   double value);

/* Such a figure without its unit, with a unit of its own, and as a cell. A dash if there is none.
 */
struct phrase pdist_say_shown(const struct datum *series, struct notation notation,
                              const char *key);
struct phrase pdist_say_shown_alone(const struct datum *series, const char *key);
void pdist_add_shown_figure(struct document *document, const struct datum *series,
                            struct notation notation, const char *key);

/* "34%", or a dash. */
struct phrase pdist_say_spread(const struct datum *series);

/* Adds a span with the label, or the name of an item that has none. */
void pdist_add_series_name(struct document *document, enum emphasis emphasis,
                           const struct datum *series);

/* Starts a heading with the name and the metric, and `against` if that is another name. */
void pdist_add_heading(struct document *document, const struct datum *series, const char *against);

/* Continues a heading with the first time stamp, if that is a date. */
void pdist_add_date(struct document *document, double start);

/* A heading with the counts of samples, and then any news that matters more than the figures. */
void pdist_add_series_heading(struct document *document, const struct datum *series);

/* If the series has no spread, adds the one sentence that describes it and returns true. */
bool pdist_add_flat_answer(struct document *document, const struct datum *series);

#endif
