#include "report/layout/explain.h"

#include <stdlib.h>

#include "report/layout/layout.h"
#include "report/layout/notes.h"
#include "report/layout/overview.h"
#include "report/layout/plots.h"
#include "report/layout/ranking.h"
#include "report/layout/series.h"
#include "report/layout/suite_news.h"

#define PLAIN_NOISE "Take what is left for noise{?, which {pdist fit} describes}."
#define WHAT_TO_RECORD "Record more samples, each with its time and fields such as its path."

static void add_heat(struct document *document, const struct plot *plot, const struct datum *rows)
{
    size_t height = pdist_get_length(rows, ""), width = strlen(pdist_text_or_empty(rows, "0"));
    struct mark *marks = pdist_add_layer(document, LAYER_HEAT, ACCENT, "samples", height * width);
    for (size_t row = 0; marks && row < height; row++) {
        const char *digits = pdist_text_or_empty(pdist_get_item(rows, "", row), "");
        for (size_t column = 0; column < width && digits[column]; column++)
            marks[column * height + row] =
                (struct mark){axis_value(&plot->x, ((double)column + 0.5) / (double)width),
                              axis_value(&plot->y, ((double)row + 0.5) / (double)height),
                              (digits[column] - '0') / 9.0};
    }
}

static void add_heat_map(struct document *document, const struct datum *series)
{
    const struct datum *heat = pdist_get(series, "plots/heat");
    if (!heat)
        return;
    const char *clock = pdist_get_text(heat, "unit");
    double right = pdist_get_number(heat, "to"), low = pdist_get_number(heat, "low"),
           high = pdist_get_number(heat, "high");
    bool logarithmic = pdist_get_flag(heat, "logarithmic");
    struct plot plot = {
        .x = {pdist_get_number(heat, "from"), right, pdist_notation(clock, clock ? right : 0, 0),
              .counts = !clock},
        .y = {low, high,
              pdist_notation(pdist_get_text(series, "unit"),
                             logarithmic ? low : fmax(fabs(low), fabs(high)), (high - low) / 10),
              .logarithmic = logarithmic},
        .y_matters = true,
        .tall = true,
        .x_title = clock ? (struct phrase){"into the run"} : (struct phrase){"in order"},
        .title = {"Where the samples lie"},
        .y_title = pdist_say_quantity(series)};
    pdist_add_plot(document, &plot);
    add_heat(document, &plot, pdist_get(heat, "counts"));
    size_t borders = max_size(pdist_get_length(series, "phases"), 1) - 1;
    struct mark *marks =
        borders > 0 ? pdist_add_layer(document, LAYER_RULES, CAUTION, "new phase", borders) : NULL;
    for (size_t i = 0; marks && i < borders; i++)
        marks[i].x =
            pdist_get_number(pdist_get_item(series, "phases", i + 1), clock ? "seconds" : "from");
    if (pdist_get_length(heat, "x") > 0)
        pdist_add_pairs_of(document, LAYER_MARKERS, BAD, "stall", pdist_get(heat, "x"),
                           pdist_get(heat, "y"));
}

/* Says that nothing was found, but only of what the input allowed to be looked for. */
static void add_nothing_found(struct document *document, const struct datum *series)
{
    bool has_order = pdist_get(series, "stalls"),
         has_fields = !pdist_get_note(series, NOTE_NO_FIELDS) &&
                      !pdist_get_note(series, NOTE_APPROXIMATE) &&
                      !pdist_get_note(series, NOTE_TOO_FEW_SAMPLES);
    pdist_add_block(document, BLOCK_SENTENCE);
    if (!has_order && !has_fields) {
        pdist_add_span(document, CAUTION, "This input cannot show why it is slow.");
        pdist_advise(document, WHAT_TO_RECORD);
        return;
    }
    pdist_add_span(document, GOOD, "Nothing was found");
    pdist_add_span(document, PLAIN, ": %s%s%s.",
                   has_order ? "no stalls, rhythm, warm-up, step or drift" : "",
                   has_order && has_fields ? ", and " : "",
                   has_fields ? "no field marks the slow samples" : "");
    if (!pdist_get_flag(series, "plots/is_widely_spread")) {
        pdist_advise(document, PLAIN_NOISE);
        return;
    }
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_yield_to_advice(document);
    pdist_add_span(document, CAUTION, "%s", "");
    pdist_extend_by_template(
        document, "Yet a tenth are under {p10:value} and a tenth over {p90:value}.",
        FINDING("wide_spread", NUMBER("p10", pdist_get_number(series, "quantiles/p10")),
                NUMBER("p90", pdist_get_number(series, "quantiles/p90")),
                NAME("unit", pdist_get_text(series, "unit"))));
    pdist_advise(
        document,
        "Record more fields to learn why they differ{?, or seek groups with {pdist fit}}.");
}

/* `options` are quoted for a shell, and may be of any length. */
static void add_options(struct document *document, const char *options)
{
    struct buffer spelt = {0};
    pdist_spell_for_caller(&spelt, &document->caller, span_of(options));
    document->failed |= spelt.failed;
    pdist_add_block(document, BLOCK_LINE);
    pdist_add_span(document, ACCENT, "    %s", spelt.failed ? "" : spelt.text);
    free(spelt.text);
}

/* "periodic stalls", "slow samples by path" */
static void extend_by_cause(struct document *document, const struct datum *series,
                            const struct datum *finding, const char *before_field)
{
    const char *field = pdist_get_text(pdist_find(pdist_get(finding, "values"), "field_1"), "");
    bool has_beat = pdist_text_is(finding, "kind", "stalls") && pdist_get(series, "period");
    pdist_extend_span(document, "%s%s",
                      has_beat ? "periodic "
                      : field  ? before_field
                               : "",
                      field ? field
                      : pdist_text_is(finding, "kind", "warmup")
                          ? "warm-up"
                          : pdist_text_or_empty(finding, "kind"));
}

/* "periodic stalls 8.4%, step 20%" */
static void add_causes_cell(struct document *document, const struct datum *series)
{
    size_t count = pdist_get_length(series, "findings");
    pdist_add_span(document, count > 0 ? PLAIN : DIM, "%s",
                   count > 0                     ? ""
                   : pdist_get(series, "stalls") ? "nothing"
                                                 : "cannot tell");
    for (size_t k = 0; k < count; k++) {
        const struct datum *finding = pdist_get_item(series, "findings", k);
        pdist_extend_span(document, "%s", k > 0 ? ", " : "");
        extend_by_cause(document, series, finding, "slow by ");
        /* Stalls have a share of their own, which their sentence gives too. */
        const struct datum *share = pdist_find(pdist_get(finding, "values"), "share_of_time");
        share = pdist_get(share, "") ? share : pdist_get(finding, "share_of_total");
        if (pdist_get_number(share, "") > 0)
            pdist_extend_span(document, " %s", pdist_say_share(pdist_get_number(share, "")).text);
    }
}

static void add_lesser_causes(struct document *document, const struct datum *series)
{
    size_t count = pdist_get_length(series, "findings");
    bool after_field = false;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_yield_to_advice(document);
    pdist_add_span(document, PLAIN, "Also found: ");
    for (size_t k = 1; k < count; k++) {
        const struct datum *finding = pdist_get_item(series, "findings", k),
                           *values = pdist_get(finding, "values");
        const char *value = pdist_get_text(pdist_find(values, "value_1"), "");
        bool is_field = pdist_find(values, "field_1");
        pdist_extend_span(document, "%s", k == 1 ? "" : is_field && after_field ? " or " : ", ");
        extend_by_cause(document, series, finding, after_field ? "" : "slow samples by ");
        if (value && *value)
            pdist_extend_span(document, "=%s", value);
        after_field = is_field;
    }
    pdist_extend_span(document, ".");
}

static void add_advice(struct document *document, const struct datum *finding)
{
    pdist_advise_by_finding(document, finding);
    if (pdist_get(finding, "options"))
        add_options(document, pdist_text_or_empty(finding, "options"));
}

static void start_finding(struct document *document, const struct datum *finding,
                          enum emphasis emphasis, unsigned parts)
{
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, emphasis, "%s", "");
    pdist_extend_by_finding(document, finding, parts);
}

/* Options must stay right under their advice, so that comes before any sentence that could move. */
static void add_first_finding(struct document *document, const struct datum *series)
{
    const struct datum *finding = pdist_get(series, "findings/0");
    bool has_options = pdist_get(finding, "options");
    start_finding(document, finding, STRONG, PART_SEEN);
    if (has_options)
        add_advice(document, finding);
    else if (pdist_get(series, "findings/1") && !document->brief && !document->pictures)
        add_lesser_causes(document, series);
    if (pdist_add_rest_of_finding(document, finding))
        pdist_yield_to_advice(document);
    if (!has_options)
        add_advice(document, finding);
}

static void add_findings(struct document *document, const struct datum *series)
{
    size_t count = pdist_get_length(series, "findings");
    (count > 0 ? add_first_finding : add_nothing_found)(document, series);
    for (size_t i = 1; i < count; i++) {
        const struct datum *finding = pdist_get_item(series, "findings", i);
        start_finding(document, finding, PLAIN,
                      document->brief ? PART_SEEN : PART_SEEN | PART_MORE);
        if (document->brief)
            continue;
        pdist_set_apart(document);
        add_advice(document, finding);
    }
}

/* Says so if the samples do not follow a load that varies. Where they do, that is a finding. */
static void add_unfollowed_load(struct document *document, const struct datum *series)
{
    const struct datum *load = pdist_get(series, "load");
    if (!load || pdist_get_flag(load, "follows"))
        return;
    const char *unit = pdist_get_text(series, "unit"), *field = pdist_text_or_empty(load, "field");
    double first = pdist_get_number(load, "first"), last = pdist_get_number(load, "last");
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(
        document, PLAIN,
        "It does not clearly follow the load: the median is %s at %s=%s, and %s at %s=%s.",
        pdist_say_beside(first, last, unit).text, field,
        pdist_say_exactly(pdist_get_number(load, "from")).text,
        pdist_say_beside(last, first, unit).text, field,
        pdist_say_exactly(pdist_get_number(load, "to")).text);
}

static void add_stall_table(struct document *document, const struct datum *series)
{
    const struct datum *worst = pdist_get(series, "stalls/worst");
    double origin = pdist_get_number(series, "times/0");
    bool has_times = pdist_get(worst, "0/at"), is_dated = has_times && pdist_is_date(origin);
    if (pdist_get_length(worst, "") < 2)
        return;
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NUMBER, "worst stalls");
    pdist_add_column(document, COLUMN_NUMBER, "at sample");
    if (has_times)
        pdist_add_column(document, COLUMN_NUMBER, "into the run");
    if (is_dated)
        pdist_add_column(document, COLUMN_NUMBER, "at (UTC)");
    pdist_add_column(document, COLUMN_NUMBER, "samples caught");
    for (size_t i = 0; i < pdist_get_length(worst, ""); i++) {
        const struct datum *stall = pdist_get_item(worst, "", i);
        pdist_add_span(
            document, PLAIN, "%s",
            pdist_say_value(pdist_get_number(stall, "value"), pdist_get_text(series, "unit")).text);
        pdist_add_span(document, PLAIN, "%s",
                       pdist_say_count(pdist_get_count(stall, "index")).text);
        if (has_times)
            pdist_add_span(document, PLAIN, "%.3f s",
                           fmax(pdist_get_number(stall, "at") - origin, 0));
        if (is_dated)
            pdist_add_span(document, PLAIN, "%s",
                           pdist_say_clock(pdist_get_number(stall, "at"), origin).text);
        pdist_add_span(document, PLAIN, "%s",
                       pdist_say_count(pdist_get_count(stall, "samples")).text);
    }
}

static void add_phase_table(struct document *document, const struct datum *series)
{
    size_t count = pdist_get_length(series, "phases");
    if (count < 2)
        return;
    struct notation notation = pdist_series_notation(series);
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NAME, "phase");
    pdist_add_column(document, COLUMN_NUMBER, "samples");
    pdist_add_column(document, COLUMN_NUMBER, "level");
    for (size_t i = 0; i < count; i++) {
        const struct datum *phase = pdist_get_item(series, "phases", i);
        pdist_add_span(document, PLAIN, "%s",
                       pdist_text_is(phase, "kind", "warmup") ? "warm-up"
                                                              : pdist_text_or_empty(phase, "kind"));
        pdist_add_span(document, PLAIN, "%s to %s",
                       pdist_say_count(pdist_get_count(phase, "from")).text,
                       pdist_say_count(pdist_get_count(phase, "to")).text);
        pdist_add_span(document, PLAIN, "%s",
                       pdist_say_measured(notation, pdist_get_number(phase, "first")).text);
        if (pdist_text_is(phase, "kind", "drift"))
            pdist_extend_span(document, " to %s",
                              pdist_say_measured(notation, pdist_get_number(phase, "last")).text);
    }
}

static void add_report(struct document *document, const struct datum *root,
                       const struct datum *series)
{
    (void)root;
    add_findings(document, series);
    add_unfollowed_load(document, series);
    add_heat_map(document, series);
    if (document->details) {
        add_stall_table(document, series);
        add_phase_table(document, series);
    }
}

static bool any_has_order(const struct datum *list)
{
    for (size_t i = 0; i < pdist_get_length(list, ""); i++)
        if (pdist_get(pdist_get_item(list, "", i), "stalls"))
            return true;
    return false;
}

/* The one whose first finding is the greatest share of its total; or NULL. */
static const struct datum *most_affected(const struct datum *list)
{
    const struct datum *found = NULL;
    double most = -1;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++) {
        const struct datum *series = pdist_get_item(list, "", i),
                           *first = pdist_get_item(series, "findings", 0);
        double share = fmax(pdist_get_number(first, "share_of_total"), 0);
        if (first && share > most) {
            found = series;
            most = share;
        }
    }
    return found;
}

static void add_others_affected(struct document *document, const struct datum *list)
{
    size_t count = pdist_get_length(list, ""), affected = 0;
    for (size_t i = 0; i < count; i++)
        affected += pdist_get_length(pdist_get_item(list, "", i), "findings") > 0;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, PLAIN, "The table has findings for %s of the %s series.",
                   affected == count ? "each" : pdist_say_count(affected).text,
                   pdist_say_count(count).text);
}

static void add_overview(struct document *document, const struct datum *root,
                         const struct datum *featured)
{
    const struct datum *list = pdist_get(root, "series");
    bool metrics = pdist_items_differ(list, "metric");
    pdist_open_overview(document, root);
    pdist_add_block(document, BLOCK_SENTENCE);
    if (featured) {
        pdist_add_span(document, STRONG, "%s", "");
        pdist_extend_by_name(document, featured, metrics);
        pdist_extend_span(document, ": ");
        pdist_extend_by_finding(document, pdist_get(featured, "findings/0"), PART_SEEN);
        add_advice(document, pdist_get(featured, "findings/0"));
        add_others_affected(document, list);
    } else {
        pdist_add_span(document, STRONG,
                       any_has_order(list)
                           ? "Nothing was found within any of them."
                           : "None has enough samples in order to show why it is slow.");
        pdist_advise(document, any_has_order(list) ? PLAIN_NOISE : WHAT_TO_RECORD);
    }
    pdist_add_extremes(document, list, false);
    struct notation column = pdist_notation_of_series_column(list, "quantiles/p50");
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NAME, "name");
    pdist_add_column(document, COLUMN_NUMBER, "n");
    pdist_add_column(document, COLUMN_NUMBER, "median");
    if (document->pictures)
        pdist_add_column(document, COLUMN_NUMBER, "spread");
    pdist_add_column(document, COLUMN_NAME, "note");
    pdist_add_column(document, COLUMN_LIST, "found, with its share of the time");
    struct ranked *rows = pdist_series_in_order(document, root);
    for (size_t i = 0; rows && i < pdist_get_length(list, ""); i++) {
        const struct datum *series = rows[i].item;
        pdist_add_span(document, PLAIN, "%s", "");
        pdist_extend_by_name(document, series, metrics);
        pdist_set_subject(document, series);
        pdist_add_span(document, PLAIN, "%s", pdist_say_count(pdist_get_count(series, "n")).text);
        pdist_add_span(document, PLAIN, "%s",
                       pdist_say_in_column(pdist_shown_figure(series, "p50").value,
                                           pdist_get_text(series, "unit"), column)
                           .text);
        if (document->pictures)
            pdist_add_span(document, PLAIN, "%s", pdist_say_spread(series).text);
        pdist_add_note_cell(document, series);
        add_causes_cell(document, series);
    }
    free(rows);
    pdist_close_overview(document, root);
}

void pdist_lay_out_explain(struct document *document, const struct datum *root)
{
    const struct datum *list = pdist_get(root, "series"), *featured = most_affected(list);
    if (pdist_get_length(list, "") != 1) {
        add_overview(document, root, featured);
        if (!document->details && !document->brief && (featured || any_has_order(list)))
            pdist_add_one_series(document, root, featured ? featured : pdist_get_item(list, "", 0),
                                 add_report);
    }
    pdist_add_each_series(document, root, add_report);
}
