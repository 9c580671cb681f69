/* What the reports on curves and histories share. */
#ifndef PDIST_REPORT_LAYOUT_CURVES_H
#define PDIST_REPORT_LAYOUT_CURVES_H

#include "report/document.h"
#include "report/layout/ranking.h"
#include "result/tree.h"

/* A size or a load: "1,024", "0.5". */
struct phrase pdist_say_plain(double value);

/* Adds the answer as one span, which is a cell in the table of several curves. */
typedef void curve_answer(struct document *document, const struct datum *root,
                          const struct datum *series);

struct curve_report {
    const char *plural;
    curve_answer *add_answer;
    /* Continues the heading, and ends before the notes. */
    void (*add_report)(struct document *document, const struct datum *root,
                       const struct datum *series);
    /* Ranks the rows of that table: the higher the worse, and 0 if there is nothing to point out.
     */
    double (*weigh)(const struct datum *root, const struct datum *series);
    /* Adds the sentences above that table, and their advice. */
    void (*add_opening)(struct document *document, const struct datum *root,
                        const struct ranked *rows);
};

/* The `weigh` of curves, which goes by their notes. */
double pdist_weight_of_curve(const struct datum *root, const struct datum *series);

/* Starts an opening with the name of the first row, and its answer or the doubt about that. */
void pdist_add_first_curve(struct document *document, const struct datum *root,
                           const struct ranked *rows, curve_answer *add_answer);

/* Adds the full report of a single curve or history. Several get a table with a row for each, and
 * their full reports only under --details. */
void pdist_add_each_curve(struct document *document, const struct datum *root,
                          const struct curve_report *report);

/* The note that most limits the answer, or NULL. */
const struct datum *pdist_doubt_of_curve(const struct datum *series);

/* Adds that note, with what to do about it. Returns whether there is one. */
bool pdist_lead_with_doubt(struct document *document, const struct datum *series);

struct curve_plot {
    const char *x, *y; /* the keys of a point */
    const char *unit, *x_title, *curve_label, *rule_label;
    const double *rules; /* values of x to mark */
    size_t rule_count;
    const char *y_title; /* NULL for the series' own quantity */
};

void pdist_add_curve_plot(struct document *document, const struct datum *series,
                          const struct curve_plot *keys);

/* A long table of points is thinned, but keeps its last row. The first function gives the number of
 * rows to skip after each one that is shown, and the second adds a caption if any were. */
size_t pdist_rows_to_skip(const struct document *document, size_t count);
void pdist_add_skipped_rows(struct document *document, size_t skip, size_t count);

static inline size_t pdist_next_row(size_t row, size_t skip, size_t count)
{
    return row + 1 == count ? count : min_size(row + skip + 1, count - 1);
}

#endif
