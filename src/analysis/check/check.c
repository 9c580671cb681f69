#include "analysis/check/check.h"

#include <float.h>
#include <stdlib.h>

#include "analysis/check/references.h"
#include "analysis/check/residual_pattern.h"
#include "analysis/fit/fit.h"
#include "analysis/shared/description.h"
#include "analysis/summary/summary.h"
#include "base/units.h"

/* In rising order of what they do to the gate. */
enum standing { RECORDED, PASS, MISS, INVALID };

/* What --write-refs allows without --threshold: one run differs from the next by about this. */
static const double USUAL_ALLOWANCE = 0.1;

struct checking {
    const struct analysis_options *options;
    const struct gate_options *gating;
    struct failure *failure;
    struct references references;
    bool input_is_invalid;
    struct node checks, baseline;
    enum standing worst;
};

static const char *system_of(const struct checking *c, const struct series *series)
{
    return c->gating->system ? c->gating->system : pdist_parameter_of(series, "system");
}

static void conclude(struct checking *c, struct node check, enum standing standing,
                     const char *reason)
{
    static const char *const names[] = {"recorded", "pass", "miss", "invalid"};
    if (c->input_is_invalid && standing != INVALID) {
        standing = INVALID;
        reason = "The input is not valid.";
    }
    pdist_put_text(check, "status", names[standing]);
    pdist_put_text(check, "reason", reason);
    c->worst = standing > c->worst ? standing : c->worst;
}

static struct node start_check(struct checking *c, const struct series *series, const char *stat,
                               double value, struct reference bounds)
{
    struct node check = pdist_put_object(c->checks, NULL);
    pdist_put_identity(check, series);
    pdist_put_text(check, "stat", stat);
    pdist_put_number(check, "value", value);
    pdist_put_number(check, "reference", bounds.value);
    pdist_put_number(check, "lower", bounds.lower);
    pdist_put_number(check, "upper", bounds.upper);
    return check;
}

/* Bounds are inclusive, also where converting or multiplying has rounded them. */
static bool is_within(double value, struct reference bounds)
{
    double slack = 4 * DBL_EPSILON * fmax(fabs(value), fabs(bounds.value));
    return !(value < bounds.lower - slack) && !(value > bounds.upper + slack);
}

static void add_to_baseline(struct checking *c, const struct series *series, const char *stat,
                            double value)
{
    double allowance = c->options->threshold < 0 ? USUAL_ALLOWANCE : c->options->threshold;
    struct node entry = pdist_put_object(c->baseline, NULL);
    pdist_put_text(entry, "system", c->gating->system);
    pdist_put_text(entry, "name", series->name);
    pdist_put_text(entry, "metric", series->metric);
    pdist_put_parameters(entry, series);
    pdist_put_text(entry, "stat", stat);
    pdist_put_number(entry, "value", value);
    pdist_put_number(entry, "lower", series->higher_is_better ? -allowance : NAN);
    pdist_put_number(entry, "upper", series->higher_is_better ? NAN : allowance);
    pdist_put_text(entry, "unit", pdist_unit_power(stat) > 0 ? series->unit : NULL);
}

static double figure_of(json_object *described, const char *stat)
{
    return pdist_get_number(*stat == 'p' ? pdist_get(described, "quantiles") : described, stat);
}

/* Whether a percentile lies nearer to an end than a sketch's ranks are known. */
static bool is_beyond_sketch(const struct series *series, const char *stat)
{
    struct statistic statistic;
    double error =
        pdist_rank_error(&(struct sorted){.n = series->total, .totals = &series->totals});
    return *stat == 'p' && pdist_parse_statistic(stat, &statistic) && statistic.percent < 100 &&
           statistic.percent > 0 &&
           lesser(statistic.percent, 100 - statistic.percent) < 100 * error;
}

static void check_figure(struct checking *c, const struct series *series, json_object *described,
                         const char *stat, struct reference bounds)
{
    double value = figure_of(described, stat);
    struct series shown = *series;
    struct buffer squared = {0};
    if (pdist_unit_power(stat) == 2 && series->unit)
        pdist_append(&squared, "%s^2", series->unit);
    if (squared.failed)
        pdist_mark_failed(c->checks);
    shown.unit = pdist_unit_power(stat) == 1 ? series->unit : squared.text;
    struct node check = start_check(c, &shown, stat, value, bounds);
    free(squared.text);
    if (isnan(value) || pdist_get_count(described, "n") == 0)
        conclude(c, check, INVALID,
                 series->failed > 0 && series->length == 0
                     ? "Every sample failed."
                     : "There are too few samples for this figure.");
    else if (is_beyond_sketch(series, stat))
        conclude(
            c, check, INVALID,
            "A sketch cannot place a percentile so far out. Check max, or the samples themselves.");
    else
        conclude(c, check, !bounds.given ? RECORDED : is_within(value, bounds) ? PASS : MISS, NULL);
}

static void check_shape(struct checking *c, const struct series *series, json_object *described)
{
    json_object *fitted = pdist_get(described, "models/0");
    double d = pdist_get_number(fitted, "ks/d"), tolerance = c->options->tolerance;
    struct series unitless = *series;
    unitless.unit = NULL;
    struct node check =
        start_check(c, &unitless, "shape", d, (struct reference){true, NAN, NAN, tolerance});
    pdist_put_text(check, "model", pdist_get_text(fitted, "name"));
    pdist_put_number(check, "p", pdist_get_number(fitted, "ks/p"));
    const char *verdict = pdist_get_text(fitted, "verdict");
    struct buffer pattern = {0};
    if (isnan(d) || !verdict) {
        conclude(c, check, INVALID,
                 "There are too few samples or distinct values to test a shape.");
    } else if (strcmp(verdict, "rejected") == 0) {
        pdist_say_residual_pattern(described, fitted, &pattern);
        conclude(c, check, MISS, pattern.text);
    } else if (pdist_get_flag(fitted, "ks/weak") && d > tolerance) {
        conclude(c, check, INVALID,
                 "The distance is past the tolerance, but the test is too weak to tell. Take more "
                 "samples.");
    } else {
        conclude(c, check, PASS, NULL);
    }
    if (pattern.failed)
        pdist_mark_failed(check);
    free(pattern.text);
}

/* The rank puts the command line above the file, then the system, then the series. */
static void rank_entry(const struct checking *c, struct entry *entry, const struct series *series)
{
    int by_series = pdist_series_rank(entry->json, series);
    int by_system = by_series < 0 ? -1 : pdist_system_rank(entry->json, system_of(c, series));
    const char *unit = pdist_get_text(entry->json, "unit");
    entry->rank = -1;
    entry->factor = 1;
    if (by_system < 0)
        return;
    if (unit && !pdist_unit_factor(unit, series->unit, &entry->factor)) {
        entry->in_other_unit = series;
        return;
    }
    entry->factor = pow(entry->factor, pdist_unit_power(entry->stat));
    entry->rank = 10000L * !entry->from_file + 1000L * by_system + by_series;
    entry->used = true;
}

/* A file's entry replaces a more general one whole, as in ReFrame. One --ref replaces another only
 * if it bounds each side that the other does: both were typed for this run. */
static bool replaces(const struct entry *other, const struct entry *entry)
{
    if (other->rank <= entry->rank || strcmp(other->stat, entry->stat) != 0)
        return false;
    struct reference own = pdist_bounds_of(entry->json, 1),
                     theirs = pdist_bounds_of(other->json, 1);
    return entry->from_file || ((isnan(own.lower) || !isnan(theirs.lower)) &&
                                (isnan(own.upper) || !isnan(theirs.upper)));
}

/* Checks the most specific entries of each statistic. Returns whether there was one. */
static bool check_references(struct checking *c, const struct series *series,
                             json_object *described)
{
    const struct references *all = &c->references;
    bool any = false;
    for (struct entry *entry = NULL; (entry = pdist_next_entry(all, series->name, entry));)
        rank_entry(c, entry, series);
    for (struct entry *entry = NULL; (entry = pdist_next_entry(all, series->name, entry));) {
        bool stands = entry->rank >= 0;
        for (struct entry *other = NULL;
             stands && (other = pdist_next_entry(all, series->name, other));)
            stands = !replaces(other, entry);
        if (stands)
            check_figure(c, series, described, entry->stat,
                         pdist_bounds_of(entry->json, entry->factor));
        any |= stands;
    }
    return any;
}

/* A new baseline replaces the file's entries for its own system, series and statistic. */
static void replace_entries(const struct checking *c, const struct series *series, const char *stat)
{
    const char *own = c->gating->system ? c->gating->system : "*";
    for (struct entry *entry = NULL;
         (entry = pdist_next_entry(&c->references, series->name, entry));) {
        const char *system = pdist_get_text(entry->json, "system");
        entry->replaced |=
            pdist_get(entry->json, "name") && strcmp(system ? system : "*", own) == 0 &&
            strcmp(entry->stat, stat) == 0 && pdist_series_rank(entry->json, series) >= 0;
    }
}

static void check_series(struct checking *c, const struct series *series, json_object *described)
{
    struct phrase stat = pdist_statistic_key(c->options->stat);
    if (c->gating->shape)
        check_shape(c, series, described);
    if (!check_references(c, series, described) && !c->gating->shape)
        check_figure(c, series, described, stat.text,
                     series->reference.given ? series->reference
                                             : (struct reference){false, NAN, NAN, NAN});
    if (c->gating->baseline && !isnan(figure_of(described, stat.text))) {
        replace_entries(c, series, stat.text);
        add_to_baseline(c, series, stat.text, figure_of(described, stat.text));
    }
}

/* An entry that no series answered: its unit is wrong, or its figure is absent. */
static pdist_status check_unused(struct checking *c, const struct entry *entry)
{
    const struct series *series = entry->in_other_unit;
    const char *unit = pdist_get_text(entry->json, "unit");
    if (series)
        return pdist_fail(c->failure, PDIST_BAD_ARGUMENT,
                          "the reference for %s is in %s, but '%.100s' is in %s; %s", entry->stat,
                          unit, series->name, series->unit ? series->unit : "no unit",
                          series->unit ? "give it a unit of that kind"
                                       : "name its unit with --unit");
    /* What the options left out of the input is not absent. */
    bool selective = c->gating->input_is_filtered;
    if (pdist_system_rank(entry->json, c->gating->system) < 0 || (entry->from_file && selective))
        return PDIST_OK;
    const char *name = pdist_get_text(entry->json, "name"),
               *metric = pdist_get_text(entry->json, "metric");
    name = name ? name : "value";
    struct series absent = {
        .name = (char *)name, .metric = (char *)(metric ? metric : name), .unit = (char *)unit};
    conclude(c, start_check(c, &absent, entry->stat, NAN, pdist_bounds_of(entry->json, 1)), INVALID,
             "The input has no such series.");
    return PDIST_OK;
}

static pdist_status check_all(struct checking *c, struct node root, const pdist_data *data)
{
    c->checks = pdist_put_list(root, "checks");
    if (c->gating->baseline) {
        struct node file = pdist_put_object(root, "baseline");
        pdist_put_count(file, "pdist_references", REFERENCES_VERSION);
        c->baseline = pdist_put_list(file, "references");
    }
    json_object *described = pdist_get(root.json, "series");
    for (size_t i = 0; i < data->count && !root.result->failed; i++)
        check_series(c, data->series[i], pdist_get_item(described, "", i));
    pdist_status status = PDIST_OK;
    for (size_t i = 0; status == PDIST_OK && i < c->references.count && !root.result->failed; i++) {
        const struct entry *entry = &c->references.entries[i];
        if (entry->from_file && !entry->replaced && c->gating->baseline)
            pdist_put_shared(c->baseline, NULL, entry->json);
        status = entry->used ? PDIST_OK : check_unused(c, entry);
    }
    pdist_put_labels(c->checks);
    pdist_put_text(root, "gate",
                   c->worst == INVALID || c->input_is_invalid ? "invalid"
                   : c->worst == MISS                         ? "miss"
                                                              : "pass");
    return status;
}

static void put_notes(struct node root, const struct checking *c, const pdist_data *data)
{
    struct notes notes = {0};
    bool used = false;
    pdist_notes_add_all(&notes, &data->notes);
    for (size_t i = 0; i < c->references.count; i++)
        used |= c->references.entries[i].from_file && c->references.entries[i].used;
    if (c->gating->refs && !used && !c->gating->baseline)
        pdist_note(&notes, NOTE_UNMATCHED,
                   "No entry of %s applies here, so nothing was checked against it. Compare "
                   "--system with its entries, letter for letter.",
                   c->gating->refs);
    pdist_put_notes(root, &notes);
    pdist_notes_free(&notes);
}

/* Describes the series with every percentile that a check will ask for. */
static pdist_status put_series(struct node root, const pdist_data *data, const struct checking *c)
{
    struct analysis_options options = *c->options;
    bool room = *pdist_statistic_key(options.stat).text != 'p' ||
                pdist_add_percentile(&options.quantiles, options.stat.percent);
    for (size_t i = 0; i < c->references.count; i++) {
        struct statistic statistic;
        const char *stat = c->references.entries[i].stat;
        if (*stat == 'p' && pdist_parse_statistic(stat, &statistic))
            room = room && pdist_add_percentile(&options.quantiles, statistic.percent);
    }
    if (!room)
        return pdist_fail(c->failure, PDIST_OVER_LIMIT, "references may name up to %d percentiles",
                          MAX_QUANTILES);
    if (c->gating->shape && strchr(c->gating->shape, ','))
        return pdist_fail(c->failure, PDIST_BAD_ARGUMENT, "--shape takes one model, not '%s'",
                          c->gating->shape);
    options.models = c->gating->shape;
    if (c->gating->shape)
        return pdist_put_fits(root, data, &options, c->failure);
    pdist_put_summaries(root, data, &options);
    return PDIST_OK;
}

pdist_status pdist_analyse_check(const pdist_data *data, const struct analysis_options *options,
                                 const struct gate_options *gating, pdist_result **result,
                                 struct failure *failure)
{
    struct checking c = {.options = options,
                         .gating = gating,
                         .failure = failure,
                         .input_is_invalid = data->notes.count > 0 || data->count == 0};
    struct node root = pdist_result_start("check");
    pdist_put_text(root, "system", gating->system);
    pdist_status status =
        root.result ? pdist_load_references(gating, &c.references, failure) : PDIST_NO_MEMORY;
    if (status == PDIST_OK)
        status = put_series(root, data, &c);
    if (status == PDIST_OK)
        status = check_all(&c, root, data);
    put_notes(root, &c, data);
    pdist_references_free(&c.references);
    return pdist_result_finish(root, status, result);
}
