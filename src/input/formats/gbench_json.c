/* Google Benchmark's JSON. A row is one repetition, or an aggregate of the rows before it. */
#include "input/formats/documents.h"

static bool wrote(json_object *document)
{
    json_object *rows = member(document, "benchmarks");
    return rows && (member(member(document, "context"), "num_cpus") ||
                    member(item(rows, 0), "real_time") || member(item(rows, 0), "run_type"));
}

/* Before version 1.5 only the name tells. */
static bool is_aggregate(json_object *row, const char *name)
{
    if (member(row, "run_type"))
        return is_json_text(member(row, "run_type"), "aggregate");
    const char *suffix = strrchr(name, '_');
    return suffix && is_one_of(span_of(suffix), "_mean|_median|_stddev|_cv|_BigO|_RMS|");
}

static bool is_set(struct json_reader *reader, json_object *row, const char *key)
{
    json_object *flag = member(row, key);
    return flag && json_object_get_boolean(pdist_json_expect(reader, flag, json_type_boolean, key));
}

static void add(struct json_reader *reader, json_object *row, const char *metric, const char *unit,
                struct record record)
{
    struct series_facts facts = {.name = reader->subject, .metric = metric, .unit = unit};
    record.run = run_at(&row);
    pdist_json_add(reader, pdist_json_series(reader, facts), record);
}

static void read_counters(struct json_reader *reader, json_object *row)
{
    for (struct lh_entry *at = first_entry(row); at; at = lh_entry_next(at)) {
        const char *key = lh_entry_k(at);
        if (!is_json_number(lh_entry_v(at)) ||
            is_one_of(span_of(key), "family_index|per_family_instance_index|repetitions|"
                                    "repetition_index|threads|iterations|real_time|cpu_time|"))
            continue;
        const char *unit = strcmp(key, "bytes_per_second") == 0   ? "B/s"
                           : strcmp(key, "items_per_second") == 0 ? "items/s"
                                                                  : NULL;
        /* A rate is infinite where the clock saw no time pass, which is no measurement. */
        double value = pdist_json_number(reader, lh_entry_v(at), key);
        add(reader, row, key, unit, (struct record){.value = isinf(value) ? NAN : value});
    }
}

static void read_repetition(struct json_reader *reader, json_object *row)
{
    static const char *const clocks[] = {"real_time", "cpu_time"};
    const char *unit = pdist_json_text(reader, row, "time_unit", "ns");
    pdist_add_name_parameters(&reader->parameters, span_of(reader->subject));
    if (is_set(reader, row, "error_occurred") || is_set(reader, row, "skipped")) {
        add(reader, row, clocks[0], unit, (struct record){.value = NAN, .failed = true});
        return;
    }
    for (size_t i = 0; i < COUNT_OF(clocks); i++) {
        double time = pdist_json_number(reader, member(row, clocks[i]), clocks[i]);
        add(reader, row, clocks[i], unit, (struct record){.value = time});
    }
    read_counters(reader, row);
}

static void read_rows(struct json_reader *reader, json_object *document)
{
    json_object *rows = pdist_json_array(reader, document, "benchmarks");
    const char *repeated = NULL;
    for (size_t i = 0; i < length_of(rows); i++) {
        json_object *row = item(rows, i);
        const char *name = pdist_json_text(reader, row, "name", NULL);
        pdist_json_begin(reader, name, NULL);
        if (!is_aggregate(row, name)) {
            repeated = name;
            read_repetition(reader, row);
        } else if (ends_with(span_of(name), "_mean")) {
            if (!repeated || !starts_with(span_of(name), repeated))
                pdist_json_summary(reader);
            repeated = NULL;
        }
    }
}

static const struct harness gbench = {
    "Google Benchmark", wrote, read_rows,
    "run with --benchmark_repetitions=20 --benchmark_report_aggregates_only=false"};
const struct format pdist_gbench_json_format = DOCUMENT_FORMAT("gbench", &gbench);
