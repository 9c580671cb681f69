/* Which harness wrote a JSON document, and the documents that need no reader of their own. */
#include "input/formats/documents.h"

static bool is_plain_array(json_object *document)
{
    json_object *first = item(document, 0);
    return json_object_is_type(document, json_type_array) && (!first || is_json_number(first));
}

static void read_plain_array(struct json_reader *reader, json_object *document)
{
    struct series_facts facts = {.name = "value", .metric = "value"};
    if (length_of(document) > 0)
        pdist_json_add_run(reader, pdist_json_series(reader, facts), document, "each item");
}

static bool is_jmeter_statistics(json_object *document)
{
    return member(member(document, "Total"), "sampleCount");
}

static bool is_k6_summary(json_object *document)
{
    return member(document, "metrics") && member(document, "root_group");
}

static bool is_vegeta_report(json_object *document)
{
    return member(document, "latencies") && member(document, "status_codes");
}

static const struct format *const readers[] = {
    &pdist_hyperfine_json_format,       &pdist_pytest_format,   &pdist_pyperf_format,
    &pdist_gbench_json_format,          &pdist_jmh_json_format, &pdist_criterion_json_format,
    &pdist_benchmarkdotnet_json_format, &pdist_fio_json_format,
};

static const struct harness others[] = {
    {"plain", is_plain_array, read_plain_array, "give an array of numbers"},
    {"JMeter", is_jmeter_statistics, NULL, "give the log that jmeter -l FILE.jtl writes"},
    {"k6", is_k6_summary, NULL, "run k6 run --out json=FILE"},
    {"vegeta", is_vegeta_report, NULL, "use vegeta encode in place of vegeta report"},
};

static const struct harness *writer_of(json_object *document)
{
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        const struct harness *harness = readers[i]->details;
        if (harness->wrote(document))
            return harness;
    }
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i].wrote(document))
            return &others[i];
    return NULL;
}

static pdist_status read_any(const struct format *format, struct source *source,
                             struct builder *builder)
{
    (void)format;
    json_object *document;
    pdist_status status = pdist_parse_json(source, builder, &document);
    if (status == PDIST_OK) {
        const struct harness *harness = writer_of(document);
        status = harness ? pdist_read_parsed(harness, document, builder)
                         : pdist_builder_refuse(builder, "this JSON is from no tool that pdist "
                                                         "knows; take its numbers out with jq or "
                                                         "--extract");
    }
    json_object_put(document);
    return status;
}

const struct format pdist_json_format = {
    .name = "json", .recognises = pdist_recognise_document, .read = read_any};
