/* Layouts choose what a report says, and in which order. Any number in a tree may be null. */
#ifndef PDIST_REPORT_LAYOUT_LAYOUT_H
#define PDIST_REPORT_LAYOUT_LAYOUT_H

#include <math.h>
#include <string.h>

#include "report/document.h"
#include "result/tree.h"

/* ---- One for each command ---- */

void pdist_lay_out_summary(struct document *document, json_object *root);
void pdist_lay_out_fit(struct document *document, json_object *root);
void pdist_lay_out_compare(struct document *document, json_object *root);
void pdist_lay_out_check(struct document *document, json_object *root);
void pdist_lay_out_run(struct document *document, json_object *root);
void pdist_lay_out_scale(struct document *document, json_object *root);
void pdist_lay_out_capacity(struct document *document, json_object *root);
void pdist_lay_out_trend(struct document *document, json_object *root);

/* ---- What they share ---- */

static inline const char *pdist_text_or_empty(json_object *json, const char *path)
{
    const char *text = pdist_get_text(json, path);
    return text ? text : "";
}

static inline bool pdist_text_is(json_object *json, const char *path, const char *text)
{
    return strcmp(pdist_text_or_empty(json, path), text) == 0;
}

static inline double pdist_number_at(json_object *list, size_t index)
{
    return pdist_get_number(pdist_get_item(list, "", index), "");
}

/* The least or the greatest of a list, as `pick` is fmin or fmax; NaN if it has no numbers. */
static inline double pdist_extreme(json_object *list, double (*pick)(double, double))
{
    double found = NAN;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++)
        found = pick(found, pdist_number_at(list, i));
    return found;
}

/* Whether the items of a list do not all have the same text under `key`. */
static inline bool pdist_items_differ(json_object *list, const char *key)
{
    const char *first = pdist_text_or_empty(pdist_get_item(list, "", 0), key);
    for (size_t i = 1; i < pdist_get_length(list, ""); i++)
        if (!pdist_text_is(pdist_get_item(list, "", i), key, first))
            return true;
    return false;
}

/* gate.c: each adds the gate's verdict as a sentence, if the result has one. */
bool pdist_add_gate(struct document *document, json_object *root);
void pdist_add_comparison_gate(struct document *document, json_object *root);
void pdist_add_trend_gate(struct document *document, json_object *root);

/* compare.c */
void pdist_add_comparisons(struct document *document, json_object *root);

/* curves.c */

/* A size or a load: "1,024", "0.5". */
struct phrase pdist_say_plain(double value);

struct curve_report {
    const char *plural;
    /* Adds one span, for a cell of the table of many. */
    void (*add_answer)(struct document *document, json_object *root, json_object *series);
    /* Continues the heading, and ends before the notes. */
    void (*add_report)(struct document *document, json_object *root, json_object *series);
};

/* As pdist_add_all_series, for curves and histories. */
void pdist_add_each_curve(struct document *document, json_object *root,
                          const struct curve_report *report);

struct curve_plot {
    const char *x, *y; /* the keys of a point */
    const char *unit, *x_title, *curve_label, *rule_label;
    const double *rules; /* values of x to mark */
    size_t rule_count;
};

void pdist_add_curve_plot(struct document *document, json_object *series,
                          const struct curve_plot *keys);

/* A long table of points shows every few, and always the last. */
size_t pdist_rows_to_skip(const struct document *document, size_t count);
void pdist_add_skipped_rows(struct document *document, size_t skip, size_t count);

static inline size_t pdist_next_row(size_t row, size_t skip, size_t count)
{
    return row + 1 == count ? count : min_size(row + skip + 1, count - 1);
}

/* notes.c */

/* Adds the notes of `owner`, if it has any. */
void pdist_add_notes(struct document *document, json_object *owner);

/* Adds a cell with a letter for each kind of note that `owner` has. */
void pdist_add_note_flags(struct document *document, json_object *owner);

/* Adds a sentence that explains the letters of a list's items. */
void pdist_add_flag_key(struct document *document, json_object *list);

/* series.c */

/* The notation in which a series' values read well and differ visibly. */
struct notation pdist_series_notation(json_object *series);

/* Adds a cell: the bare value, or a dash for NaN. */
void pdist_add_figure(struct document *document, struct notation notation, double value);

/* Adds a span with the label, or the name of an item that has none. */
void pdist_add_series_name(struct document *document, enum emphasis emphasis, json_object *series);

/* Starts a heading with the name and the metric, and `against` if that is another name. */
void pdist_add_heading(struct document *document, json_object *series, const char *against);

/* The same, with the counts of samples. */
void pdist_add_series_heading(struct document *document, json_object *series);

/* If the series has no spread, adds the one sentence that describes it and returns true. */
bool pdist_add_flat_answer(struct document *document, json_object *series);

/* Whether a floor and a scale can stand for the series. */
struct compact_verdict {
    const char *word, *predicate; /* for a cell, and for a sentence on "two numbers" */
    enum emphasis emphasis;       /* GOOD only if they can */
};

struct compact_verdict pdist_compact_verdict(json_object *series);
void pdist_add_compact_verdict(struct document *document, json_object *series);

/* The table from min to mean, with any intervals, which are at `confidence`. It ends in a caption
 * on the spread, which the caller may continue. */
void pdist_add_figures(struct document *document, json_object *series, double confidence);

/* "p99.9" for the key "p99_9". */
struct phrase pdist_quantile_title(const char *key);

/* overview.c */

/* What a command adds to the table of many series. */
struct overview {
    void (*add_answer)(struct document *document, json_object *root); /* may be NULL */
    void (*add_columns)(struct document *document);
    void (*add_cells)(struct document *document, json_object *root, json_object *series);
    /* Between the heading and the notes of a series that has some spread. */
    void (*add_report)(struct document *document, json_object *root, json_object *series);
};

/* "none", "all", or the number. */
struct phrase pdist_say_how_many(uint64_t some, uint64_t all);

/* Adds the report of a lone series. Of many, adds a row each, and with details their reports. */
void pdist_add_all_series(struct document *document, json_object *root,
                          const struct overview *overview);

/* plots.c, fit_plots.c and ratio_plot.c: each adds nothing where the series has no such plot. */

/* The title of an axis of values. A metric's name may hold a unit other than the one shown, so it
 * serves only where there is no unit. */
struct phrase pdist_say_quantity(json_object *owner);

/* Adds a layer with a mark for each x and y of two lists. */
void pdist_add_pairs_of(struct document *document, enum layer_kind kind, enum emphasis emphasis,
                        const char *label, json_object *xs, json_object *ys);

void pdist_add_histogram(struct document *document, json_object *series, bool small);
void pdist_add_order_plot(struct document *document, json_object *series, bool small);
/* With pictures: the CDFs, the Q-Q plot and the tail of the featured model. */
void pdist_add_fit_plots(struct document *document, json_object *series);
/* With pictures: a row for each of the result's comparisons, in the emphasis that it is given. */
void pdist_add_ratio_plot(struct document *document, json_object *root,
                          enum emphasis (*emphasis_of)(json_object *comparison));
/* The old above the new, on one axis. */
void pdist_add_both_histograms(struct document *document, json_object *comparison,
                               struct notation notation);

/* models.c */

/* The best model, or else the closest; NULL if there is neither. */
json_object *pdist_featured_model(json_object *series);

struct judgement {
    enum { FITS, FITS_CLOSELY, NOT_RULED_OUT, DOES_NOT_FIT, NOT_TESTED, JUDGEMENTS } kind;
    enum emphasis emphasis;
    const char *word;
};

/* A model's verdict, but with a pass that only a weak test allowed set apart. */
struct judgement pdist_judge_model(json_object *root, json_object *model);

/* Adds a cell with the model's Kolmogorov-Smirnov distance. */
void pdist_add_distance(struct document *document, json_object *model);

/* The featured model and the closest others, `rows` in all; the rest are only counted. */
void pdist_add_models(struct document *document, json_object *root, json_object *series,
                      size_t rows);

/* Adds a table of the components of `model`, if it is a mixture. */
void pdist_add_components(struct document *document, json_object *series, json_object *model);

#endif
