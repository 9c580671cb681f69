/* pytest-benchmark's JSON: seconds per iteration, for each round. */
#include "input/formats/documents.h"

static bool wrote(json_object *document)
{
    json_object *benchmarks = member(document, "benchmarks");
    return benchmarks && (member(document, "machine_info") || member(item(benchmarks, 0), "stats"));
}

/* The full name is "module::name", with any class as a part of the module. */
static void add_module(struct json_reader *reader, json_object *benchmark)
{
    struct span module = span_of(pdist_json_text(reader, benchmark, "fullname", ""));
    if (ends_with(module, reader->subject))
        module.length -= strlen(reader->subject);
    if (ends_with(module, "::"))
        module.length -= 2;
    if (module.length > 0)
        pdist_add_parameter(&reader->parameters, span_of("module"), module);
}

static void read_benchmarks(struct json_reader *reader, json_object *document)
{
    json_object *benchmarks = pdist_json_array(reader, document, "benchmarks");
    for (size_t i = 0; i < length_of(benchmarks); i++) {
        json_object *benchmark = item(benchmarks, i);
        json_object *rounds = member(member(benchmark, "stats"), "data");
        const char *name = pdist_json_text(reader, benchmark, "name", NULL);
        struct series_facts facts = {.name = name, .metric = "time", .unit = "s"};
        pdist_json_begin(reader, name, member(benchmark, "params"));
        add_module(reader, benchmark);
        if (rounds)
            pdist_json_add_run(reader, pdist_json_series(reader, facts), rounds, "stats.data");
        else
            pdist_json_summary(reader);
    }
}

static const struct harness pytest = {
    "pytest-benchmark", wrote, read_benchmarks,
    "run pytest with --benchmark-json FILE, or add --benchmark-save-data"};
const struct format pdist_pytest_format = DOCUMENT_FORMAT("pytest-benchmark", &pytest);
