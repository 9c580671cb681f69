/* What the reports on curves and histories share. */
#ifndef PDIST_REPORT_LAYOUT_CURVES_H
#define PDIST_REPORT_LAYOUT_CURVES_H

#include "report/document.h"
#include "result/tree.h"

/* A size or a load: "1,024", "0.5". */
struct phrase pdist_say_plain(double value);

struct curve_report {
    const char *plural;
    /* Adds one span, for a cell of the table of many. */
    void (*add_answer)(struct document *document, const struct datum *root,
                       const struct datum *series);
    /* Continues the heading, and ends before the notes. */
    void (*add_report)(struct document *document, const struct datum *root,
                       const struct datum *series);
    /* How bad its news is, or 0 for none. NULL where only notes make news. */
    double (*weigh)(const struct datum *root, const struct datum *series);
};

/* As pdist_add_all_series, for curves and histories. */
void pdist_add_each_curve(struct document *document, const struct datum *root,
                          const struct curve_report *report);

struct curve_plot {
    const char *x, *y; /* the keys of a point */
    const char *unit, *x_title, *curve_label, *rule_label;
    const double *rules; /* values of x to mark */
    size_t rule_count;
    const char *y_title; /* NULL for the series' own quantity */
};

void pdist_add_curve_plot(struct document *document, const struct datum *series,
                          const struct curve_plot *keys);

/* A long table of points shows every few, and always the last. */
size_t pdist_rows_to_skip(const struct document *document, size_t count);
void pdist_add_skipped_rows(struct document *document, size_t skip, size_t count);

static inline size_t pdist_next_row(size_t row, size_t skip, size_t count)
{
    return row + 1 == count ? count : min_size(row + skip + 1, count - 1);
}

#endif
