/* JMH's -rf json. A metric's raw data is an array of forks, each an array of iterations. In sample
 * mode an iteration is a histogram: an array of [value, count]. */
#include "input/formats/documents.h"

static bool wrote(json_object *document)
{
    return member(item(document, 0), "primaryMetric");
}

static void read_histograms(struct json_reader *reader, size_t series, json_object *fork)
{
    const char *what = "rawDataHistogram";
    fork = pdist_json_expect(reader, fork, json_type_array, what);
    for (size_t i = 0; i < length_of(fork); i++) {
        json_object *bins = pdist_json_expect(reader, item(fork, i), json_type_array, what);
        for (size_t j = 0; j < length_of(bins); j++) {
            json_object *count = item(item(bins, j), 1);
            double value = pdist_json_number(reader, item(item(bins, j), 0), what);
            if (!json_object_is_type(count, json_type_int) || json_object_get_int64(count) < 0)
                pdist_json_fault(reader, "each count", "a whole number from 0 up");
            struct record record = {
                .value = value, .count = json_object_get_uint64(count), .run = run_at(&fork)};
            if (record.count > 0)
                pdist_json_add(reader, series, record);
        }
    }
}

/* False if the metric has no raw data. */
static bool read_metric(struct json_reader *reader, const char *name, json_object *metric)
{
    bool binned = member(metric, "rawDataHistogram");
    const char *key = binned ? "rawDataHistogram" : "rawData";
    if (!member(metric, key) || length_of(pdist_json_array(reader, metric, key)) == 0)
        return false;
    struct series_facts facts = {.name = reader->subject, .metric = name, .unordered = binned};
    facts.unit = pdist_json_text(reader, metric, "scoreUnit", NULL);
    size_t series = pdist_json_series(reader, facts);
    json_object *forks = member(metric, key);
    for (size_t i = 0; i < length_of(forks); i++) {
        if (binned)
            read_histograms(reader, series, item(forks, i));
        else
            pdist_json_add_run(reader, series, item(forks, i), key);
    }
    return true;
}

/* Sample mode lists its percentiles as metrics: "p0.99", or "method·p0.99". */
static bool is_percentile(const char *name)
{
    const char *point = strrchr(name, '.');
    return point && is_all_digits(span_of(point + 1)) &&
           (ends_with(span_between(name, point), "p0") ||
            ends_with(span_between(name, point), "p1"));
}

/* The setting takes the name `other` if the benchmark has a parameter of the same name. */
static void add_setting(struct json_reader *reader, json_object *result, const char *key,
                        const char *other)
{
    const char *value = json_object_get_string(member(result, key));
    const char *name = member(member(result, "params"), key) ? other : key;
    if (value)
        pdist_add_parameter(&reader->parameters, span_of(name), span_of(value));
}

static void read_result(struct json_reader *reader, json_object *result)
{
    static const char old_prefix[] = "·"; /* of a profiler's metrics */
    pdist_json_begin(reader, pdist_json_text(reader, result, "benchmark", NULL),
                     member(result, "params"));
    add_setting(reader, result, "mode", "jmh.mode");
    add_setting(reader, result, "threads", "jmh.threads");
    if (!read_metric(reader, "score", member(result, "primaryMetric")))
        pdist_json_summary(reader);
    json_object *secondary = member(result, "secondaryMetrics");
    for (struct lh_entry *at = first_entry(secondary); at; at = lh_entry_next(at)) {
        const char *name = lh_entry_k(at);
        name += starts_with(span_of(name), old_prefix) ? strlen(old_prefix) : 0;
        if (!is_percentile(name))
            read_metric(reader, name, lh_entry_v(at));
    }
}

static void read_results(struct json_reader *reader, json_object *document)
{
    document = pdist_json_expect(reader, document, json_type_array, "the document");
    for (size_t i = 0; i < length_of(document); i++)
        read_result(reader, item(document, i));
}

static const struct harness jmh = {"JMH", wrote, read_results,
                                   "run with -rf json, and without -Djmh.json.rawData=false"};
const struct format pdist_jmh_json_format = DOCUMENT_FORMAT("jmh", &jmh);
