/* pyperf's JSON. A run is a worker process; one that only calibrated has no values. */
#include "input/formats/documents.h"

static bool wrote(json_object *document)
{
    return member(item(member(document, "benchmarks"), 0), "runs");
}

/* What all benchmarks have in common is stored once, with the document. */
static const char *metadata(struct json_reader *reader, json_object *document,
                            json_object *benchmark, const char *key, const char *fallback)
{
    const char *common = pdist_json_text(reader, member(document, "metadata"), key, fallback);
    return pdist_json_text(reader, member(benchmark, "metadata"), key, common);
}

static void read_benchmark(struct json_reader *reader, json_object *document,
                           json_object *benchmark)
{
    const char *name = metadata(reader, document, benchmark, "name", "");
    const char *unit = metadata(reader, document, benchmark, "unit", "second");
    if (!*name)
        pdist_json_fault(reader, "metadata.name", "given");
    pdist_json_begin(reader, name, NULL);
    struct series_facts facts = {.name = name, .metric = "value"};
    if (strcmp(unit, "second") == 0)
        facts = (struct series_facts){.name = name, .metric = "time", .unit = "s"};
    if (strcmp(unit, "byte") == 0)
        facts = (struct series_facts){.name = name, .metric = "memory", .unit = "B"};

    json_object *runs = pdist_json_array(reader, benchmark, "runs");
    for (size_t i = 0; i < length_of(runs); i++) {
        json_object *run = pdist_json_expect(reader, item(runs, i), json_type_object, "each run");
        const char *key = member(run, "samples") ? "samples" : "values"; /* old, and since 1.0 */
        if (member(run, key))
            pdist_json_add_run(reader, pdist_json_series(reader, facts), member(run, key), key);
    }
}

static void read_benchmarks(struct json_reader *reader, json_object *document)
{
    json_object *benchmarks = pdist_json_array(reader, document, "benchmarks");
    for (size_t i = 0; i < length_of(benchmarks); i++)
        read_benchmark(reader, document, item(benchmarks, i));
}

static const struct harness pyperf = {"pyperf", wrote, read_benchmarks,
                                      "run the benchmark to its end with -o FILE"};
const struct format pdist_pyperf_format = DOCUMENT_FORMAT("pyperf", &pyperf);
