/* pytest-benchmark's JSON: seconds per iteration, for each round. */
#include <ctype.h>
#include <stdlib.h>

#include "base/phrase.h"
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

/* How long the address at the start of `text` is, or 0: " at 0x7f3a" in most objects' repr, and
 * " id='1403'" in a mock's. */
static size_t address_length(const char *text)
{
    static const char hexadecimal[] = " at 0x", decimal[] = " id='";
    size_t length = 0;
    if (strncmp(text, hexadecimal, strlen(hexadecimal)) == 0) {
        length = strlen(hexadecimal);
        while (isxdigit((unsigned char)text[length]))
            length++;
    } else if (strncmp(text, decimal, strlen(decimal)) == 0) {
        length = strlen(decimal) + strspn(text + strlen(decimal), "0123456789");
        length = text[length] == '\'' ? length + 1 : 0;
    }
    return length > 0 && text[length] && strchr(">,;", text[length]) ? length : 0;
}

/* An address differs in each process, so a series that kept it would never match another. */
static void remove_addresses(struct buffer *text)
{
    size_t kept = 0;
    for (size_t at = 0; at < text->length;) {
        size_t length = address_length(text->text + at);
        if (length == 0)
            text->text[kept++] = text->text[at];
        at += max_size(length, 1);
    }
    if (kept < text->length)
        text->text[text->length = kept] = '\0';
}

/* Tests whose names differed only by addresses are told apart by their order. */
struct naming {
    struct buffer name, key;
    struct dictionary keys;
    size_t *counts; /* for each of `keys` */
};

static bool name_benchmark(struct json_reader *reader, struct naming *naming)
{
    struct buffer *parameters = &reader->parameters.text;
    naming->name.length = naming->key.length = 0;
    pdist_append(&naming->name, "%s", reader->subject);
    if (naming->name.failed || parameters->failed)
        return false;
    remove_addresses(&naming->name);
    remove_addresses(parameters);
    if (naming->name.length == strlen(reader->subject))
        return true;
    pdist_append_bytes(&naming->key, naming->name.text, naming->name.length + 1);
    if (parameters->length > 0)
        pdist_append_bytes(&naming->key, parameters->text, parameters->length);
    size_t number;
    if (naming->key.failed ||
        !pdist_dictionary_add(&naming->keys, (struct span){naming->key.text, naming->key.length},
                              &number))
        return false;
    if (++naming->counts[number] > 1)
        pdist_add_parameter(&reader->parameters, span_of("instance"),
                            span_of(pdist_say_exactly((double)naming->counts[number]).text));
    return true;
}

static void read_benchmarks(struct json_reader *reader, json_object *document)
{
    json_object *benchmarks = pdist_json_array(reader, document, "benchmarks");
    struct naming naming = {.counts = calloc(length_of(benchmarks) + 1, sizeof *naming.counts)};
    bool named = naming.counts != NULL;
    for (size_t i = 0; named && i < length_of(benchmarks); i++) {
        json_object *benchmark = item(benchmarks, i);
        json_object *rounds = member(member(benchmark, "stats"), "data");
        const char *name = pdist_json_text(reader, benchmark, "name", NULL);
        pdist_json_begin(reader, name, member(benchmark, "params"));
        add_module(reader, benchmark);
        named = name_benchmark(reader, &naming);
        struct series_facts facts = {.name = naming.name.text, .metric = "time", .unit = "s"};
        if (named && rounds)
            pdist_json_add_run(reader, pdist_json_series(reader, facts), rounds, "stats.data");
        else
            pdist_json_summary(reader);
    }
    if (!named)
        pdist_json_check(reader, pdist_fail_memory(reader->builder->failure));
    free(naming.name.text);
    free(naming.key.text);
    free(naming.counts);
    pdist_dictionary_free(&naming.keys);
}

static const struct harness pytest = {
    "pytest-benchmark", wrote, read_benchmarks,
    "run pytest with --benchmark-json FILE, or add --benchmark-save-data"};
const struct format pdist_pytest_format = DOCUMENT_FORMAT("pytest-benchmark", &pytest);
