#include "report/csv.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/stored.h"
#include "report/layout/layout.h"
#include "report/layout/models.h"
#include "result/keys.h"
#include "result/members.h"
#include "result/words.h"

/* ---- What the columns are ---- */

enum cell_kind {
    CELL_VALUE,   /* a list gives its items with semicolons between, and a note its code */
    CELL_PAIRS,   /* an object, as name=value;name=value */
    CELL_LENGTH,  /* of a list */
    CELL_MEMBERS, /* a column for each member of an object, titled by its key */
};

struct column {
    const char *title;
    const char *path; /* NULL where it is the title */
    enum cell_kind kind;
};

/* Columns that are read from one object: the row itself, or what `find` gives, which may be NULL.
 */
struct column_group {
    const struct column *columns; /* ends with one that has no title */
    const struct datum *(*find)(const struct datum *root, const struct datum *row);
};

static const struct datum *owner_of_rows(const struct datum *series, const struct datum *row)
{
    (void)row;
    return series;
}

static const struct datum *corrected_rung(const struct datum *series, const struct datum *rung)
{
    for (size_t i = 0; i < pdist_get_length(series, KEY_LADDER); i++)
        if (pdist_get_item(series, KEY_LADDER, i) == rung)
            return pdist_get_item(series, KEY_CORRECTED, i);
    return NULL;
}

static const struct datum *model_shown(const struct datum *root, const struct datum *series)
{
    (void)root;
    return pdist_featured_model(series);
}

static const struct datum *last_change(const struct datum *root, const struct datum *series)
{
    (void)root;
    return last_item(series, KEY_CHANGES);
}

static const struct datum *last_drift(const struct datum *root, const struct datum *series)
{
    (void)root;
    return last_item(series, KEY_DRIFTS);
}

static const struct datum *comparison_with_first(const struct datum *root,
                                                 const struct datum *series)
{
    for (size_t i = 0; i < pdist_get_length(root, KEY_COMPARISONS); i++) {
        const struct datum *comparison = pdist_get_item(root, KEY_COMPARISONS, i);
        if (series != pdist_get_item(root, KEY_SERIES, 0) &&
            pdist_text_is(comparison, PATH(KEY_SAMPLES, KEY_NEW, KEY_NAME),
                          pdist_text_or_empty(series, KEY_NAME)) &&
            pdist_same_data(pdist_get(comparison, KEY_PARAMETERS),
                            pdist_get(series, KEY_PARAMETERS)))
            return comparison;
    }
    return NULL;
}

/* Scripts rely on these titles: add to them, and never rename one. */
/* clang-format off */
#define SAME(key) {.title = (key)} /* titled by its key */
#define AT(name, key) {.title = (name), .path = (key)}
#define AS(name, key, how) {.title = (name), .path = (key), .kind = (how)}

static const struct column identity[] = {
    SAME(KEY_NAME), SAME(KEY_METRIC), AS(KEY_PARAMETERS, NULL, CELL_PAIRS), SAME(KEY_UNIT),
    SAME(KEY_HIGHER_IS_BETTER), {0}};
static const struct column figures[] = {
    SAME(KEY_FILE), SAME(KEY_N), SAME(KEY_RUNS), SAME(KEY_FAILED), SAME(KEY_MISSING),
    SAME(KEY_SKIPPED), SAME(KEY_MIN), AS(KEY_QUANTILES, NULL, CELL_MEMBERS), SAME(KEY_MAX),
    SAME(KEY_MEAN), SAME(KEY_VARIANCE), SAME(KEY_SD), AT("floor", PATH(KEY_COMPACT, KEY_FLOOR)),
    AT("scale", PATH(KEY_COMPACT, KEY_SCALE)), AT("adequate", PATH(KEY_COMPACT, KEY_ADEQUATE)),
    {0}};
static const struct column noise[] = {
    AT("p50_low", PATH(KEY_INTERVALS, KEY_P50, "0")),
    AT("p50_high", PATH(KEY_INTERVALS, KEY_P50, "1")), SAME(KEY_EFFECTIVE_N), SAME(KEY_MODES),
    SAME(KEY_WARMUP), AT("outliers", PATH(KEY_OUTLIERS, KEY_COUNT)), SAME(KEY_RESOLUTION),
    SAME(KEY_SAMPLES_NEEDED), SAME(KEY_BEST), SAME(KEY_CLOSEST), {0}};
static const struct column model[] = {
    AT("model", KEY_NAME), AS("model_params", KEY_PARAMS, CELL_PAIRS),
    AT("model_d", PATH(KEY_KS, KEY_D)), AT("model_p", PATH(KEY_KS, KEY_P)),
    AT("model_p_method", PATH(KEY_KS, KEY_METHOD)), AT("model_verdict", KEY_VERDICT), {0}};
static const struct column sides[] = {
    AT("old_name", PATH(KEY_SAMPLES, KEY_OLD, KEY_NAME)),
    AT("old_n", PATH(KEY_SAMPLES, KEY_OLD, KEY_N)), AT("new_n", PATH(KEY_SAMPLES, KEY_NEW, KEY_N)),
    SAME(KEY_OLD), SAME(KEY_NEW), {0}};
static const struct column ratio[] = {
    SAME(KEY_RATIO), AT("ratio_low", PATH(KEY_INTERVAL, "0")),
    AT("ratio_high", PATH(KEY_INTERVAL, "1")), SAME(KEY_P), SAME(KEY_P_ADJUSTED),
    SAME(KEY_VERDICT), {0}};
static const struct column usage[] = {
    AT("user", PATH(KEY_MEASUREMENT, KEY_USER)), AT("system", PATH(KEY_MEASUREMENT, KEY_SYSTEM)),
    AT("peak_memory", PATH(KEY_MEASUREMENT, KEY_PEAK_MEMORY)), {0}};
static const struct column check[] = {
    SAME(KEY_STAT), SAME(KEY_VALUE), SAME(KEY_REFERENCE), SAME(KEY_LOWER), SAME(KEY_UPPER),
    SAME(KEY_MODEL), SAME(KEY_STATUS), SAME(KEY_REASON), {0}};
static const struct column growth[] = {
    SAME(KEY_STAT), AS(KEY_POINTS, NULL, CELL_LENGTH), SAME(KEY_BEST),
    AT("overhead", PATH(KEY_LINEAR, KEY_OVERHEAD)),
    AT("overhead_se", PATH(KEY_LINEAR, KEY_OVERHEAD_SE)), AT("slope", PATH(KEY_LINEAR, KEY_SLOPE)),
    AT("slope_se", PATH(KEY_LINEAR, KEY_SLOPE_SE)), AT("pearson", PATH(KEY_LINEAR, KEY_PEARSON)),
    SAME(KEY_BREAKS), AT("bilinear_overhead", PATH(KEY_BILINEAR, KEY_OVERHEAD)),
    AS("bilinear_terms", PATH(KEY_BILINEAR, KEY_TERMS), CELL_PAIRS), SAME(KEY_PREDICTIONS), {0}};
static const struct column laws[] = {
    SAME(KEY_THROUGHPUT_UNIT), AS(KEY_POINTS, NULL, CELL_LENGTH),
    AT("serial_fraction", PATH(KEY_AMDAHL, KEY_SERIAL_FRACTION)),
    AT("speedup_limit", PATH(KEY_AMDAHL, KEY_LIMIT)), AT("alpha", PATH(KEY_USL, KEY_ALPHA)),
    AT("beta", PATH(KEY_USL, KEY_BETA)), AT("gamma", PATH(KEY_USL, KEY_GAMMA)),
    AT("peak_load", PATH(KEY_USL, KEY_PEAK_LOAD)),
    AT("peak_throughput", PATH(KEY_USL, KEY_PEAK_THROUGHPUT)),
    AT("arrival_state", PATH(KEY_ARRIVAL, KEY_STATE)),
    AT("arrival_users", PATH(KEY_ARRIVAL, KEY_USERS)),
    AT("arrival_response_time", PATH(KEY_ARRIVAL, KEY_RESPONSE_TIME)), {0}};
static const struct column throughput[] = {
    SAME(KEY_THROUGHPUT_BASIS), SAME(KEY_BEST_THROUGHPUT), SAME(KEY_FAILING_LOAD),
    AT("peak_basis", PATH(KEY_USL, KEY_PEAK_BASIS)), {0}};
static const struct column history[] = {
    SAME(KEY_N), SAME(KEY_FROM), SAME(KEY_TO), SAME(KEY_LEVEL), SAME(KEY_REGRESSED),
    AS(KEY_CHANGES, NULL, CELL_LENGTH), {0}};
static const struct column change[] = {
    AT("last_index", KEY_INDEX), AT("last_at", KEY_AT), AT("last_before", KEY_BEFORE),
    AT("last_after", KEY_AFTER), AT("last_ratio", KEY_RATIO), AT("last_verdict", KEY_VERDICT),
    AT("last_provisional", KEY_PROVISIONAL), {0}};
static const struct column failures[] = {
    AT("failed_share", PATH(KEY_FAILURES, KEY_SHARE)),
    AT("failed_p50", PATH(KEY_FAILURES, KEY_P50)), {0}};
static const struct column failed_shares[] = {
    AT("old_failed_share", PATH(KEY_FAILED_SHARE, KEY_OLD)),
    AT("new_failed_share", PATH(KEY_FAILED_SHARE, KEY_NEW)), {0}};
static const struct column power[] = {SAME(KEY_DETECTABLE), SAME(KEY_TOO_NOISY), {0}};
static const struct column evidence_of_history[] = {
    SAME(KEY_P), SAME(KEY_P_ADJUSTED), AS(KEY_DRIFTS, NULL, CELL_LENGTH), {0}};
static const struct column drift[] = {
    AT("drift_from", KEY_FROM), AT("drift_to", KEY_TO), AT("drift_ratio", KEY_RATIO),
    AT("drift_verdict", KEY_VERDICT), {0}};
static const struct column rung[] = {
    SAME(KEY_PERCENTILE), SAME(KEY_VALUE), AT("low", PATH(KEY_INTERVAL, "0")),
    AT("high", PATH(KEY_INTERVAL, "1")), SAME(KEY_BASIS), SAME(KEY_WITH_FAILURES),
    SAME(KEY_SAMPLES_NEEDED), {0}};
static const struct column corrected[] = {AT("corrected", KEY_VALUE), {0}};
static const struct column worst[] = {
    AT("worst_of", PATH(KEY_WORST, KEY_SAMPLES)), AT("worst", PATH(KEY_WORST, KEY_VALUE)),
    AT("worst_low", PATH(KEY_WORST, KEY_INTERVAL, "0")),
    AT("worst_high", PATH(KEY_WORST, KEY_INTERVAL, "1")), {0}};
static const struct column causes[] = {
    SAME(KEY_N), AT("stalls", PATH(KEY_STALLS, KEY_COUNT)),
    AT("stalls_share_of_time", PATH(KEY_STALLS, KEY_SHARE_OF_TIME)),
    AT("worst_stall", PATH(KEY_STALLS, KEY_WORST, "0", KEY_VALUE)),
    AT("period", PATH(KEY_PERIOD, KEY_EVERY)), AT("period_unit", PATH(KEY_PERIOD, KEY_UNIT)),
    AS(KEY_PHASES, NULL, CELL_LENGTH), AS(KEY_FACTORS, NULL, CELL_LENGTH),
    AT("follows_load", PATH(KEY_LOAD, KEY_FOLLOWS)), AS(KEY_FINDINGS, NULL, CELL_LENGTH),
    AT("first_finding", PATH(KEY_FINDINGS, "0", KEY_MESSAGE)), {0}};
static const struct column notes[] = {SAME(KEY_NOTES), {0}};

#define OWN(list) {.columns = (list)}

enum { MOST_GROUPS = 7 };

static const struct sheet {
    const char *command, *rows;
    struct column_group groups[MOST_GROUPS + 1]; /* ends with one that has no columns */
    const char *nested; /* if set, each item of this list in a row is the row, and that its root */
} sheet_table[] = {
    {WORD_SUMMARY, KEY_SERIES,
     .groups = {OWN(identity), OWN(figures), OWN(notes), OWN(failures)}},
    {WORD_FIT, KEY_SERIES,
     .groups = {OWN(identity), OWN(figures), OWN(noise), {model, model_shown}, OWN(notes),
                OWN(failures)}},
    {WORD_TAIL, KEY_SERIES, .nested = KEY_LADDER,
     .groups = {{identity, owner_of_rows}, OWN(rung), {corrected, corrected_rung},
                {worst, owner_of_rows}, {notes, owner_of_rows}}},
    {WORD_EXPLAIN, KEY_SERIES,
     .groups = {OWN(identity), OWN(causes), OWN(notes), OWN(failures)}},
    {WORD_COMPARE, KEY_COMPARISONS,
     .groups = {OWN(identity), OWN(sides), OWN(ratio), OWN(notes), OWN(failed_shares),
                OWN(power)}},
    {WORD_CHECK, KEY_CHECKS,
     .groups = {OWN(identity), OWN(check)}},
    {WORD_RUN, KEY_SERIES,
     .groups = {OWN(identity), OWN(figures), OWN(noise), {model, model_shown}, OWN(usage),
                {ratio, comparison_with_first}, OWN(notes)}},
    {WORD_SCALE, KEY_SERIES,
     .groups = {OWN(identity), OWN(growth), OWN(notes)}},
    {WORD_CAPACITY, KEY_SERIES,
     .groups = {OWN(identity), OWN(laws), OWN(notes), OWN(throughput)}},
    {WORD_TREND, KEY_SERIES,
     .groups = {OWN(identity), OWN(history), {change, last_change}, OWN(notes),
                OWN(evidence_of_history), {drift, last_drift}}},
};
/* clang-format on */

/* ---- Cells: each function appends one, and a comma ---- */

static bool starts_formula(const char *text)
{
    text += strspn(text, " \"");
    if ((*text && strchr("=+-@", *text)) || pdist_starts_ci_command(text))
        return true;
    while (*text == ' ' || !isascii(*text)) /* CI systems skip any kind of space */
        text++;
    return strncmp(text, "::", 2) == 0;
}

/* An apostrophe keeps a spreadsheet from taking text for a formula, and CI from taking it for a
 * command. Some split at semicolons. */
static void append_text(struct buffer *out, const char *text, bool from_user)
{
    char *printable = strdup(text);
    out->failed |= !printable;
    if (!printable)
        return;
    pdist_make_printable(printable);
    const char *quote = strpbrk(printable, ",\";") ? "\"" : "";
    pdist_append(out, "%s", quote);
    for (const char *at = printable; *at; at++) {
        if (from_user && (at == printable || at[-1] == ';') && starts_formula(at))
            pdist_append(out, "'");
        pdist_append_bytes(out, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
        if (pdist_starts_ci_command(at))
            pdist_append(out, WORD_JOINER);
    }
    pdist_append(out, "%s,", quote);
    free(printable);
}

/* The text of a string, number or flag, kept in `room` if need be; empty for anything else. */
static const char *spell(const struct datum *value, struct phrase *room)
{
    const char *text = pdist_spell(value, room);
    return text ? text : "";
}

/* A note stands for its code, and a prediction for its value. */
static const struct datum *listed_part_of(const struct datum *item)
{
    if (!is_of_type(item, DATUM_OBJECT))
        return item;
    return pdist_get(item, pdist_get(item, KEY_CODE) ? KEY_CODE : KEY_VALUE);
}

static void append_value(struct buffer *out, const struct datum *value, enum cell_kind kind)
{
    struct buffer joined = {0};
    struct phrase room;
    size_t index = 0;
    if (kind == CELL_LENGTH) {
        pdist_append(&joined, "%zu", pdist_get_length(value, ""));
    } else if (kind == CELL_PAIRS) {
        for (struct members at = pdist_members(value, ""); pdist_next_member(&at);)
            if (!is_of_type(at.value, DATUM_LIST))
                pdist_append_parameter(&joined, index++, at.key, spell(at.value, &room));
    } else {
        for (; index < pdist_get_length(value, ""); index++)
            pdist_append(&joined, "%s%s", index > 0 ? ";" : "",
                         spell(listed_part_of(pdist_get_item(value, "", index)), &room));
    }
    out->failed |= joined.failed;
    append_text(out, joined.text ? joined.text : spell(value, &room),
                is_of_type(value, DATUM_TEXT));
    free(joined.text);
}

/* ---- Rows ---- */

static void append_column(struct buffer *out, const struct column *column,
                          const struct datum *owner, bool titles)
{
    const struct datum *value = pdist_get(owner, column->path ? column->path : column->title);
    if (column->kind != CELL_MEMBERS && titles)
        append_text(out, column->title, false);
    else if (column->kind != CELL_MEMBERS)
        append_value(out, value, column->kind);
    else
        for (struct members at = pdist_members(value, ""); pdist_next_member(&at);) {
            struct phrase room;
            append_text(out, titles ? at.key : spell(at.value, &room), false);
        }
}

static void append_row(struct buffer *out, const struct sheet *sheet, const struct datum *root,
                       const struct datum *row, bool titles)
{
    for (const struct column_group *group = sheet->groups; group->columns; group++) {
        const struct datum *owner = group->find ? group->find(root, row) : row;
        for (const struct column *column = group->columns; column->title; column++)
            append_column(out, column, owner, titles);
    }
    if (!out->failed)
        out->text[out->length - 1] = '\n';
}

void pdist_write_csv(const struct datum *root, struct buffer *out)
{
    for (const struct sheet *sheet = sheet_table; sheet < sheet_table + COUNT_OF(sheet_table);
         sheet++) {
        if (!pdist_text_is(root, KEY_COMMAND, sheet->command))
            continue;
        append_row(out, sheet, root, pdist_get_item(root, sheet->rows, 0), true);
        for (size_t i = 0; i < pdist_get_length(root, sheet->rows); i++) {
            const struct datum *row = pdist_get_item(root, sheet->rows, i);
            if (!sheet->nested)
                append_row(out, sheet, root, row, false);
            for (size_t k = 0; sheet->nested && k < pdist_get_length(row, sheet->nested); k++)
                append_row(out, sheet, row, pdist_get_item(row, sheet->nested, k), false);
        }
    }
}
