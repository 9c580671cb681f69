#include "report/csv.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/stored.h"
#include "report/layout/layout.h"
#include "result/members.h"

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
    json_object *(*find)(json_object *root, json_object *row);
};

static json_object *model_shown(json_object *root, json_object *series)
{
    (void)root;
    return pdist_featured_model(series);
}

static json_object *last_change(json_object *root, json_object *series)
{
    (void)root;
    size_t count = pdist_get_length(series, "changes");
    return count > 0 ? pdist_get_item(series, "changes", count - 1) : NULL;
}

static json_object *comparison_with_first(json_object *root, json_object *series)
{
    for (size_t i = 0; i < pdist_get_length(root, "comparisons"); i++) {
        json_object *comparison = pdist_get_item(root, "comparisons", i);
        if (series != pdist_get_item(root, "series", 0) &&
            pdist_text_is(comparison, "samples/new/name", pdist_text_or_empty(series, "name")) &&
            json_object_equal(pdist_get(comparison, "parameters"), pdist_get(series, "parameters")))
            return comparison;
    }
    return NULL;
}

/* Scripts rely on these titles: add to them, and never rename one. */
/* clang-format off */
#define KEY(key) {.title = (key)}
#define AT(name, key) {.title = (name), .path = (key)}
#define AS(name, key, how) {.title = (name), .path = (key), .kind = (how)}

static const struct column identity[] = {
    KEY("name"), KEY("metric"), AS("parameters", NULL, CELL_PAIRS), KEY("unit"),
    KEY("higher_is_better"), {0}};
static const struct column figures[] = {
    KEY("file"), KEY("n"), KEY("runs"), KEY("failed"), KEY("missing"), KEY("skipped"), KEY("min"),
    AS("quantiles", NULL, CELL_MEMBERS), KEY("max"), KEY("mean"), KEY("variance"), KEY("sd"),
    AT("floor", "compact/floor"), AT("scale", "compact/scale"), AT("adequate", "compact/adequate"),
    {0}};
static const struct column noise[] = {
    AT("p50_low", "intervals/p50/0"), AT("p50_high", "intervals/p50/1"), KEY("effective_n"),
    KEY("modes"), KEY("warmup"), AT("outliers", "outliers/count"), KEY("resolution"),
    KEY("samples_needed"), KEY("best"), KEY("closest"), {0}};
static const struct column model[] = {
    AT("model", "name"), AS("model_params", "params", CELL_PAIRS), AT("model_d", "ks/d"),
    AT("model_p", "ks/p"), AT("model_p_method", "ks/method"), AT("model_verdict", "verdict"), {0}};
static const struct column sides[] = {
    AT("old_name", "samples/old/name"), AT("old_n", "samples/old/n"), AT("new_n", "samples/new/n"),
    KEY("old"), KEY("new"), {0}};
static const struct column ratio[] = {
    KEY("ratio"), AT("ratio_low", "interval/0"), AT("ratio_high", "interval/1"), KEY("p"),
    KEY("p_adjusted"), KEY("verdict"), {0}};
static const struct column usage[] = {
    AT("user", "measurement/user"), AT("system", "measurement/system"),
    AT("peak_memory", "measurement/peak_memory"), {0}};
static const struct column check[] = {
    KEY("stat"), KEY("value"), KEY("reference"), KEY("lower"), KEY("upper"), KEY("model"),
    KEY("status"), KEY("reason"), {0}};
static const struct column growth[] = {
    KEY("stat"), AS("points", NULL, CELL_LENGTH), KEY("best"), AT("overhead", "linear/overhead"),
    AT("overhead_se", "linear/overhead_se"), AT("slope", "linear/slope"),
    AT("slope_se", "linear/slope_se"), AT("pearson", "linear/pearson"), KEY("breaks"),
    AT("bilinear_overhead", "bilinear/overhead"),
    AS("bilinear_terms", "bilinear/terms", CELL_PAIRS), KEY("predictions"), {0}};
static const struct column laws[] = {
    KEY("throughput_unit"), AS("points", NULL, CELL_LENGTH),
    AT("serial_fraction", "amdahl/serial_fraction"), AT("speedup_limit", "amdahl/limit"),
    AT("alpha", "usl/alpha"), AT("beta", "usl/beta"), AT("gamma", "usl/gamma"),
    AT("peak_load", "usl/peak_load"), AT("peak_throughput", "usl/peak_throughput"),
    AT("arrival_state", "arrival/state"), AT("arrival_users", "arrival/users"),
    AT("arrival_response_time", "arrival/response_time"), {0}};
static const struct column history[] = {
    KEY("n"), KEY("from"), KEY("to"), KEY("level"), KEY("regressed"),
    AS("changes", NULL, CELL_LENGTH), {0}};
static const struct column change[] = {
    AT("last_index", "index"), AT("last_at", "at"), AT("last_before", "before"),
    AT("last_after", "after"), AT("last_ratio", "ratio"), AT("last_verdict", "verdict"),
    AT("last_provisional", "provisional"), {0}};
static const struct column notes[] = {KEY("notes"), {0}};

#define OWN(list) {.columns = (list)}

static const struct sheet {
    const char *command, *rows;
    struct column_group groups[8]; /* ends with one that has no columns */
} sheet_table[] = {
    {"summary", "series", {OWN(identity), OWN(figures), OWN(notes)}},
    {"fit", "series", {OWN(identity), OWN(figures), OWN(noise), {model, model_shown}, OWN(notes)}},
    {"compare", "comparisons", {OWN(identity), OWN(sides), OWN(ratio), OWN(notes)}},
    {"check", "checks", {OWN(identity), OWN(check)}},
    {"run", "series", {OWN(identity), OWN(figures), OWN(noise), {model, model_shown}, OWN(usage),
                       {ratio, comparison_with_first}, OWN(notes)}},
    {"scale", "series", {OWN(identity), OWN(growth), OWN(notes)}},
    {"capacity", "series", {OWN(identity), OWN(laws), OWN(notes)}},
    {"trend", "series", {OWN(identity), OWN(history), {change, last_change}, OWN(notes)}},
};
/* clang-format on */

/* ---- Cells: each function appends one, and a comma ---- */

static bool starts_formula(const char *text)
{
    text += strspn(text, " \"");
    return *text && strchr("=+-@", *text);
}

/* An apostrophe keeps a spreadsheet from taking text for a formula. Some split at semicolons. */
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
    }
    pdist_append(out, "%s,", quote);
    free(printable);
}

/* The text of a string, number or flag, kept in `room` if need be; empty for anything else. */
static const char *spell(json_object *value, struct phrase *room)
{
    if (json_object_is_type(value, json_type_boolean))
        return pdist_get_flag(value, "") ? "true" : "false";
    if (json_object_is_type(value, json_type_int))
        snprintf(room->text, sizeof room->text, "%" PRIu64, pdist_get_count(value, ""));
    else if (json_object_is_type(value, json_type_double))
        *room = pdist_say_exactly(pdist_get_number(value, ""));
    else
        return pdist_text_or_empty(value, "");
    return room->text;
}

/* A note stands for its code, and a prediction for its value. */
static json_object *essence_of(json_object *item)
{
    if (!json_object_is_type(item, json_type_object))
        return item;
    return pdist_get(item, pdist_get(item, "code") ? "code" : "value");
}

static void append_value(struct buffer *out, json_object *value, enum cell_kind kind)
{
    struct buffer joined = {0};
    struct phrase room;
    size_t index = 0;
    if (kind == CELL_LENGTH) {
        pdist_append(&joined, "%zu", pdist_get_length(value, ""));
    } else if (kind == CELL_PAIRS) {
        for (struct members at = pdist_members(value, ""); pdist_next_member(&at);)
            if (!json_object_is_type(at.value, json_type_array))
                pdist_append_parameter(&joined, index++, at.key, spell(at.value, &room));
    } else {
        for (; index < pdist_get_length(value, ""); index++)
            pdist_append(&joined, "%s%s", index > 0 ? ";" : "",
                         spell(essence_of(pdist_get_item(value, "", index)), &room));
    }
    out->failed |= joined.failed;
    append_text(out, joined.text ? joined.text : spell(value, &room),
                json_object_is_type(value, json_type_string));
    free(joined.text);
}

/* ---- Rows ---- */

static void append_column(struct buffer *out, const struct column *column, json_object *owner,
                          bool titles)
{
    json_object *value = pdist_get(owner, column->path ? column->path : column->title);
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

static void append_row(struct buffer *out, const struct sheet *sheet, json_object *root,
                       json_object *row, bool titles)
{
    for (const struct column_group *group = sheet->groups; group->columns; group++) {
        json_object *owner = group->find ? group->find(root, row) : row;
        for (const struct column *column = group->columns; column->title; column++)
            append_column(out, column, owner, titles);
    }
    if (!out->failed)
        out->text[out->length - 1] = '\n';
}

void pdist_write_csv(json_object *root, struct buffer *out)
{
    for (const struct sheet *sheet = sheet_table; sheet < sheet_table + COUNT_OF(sheet_table);
         sheet++) {
        if (!pdist_text_is(root, "command", sheet->command))
            continue;
        append_row(out, sheet, root, pdist_get_item(root, sheet->rows, 0), true);
        for (size_t i = 0; i < pdist_get_length(root, sheet->rows); i++)
            append_row(out, sheet, root, pdist_get_item(root, sheet->rows, i), false);
    }
}
