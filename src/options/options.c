#include "options/options.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/threads.h"
#include "options/parsers.h"

#define FIELD(name) offsetof(struct options, name), sizeof(((struct options *)NULL)->name)
#define SWITCH pdist_switch_option, "true or false", 0, 0
#define COMMAND pdist_text_option, "a command", 0, 0
#define COLUMN pdist_text_option, "a column's name or number", 0, 0

static const struct option_row option_table[] = {
    {"from", FIELD(reading.from), pdist_text_option, "the name of a format", 0, 0},
    {"column", FIELD(reading.column), COLUMN},
    {"by", FIELD(reading.by), pdist_list_item_option, "a column's name or number", 0, 0},
    {"run", FIELD(reading.run), COLUMN},
    {"count", FIELD(reading.count), COLUMN},
    {"buckets", FIELD(reading.buckets), pdist_buckets_option, "upper or cumulative", 0, 0},
    {"time", FIELD(reading.time), COLUMN},
    {"find-times", FIELD(reading.find_times), SWITCH},
    {"fields", FIELD(reading.fields), SWITCH},
    {"param", FIELD(reading.param), pdist_list_item_option, "the name of a column or a parameter",
     0, 0},
    {"where", FIELD(reading.where), pdist_list_item_option, "COLUMN=VALUE", 0, 0},
    {"match", FIELD(reading.match), pdist_text_option, "a regular expression", 0, 0},
    {"extract", FIELD(reading.extract), pdist_text_option, "a regular expression", 0, 0},
    {"keep-failed", FIELD(reading.keep_failed), SWITCH},
    {"stream", FIELD(reading.stream), SWITCH},
    {"skip-bad", FIELD(reading.skip_bad), SWITCH},
    {"memory-limit", FIELD(reading.memory_limit), pdist_bytes_option,
     "a size from 1M, such as 512M or 16G", 0x1p20, 0x1p60},
    {"unit", FIELD(reading.unit), pdist_text_option, "a unit, such as ms or MB/s", 0, 0},
    {"higher-is-better", FIELD(reading.higher_is_better), SWITCH},
    {"lower-is-better", FIELD(reading.lower_is_better), SWITCH},
    {"pool", FIELD(reading.pool), SWITCH},
    {"skip", FIELD(analysis.skip), pdist_skip_option, "a number of samples, or auto", 0, 4e9},
    {"resolution", FIELD(analysis.resolution), pdist_real_option, "the timer's tick, or 0 for none",
     0, 1e150},
    {"quantiles", FIELD(analysis.asked_quantiles), pdist_percentiles_option,
     "up to 32 percentages from 0 to 100, such as 99,99.9", 0, 100},
    {"quantile-type", FIELD(analysis.quantile_type), pdist_quantile_type_option, "7, 6 or 1", 1, 7},
    {"models", FIELD(analysis.models), pdist_text_option,
     "names of models, such as exponential,exgauss", 0, 0},
    {"alpha", FIELD(analysis.alpha), pdist_real_option, "a probability from 0.0001 to 0.5", 1e-4,
     0.5},
    {"tolerance", FIELD(analysis.tolerance), pdist_real_option, "a distance from 0 to 1", 0, 1},
    {"precision", FIELD(analysis.precision), pdist_fraction_option,
     "a fraction from 0.000001 to 1, or a percentage", 1e-6, 1},
    {"replicates", FIELD(analysis.replicates), pdist_size_option,
     "a whole number from 1 to 1000000", 1, 1e6},
    {"seed", FIELD(analysis.seed), pdist_uint64_option, "a whole number below 2^64", 0, 0x1p64},
    {"stat", FIELD(analysis.stat), pdist_statistic_option,
     "min, mean or a percentile such as p50 or p99.9", 0, 0},
    {"threshold", FIELD(analysis.threshold), pdist_fraction_option,
     "a fraction up to 1 or a percentage up to 1000%, such as 0.05 or 5%, or NAME=5% for one "
     "benchmark",
     0, 10},
    {"label", FIELD(analysis.label), pdist_list_item_option, "a name for a side", 0, 0},
    {"paired", FIELD(analysis.paired), SWITCH},
    {"ignore-failures", FIELD(analysis.ignore_failures), SWITCH},
    {"allow-negative", FIELD(analysis.allow_negative), SWITCH},
    {"gate", FIELD(gate.gate), SWITCH},
    {"strict", FIELD(gate.strict), SWITCH},
    {"baseline", FIELD(gate.baseline), SWITCH},
    {"baseline-replaces", FIELD(gate.baseline_replaces), pdist_text_option, "the name of a file", 0,
     0},
    {"ref", FIELD(gate.ref), pdist_list_item_option, "STAT=VALUE,LOWER,UPPER[,UNIT]", 0, 0},
    {"refs", FIELD(gate.refs), pdist_text_option, "the name of a file", 0, 0},
    {"system", FIELD(gate.system), pdist_text_option, "a name such as system:partition", 0, 0},
    {"shape", FIELD(gate.shape), pdist_text_option, "the name of a model", 0, 0},
    {"sanity", FIELD(reading.sanity), pdist_text_option, "a regular expression", 0, 0},
    {"warmup", FIELD(measuring.warmup), pdist_size_option, "a number of rounds, up to 10000000", 0,
     1e7},
    {"min-samples", FIELD(measuring.min_samples), pdist_size_option,
     "a whole number from 1 to 10000000", 1, 1e7},
    {"max-samples", FIELD(measuring.max_samples), pdist_size_option,
     "a whole number from 1 to 10000000", 1, 1e7},
    {"max-time", FIELD(measuring.max_time), pdist_real_option, "a number of seconds above 0", 1e-9,
     1e9},
    {"timeout", FIELD(measuring.timeout), pdist_real_option, "a number of seconds from 0.001", 1e-3,
     1e9},
    {"metric", FIELD(measuring.metrics), pdist_list_item_option, "NAME=REGEX", 0, 0},
    {"setup", FIELD(measuring.setup), COMMAND},
    {"prepare", FIELD(measuring.prepare), COMMAND},
    {"cleanup", FIELD(measuring.cleanup), COMMAND},
    {"teardown", FIELD(measuring.teardown), COMMAND},
    {"scan", FIELD(measuring.scan), pdist_list_item_option, "NAME=VALUE,VALUE...", 0, 0},
    {"shell", FIELD(measuring.shell), SWITCH},
    {"predict", FIELD(curves.predict), pdist_list_item_option, "a size", 0, 0},
    {"arrival", FIELD(curves.arrival), pdist_real_option,
     "a rate above 0, in the throughput's unit", 1e-30, 1e30},
    {"burst", FIELD(curves.burst), pdist_real_option, "the number in a group, from 1", 1, 1e12},
    {"fixed-work", FIELD(curves.fixed_work), SWITCH},
    {"no-pauses", FIELD(curves.no_pauses), SWITCH},
    {"recent", FIELD(gate.recent), pdist_size_option, "a number of builds, from 5", 5, 1e9},
    {"horizon", FIELD(tail.horizon), pdist_horizon_option,
     "a number of samples or a duration, from 1 and from 1s, such as 1e6 or 1d", 1, 1e18},
    {"interval", FIELD(tail.interval), pdist_duration_option,
     "a duration with its unit, such as 10ms", 1e-12, 1e9},
    {"slo", FIELD(gate.slo), pdist_list_item_option, "SHARE%<BOUND[UNIT]", 0, 0},
    {"color", FIELD(report.color), SWITCH},
    {"details", FIELD(report.details), SWITCH},
    {"threads", FIELD(analysis.workers.threads), pdist_size_option, "a whole number from 1 to 256",
     1, MAX_THREADS},
};

/* Half of what the process may have, since arrays grow by doubling; and at most 8 GiB. */
static uint64_t default_memory_limit(void)
{
    uint64_t available = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < available)
        available = limit.rlim_cur;
    return (uint64_t)lesser((double)available / 2, 0x1p33);
}

static bool seeks_times(const struct reading_options *reading, const struct curve_options *curves)
{
    if (reading->time || reading->stream)
        return false;
    /* Times would part the rows of one histogram into several. */
    if (reading->fields)
        return reading->buckets == NO_BUCKETS;
    return reading->find_times && !reading->count && !curves->fixed_work && !curves->no_pauses;
}

/* Gives each group what it needs to know of the others. */
static void share_among_groups(struct options *options)
{
    struct analysis_options *analysis = &options->analysis;
    analysis->quantiles = pdist_standard_percentiles();
    for (size_t i = 0; i < analysis->asked_quantiles.count; i++)
        pdist_add_percentile(&analysis->quantiles, analysis->asked_quantiles.at[i]);
    options->reading.for_gate = is_gated(&options->gate);
    options->reading.for_pairs = analysis->paired;
    options->reading.workers = options->measuring.workers = analysis->workers;
    options->gate.input_is_filtered = options->reading.match || options->reading.where.count > 0;
    options->curves.param = options->reading.param;
    options->curves.times_named = options->reading.time != NULL;
    options->reading.seeks_times = seeks_times(&options->reading, &options->curves);
    options->measuring.alpha = analysis->alpha;
    options->measuring.precision = analysis->precision;
    options->measuring.seed = analysis->seed;
}

void pdist_options_init(struct options *options)
{
    *options = (struct options){
        .reading = {.memory_limit = default_memory_limit()},
        .analysis = {.resolution = -1,
                     .quantile_type = 7,
                     .alpha = 0.05,
                     .tolerance = 0.03,
                     .precision = 0.01,
                     .seed = 1,
                     .stat = MEDIAN,
                     .threshold = -1,
                     .workers = {.threads = pdist_processors()}},
        .gate = {.recent = 20},
        .measuring = {.warmup = SIZE_MAX, .min_samples = 30, .max_samples = 100000, .max_time = 10},
    };
    share_among_groups(options);
}

static void empty_list(struct text_list *list)
{
    while (list->count > 0)
        free(list->at[--list->count]);
}

static void release(struct options *options, const struct option_row *row)
{
    void *field = (char *)options + row->offset;
    if (row->parse == pdist_text_option)
        free(*(char **)field);
    if (row->parse == pdist_list_item_option)
        empty_list(field);
    if (field == &options->analysis.threshold)
        empty_list(&options->analysis.own_thresholds.names);
}

static void restore_default(struct options *options, const struct option_row *row)
{
    struct options defaults;
    pdist_options_init(&defaults);
    release(options, row);
    memcpy((char *)options + row->offset, (char *)&defaults + row->offset, row->size);
    share_among_groups(options);
}

void pdist_options_free(struct options *options)
{
    for (size_t i = 0; i < COUNT_OF(option_table); i++)
        release(options, &option_table[i]);
}

/* Programs may set "by" anew for each read, so a list that has been used is replaced; and a column
 * that is named twice counts once. */
static pdist_status add_by(struct options *options, const struct option_row *row, const char *text)
{
    struct text_list *by = &options->reading.by, fresh = {0};
    if (!options->by_was_used) {
        for (size_t i = 0; i < by->count; i++)
            if (strcmp(by->at[i], text) == 0)
                return PDIST_OK;
        return pdist_list_item_option(row, text, by);
    }
    pdist_status status = pdist_list_item_option(row, text, &fresh);
    if (status == PDIST_OK) {
        release(options, row);
        *by = fresh;
        options->by_was_used = false;
    }
    return status;
}

/* A name may itself hold an equals sign. */
static pdist_status add_own_threshold(struct own_thresholds *own, const struct option_row *row,
                                      const char *text)
{
    const char *equals = strrchr(text, '=');
    if (own->names.count == MAX_LIST_ITEMS)
        return PDIST_OVER_LIMIT;
    if (equals == text ||
        pdist_fraction_option(row, equals + 1, &own->at[own->names.count]) != PDIST_OK)
        return PDIST_BAD_ARGUMENT;
    pdist_status status = pdist_list_item_option(row, text, &own->names);
    if (status == PDIST_OK)
        own->names.at[own->names.count - 1][equals - text] = '\0';
    return status;
}

static pdist_status parse_into(struct options *options, const struct option_row *row,
                               const char *text)
{
    void *field = (char *)options + row->offset;
    if (field == &options->reading.by)
        return add_by(options, row, text);
    if (field == &options->analysis.threshold && strchr(text, '='))
        return add_own_threshold(&options->analysis.own_thresholds, row, text);
    return row->parse(row, text, field);
}

pdist_status pdist_options_set(struct options *options, const char *name, const char *value,
                               struct failure *failure)
{
    const struct option_row *row = option_table, *end = row + COUNT_OF(option_table);
    while (row < end && strcmp(row->name, name) != 0)
        row++;
    if (row == end)
        return pdist_fail(failure, PDIST_BAD_ARGUMENT, "there is no option '%s'", name);
    if (!value && row->parse != pdist_switch_option) {
        restore_default(options, row);
        return PDIST_OK;
    }
    value = value ? value : "true";
    if (strcmp(name, "label") == 0 && options->analysis.label.count == 2)
        return pdist_fail(failure, PDIST_BAD_ARGUMENT,
                          "--label is given once for the old side and once for the new");
    pdist_status status = parse_into(options, row, value);
    share_among_groups(options);
    if (status == PDIST_OVER_LIMIT)
        return pdist_fail(failure, status, "--%s may be given at most %d times", name,
                          MAX_LIST_ITEMS);
    if (status == PDIST_BAD_ARGUMENT)
        return pdist_fail(failure, status, "--%s takes %s, not '%s'", name, row->expected, value);
    return status == PDIST_OK ? status : pdist_fail_memory(failure);
}

void pdist_options_set_cancelled(struct options *options, const atomic_bool *cancelled)
{
    options->analysis.workers.cancelled = cancelled;
    share_among_groups(options);
}

void pdist_options_set_progress(struct options *options, pdist_progress_function *function,
                                void *user)
{
    options->analysis.workers.progress = function;
    options->analysis.workers.progress_user = user;
    share_among_groups(options);
}
