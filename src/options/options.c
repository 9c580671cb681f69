#include "options/options.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/span.h"
#include "base/text.h"
#include "base/threads.h"
#include "base/units.h"

struct option_row;

/* Stores `text` in `field`, or returns PDIST_BAD_ARGUMENT or PDIST_NO_MEMORY and leaves it. */
typedef pdist_status option_parser(const struct option_row *row, const char *text, void *field);

struct option_row {
    const char *name;
    size_t offset, size;
    option_parser *parse;
    const char *expected; /* ends the sentence "--name takes ..." */
    double low, high;     /* of a number, inclusive */
};

static pdist_status parse_text(const struct option_row *row, const char *text, void *field)
{
    (void)row;
    if (!*text || !pdist_is_utf8(text))
        return PDIST_BAD_ARGUMENT;
    char *copy = strdup(text);
    if (!copy)
        return PDIST_NO_MEMORY;
    free(*(char **)field);
    *(char **)field = copy;
    return PDIST_OK;
}

static pdist_status parse_list_item(const struct option_row *row, const char *text, void *field)
{
    struct text_list *list = field;
    if (list->count == MAX_LIST_ITEMS)
        return PDIST_OVER_LIMIT;
    pdist_status status = parse_text(row, text, &list->at[list->count]);
    list->count += status == PDIST_OK;
    return status;
}

/* "512M", "2GiB", "1.5g": powers of 1,024. */
static pdist_status parse_bytes(const struct option_row *row, const char *text, void *field)
{
    static const char prefixes[] = "KMGT";
    char *end;
    double value = strtod(text, &end);
    const char *prefix = *end ? strchr(prefixes, toupper((unsigned char)*end)) : NULL;
    if (prefix)
        value = ldexp(value, 10 * (int)(prefix - prefixes + 1));
    if (!is_one_of(span_of(end + (prefix != NULL)), "|B|iB|") ||
        !(value >= row->low && value <= row->high))
        return PDIST_BAD_ARGUMENT;
    *(uint64_t *)field = (uint64_t)value;
    return PDIST_OK;
}

static pdist_status parse_switch(const struct option_row *row, const char *text, void *field)
{
    (void)row;
    if (strcmp(text, "true") != 0 && strcmp(text, "false") != 0)
        return PDIST_BAD_ARGUMENT;
    *(bool *)field = text[0] == 't';
    return PDIST_OK;
}

static pdist_status parse_real(const struct option_row *row, const char *text, void *field)
{
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= row->low && value <= row->high))
        return PDIST_BAD_ARGUMENT;
    *(double *)field = value;
    return PDIST_OK;
}

/* "0.05" or "5%". A bare number above 1 is a percentage without its sign, and would turn a gate
 * off. */
static pdist_status parse_fraction(const struct option_row *row, const char *text, void *field)
{
    char *end;
    double value = strtod(text, &end);
    bool percent = strcmp(end, "%") == 0;
    value /= percent ? 100 : 1;
    if (end == text || (!percent && (*end || value > 1)) ||
        !(value >= row->low && value <= row->high))
        return PDIST_BAD_ARGUMENT;
    *(double *)field = value;
    return PDIST_OK;
}

static pdist_status parse_uint64(const struct option_row *row, const char *text, void *field)
{
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno != 0 || (double)value < row->low ||
        (double)value > row->high)
        return PDIST_BAD_ARGUMENT;
    *(uint64_t *)field = value;
    return PDIST_OK;
}

static pdist_status parse_size(const struct option_row *row, const char *text, void *field)
{
    uint64_t value;
    pdist_status status = parse_uint64(row, text, &value);
    if (status == PDIST_OK)
        *(size_t *)field = (size_t)value;
    return status;
}

/* "10ms", "1.5 h", "1d", to seconds. A bare number is refused: it could be in any unit. */
static pdist_status parse_duration(const struct option_row *row, const char *text, void *field)
{
    const double seconds_a_day = 86400;
    char *end;
    double value = strtod(text, &end), factor = seconds_a_day;
    const char *unit = end + strspn(end, " ");
    if (end == text ||
        !(is_one_of(span_of(unit), "d|day|days|") ||
          pdist_unit_factor(strcmp(unit, "m") == 0 ? "min" : unit, "s", &factor)) ||
        !(value * factor >= row->low && value * factor <= row->high))
        return PDIST_BAD_ARGUMENT;
    *(double *)field = value * factor;
    return PDIST_OK;
}

static pdist_status parse_horizon(const struct option_row *row, const char *text, void *field)
{
    struct horizon horizon = {0, 0};
    if (parse_real(row, text, &horizon.samples) != PDIST_OK &&
        parse_duration(row, text, &horizon.seconds) != PDIST_OK)
        return PDIST_BAD_ARGUMENT;
    *(struct horizon *)field = horizon;
    return PDIST_OK;
}

static pdist_status parse_quantile_type(const struct option_row *row, const char *text, void *field)
{
    bool known = strlen(text) == 1 && strchr("761", *text);
    return known ? parse_size(row, text, field) : PDIST_BAD_ARGUMENT;
}

static pdist_status parse_buckets(const struct option_row *row, const char *text, void *field)
{
    (void)row;
    if (strcmp(text, "upper") != 0 && strcmp(text, "cumulative") != 0)
        return PDIST_BAD_ARGUMENT;
    *(enum bucket_counts *)field = text[0] == 'u' ? BUCKETS_UPPER : BUCKETS_CUMULATIVE;
    return PDIST_OK;
}

static pdist_status parse_skip(const struct option_row *row, const char *text, void *field)
{
    struct skip skip = {.automatic = strcmp(text, "auto") == 0};
    pdist_status status = skip.automatic ? PDIST_OK : parse_size(row, text, &skip.count);
    if (status == PDIST_OK)
        *(struct skip *)field = skip;
    return status;
}

static pdist_status parse_percentiles(const struct option_row *row, const char *text, void *field)
{
    struct percentiles list = {.count = 0}, with_standard = pdist_standard_percentiles();
    for (char *end;; text = end + 1) {
        text += *text == 'p';
        double percent = strtod(text, &end);
        if (end == text || (*end && *end != ',') ||
            !(percent >= row->low && percent <= row->high) ||
            !pdist_add_percentile(&with_standard, percent + 0.0) ||
            !pdist_add_percentile(&list, percent + 0.0))
            return PDIST_BAD_ARGUMENT;
        if (!*end)
            break;
    }
    *(struct percentiles *)field = list;
    return PDIST_OK;
}

static pdist_status parse_statistic(const struct option_row *row, const char *text, void *field)
{
    (void)row;
    if (strcmp(text, "all") != 0)
        return pdist_parse_statistic(text, field) ? PDIST_OK : PDIST_BAD_ARGUMENT;
    *(struct statistic *)field = (struct statistic){STATISTIC_ALL, 50, true};
    return PDIST_OK;
}

#define FIELD(name) offsetof(struct options, name), sizeof(((struct options *)NULL)->name)
#define SWITCH parse_switch, "true or false", 0, 0
#define COMMAND parse_text, "a command", 0, 0
#define COLUMN parse_text, "a column's name or number", 0, 0

static const struct option_row option_table[] = {
    {"from", FIELD(reading.from), parse_text, "the name of a format", 0, 0},
    {"column", FIELD(reading.column), COLUMN},
    {"by", FIELD(reading.by), parse_list_item, "a column's name or number", 0, 0},
    {"run", FIELD(reading.run), COLUMN},
    {"count", FIELD(reading.count), COLUMN},
    {"buckets", FIELD(reading.buckets), parse_buckets, "upper or cumulative", 0, 0},
    {"time", FIELD(reading.time), COLUMN},
    {"find-times", FIELD(reading.find_times), SWITCH},
    {"fields", FIELD(reading.fields), SWITCH},
    {"param", FIELD(reading.param), parse_list_item, "the name of a column or a parameter", 0, 0},
    {"where", FIELD(reading.where), parse_list_item, "COLUMN=VALUE", 0, 0},
    {"match", FIELD(reading.match), parse_text, "a regular expression", 0, 0},
    {"extract", FIELD(reading.extract), parse_text, "a regular expression", 0, 0},
    {"keep-failed", FIELD(reading.keep_failed), SWITCH},
    {"stream", FIELD(reading.stream), SWITCH},
    {"skip-bad", FIELD(reading.skip_bad), SWITCH},
    {"memory-limit", FIELD(reading.memory_limit), parse_bytes,
     "a size from 1M, such as 512M or 16G", 0x1p20, 0x1p60},
    {"unit", FIELD(reading.unit), parse_text, "a unit, such as ms or MB/s", 0, 0},
    {"higher-is-better", FIELD(reading.higher_is_better), SWITCH},
    {"lower-is-better", FIELD(reading.lower_is_better), SWITCH},
    {"pool", FIELD(reading.pool), SWITCH},
    {"skip", FIELD(analysis.skip), parse_skip, "a number of samples, or auto", 0, 4e9},
    {"resolution", FIELD(analysis.resolution), parse_real, "the timer's tick, or 0 for none", 0,
     1e150},
    {"quantiles", FIELD(analysis.asked_quantiles), parse_percentiles,
     "up to 32 percentages from 0 to 100, such as 99,99.9", 0, 100},
    {"quantile-type", FIELD(analysis.quantile_type), parse_quantile_type, "7, 6 or 1", 1, 7},
    {"models", FIELD(analysis.models), parse_text, "names of models, such as exponential,exgauss",
     0, 0},
    {"alpha", FIELD(analysis.alpha), parse_real, "a probability from 0.0001 to 0.5", 1e-4, 0.5},
    {"tolerance", FIELD(analysis.tolerance), parse_real, "a distance from 0 to 1", 0, 1},
    {"precision", FIELD(analysis.precision), parse_fraction,
     "a fraction from 0.000001 to 1, or a percentage", 1e-6, 1},
    {"replicates", FIELD(analysis.replicates), parse_size, "a whole number from 1 to 1000000", 1,
     1e6},
    {"seed", FIELD(analysis.seed), parse_uint64, "a whole number below 2^64", 0, 0x1p64},
    {"stat", FIELD(analysis.stat), parse_statistic,
     "min, mean or a percentile such as p50 or p99.9", 0, 0},
    {"threshold", FIELD(analysis.threshold), parse_fraction,
     "a fraction up to 1 or a percentage up to 1000%, such as 0.05 or 5%, or NAME=5% for one "
     "benchmark",
     0, 10},
    {"label", FIELD(analysis.label), parse_list_item, "a name for a side", 0, 0},
    {"paired", FIELD(analysis.paired), SWITCH},
    {"ignore-failures", FIELD(analysis.ignore_failures), SWITCH},
    {"allow-negative", FIELD(analysis.allow_negative), SWITCH},
    {"gate", FIELD(gate.gate), SWITCH},
    {"strict", FIELD(gate.strict), SWITCH},
    {"baseline", FIELD(gate.baseline), SWITCH},
    {"baseline-replaces", FIELD(gate.baseline_replaces), parse_text, "the name of a file", 0, 0},
    {"ref", FIELD(gate.ref), parse_list_item, "STAT=VALUE,LOWER,UPPER[,UNIT]", 0, 0},
    {"refs", FIELD(gate.refs), parse_text, "the name of a file", 0, 0},
    {"system", FIELD(gate.system), parse_text, "a name such as system:partition", 0, 0},
    {"shape", FIELD(gate.shape), parse_text, "the name of a model", 0, 0},
    {"sanity", FIELD(reading.sanity), parse_text, "a regular expression", 0, 0},
    {"warmup", FIELD(measuring.warmup), parse_size, "a number of rounds, up to 10000000", 0, 1e7},
    {"min-samples", FIELD(measuring.min_samples), parse_size, "a whole number from 1 to 10000000",
     1, 1e7},
    {"max-samples", FIELD(measuring.max_samples), parse_size, "a whole number from 1 to 10000000",
     1, 1e7},
    {"max-time", FIELD(measuring.max_time), parse_real, "a number of seconds above 0", 1e-9, 1e9},
    {"timeout", FIELD(measuring.timeout), parse_real, "a number of seconds from 0.001", 1e-3, 1e9},
    {"metric", FIELD(measuring.metrics), parse_list_item, "NAME=REGEX", 0, 0},
    {"setup", FIELD(measuring.setup), COMMAND},
    {"prepare", FIELD(measuring.prepare), COMMAND},
    {"cleanup", FIELD(measuring.cleanup), COMMAND},
    {"teardown", FIELD(measuring.teardown), COMMAND},
    {"scan", FIELD(measuring.scan), parse_list_item, "NAME=VALUE,VALUE...", 0, 0},
    {"shell", FIELD(measuring.shell), SWITCH},
    {"predict", FIELD(curves.predict), parse_list_item, "a size", 0, 0},
    {"arrival", FIELD(curves.arrival), parse_real, "a rate above 0, in the throughput's unit",
     1e-30, 1e30},
    {"burst", FIELD(curves.burst), parse_real, "the number in a group, from 1", 1, 1e12},
    {"fixed-work", FIELD(curves.fixed_work), SWITCH},
    {"no-pauses", FIELD(curves.no_pauses), SWITCH},
    {"recent", FIELD(gate.recent), parse_size, "a number of builds, from 5", 5, 1e9},
    {"horizon", FIELD(tail.horizon), parse_horizon,
     "a number of samples or a duration, from 1 and from 1s, such as 1e6 or 1d", 1, 1e18},
    {"interval", FIELD(tail.interval), parse_duration, "a duration with its unit, such as 10ms",
     1e-12, 1e9},
    {"slo", FIELD(gate.slo), parse_list_item, "SHARE%<BOUND[UNIT]", 0, 0},
    {"color", FIELD(report.color), SWITCH},
    {"details", FIELD(report.details), SWITCH},
    {"threads", FIELD(analysis.workers.threads), parse_size, "a whole number from 1 to 256", 1,
     MAX_THREADS},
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
    if (row->parse == parse_text)
        free(*(char **)field);
    if (row->parse == parse_list_item)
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
        return parse_list_item(row, text, by);
    }
    pdist_status status = parse_list_item(row, text, &fresh);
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
    if (equals == text || parse_fraction(row, equals + 1, &own->at[own->names.count]) != PDIST_OK)
        return PDIST_BAD_ARGUMENT;
    pdist_status status = parse_list_item(row, text, &own->names);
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
    if (!value && row->parse != parse_switch) {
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
