/* criterion.rs's sample.json: the total time of each batch, and its number of iterations. */
#include <stdlib.h>

#include "input/formats/documents.h"

static bool is_estimates(json_object *document)
{
    return member(member(document, "mean"), "point_estimate") ||
           member(member(document, "Mean"), "point_estimate");
}

static bool wrote(json_object *document)
{
    return (member(document, "iters") && member(document, "times")) || is_estimates(document);
}

static struct span last_part(struct span path)
{
    const char *slash = memrchr(path.text, '/', path.length);
    return span_between(slash ? slash + 1 : path.text, span_end(path));
}

static struct span parent(struct span path)
{
    size_t cut = last_part(path).length + 1;
    return (struct span){path.text, path.length - min_size(cut, path.length)};
}

/* Only the path has the name: criterion/GROUP/FUNCTION/SIZE/BASELINE/sample.json. */
static struct span name_in(const char *label)
{
    struct span path = span_of(label), folder = parent(parent(path)), own = last_part(folder);
    if (!starts_with(last_part(path), "sample.json") || is_one_of(own, "|.|..|"))
        return span_of("value");
    for (struct span above = parent(folder); above.length > 0; above = parent(above))
        if (is_one_of(last_part(above), "criterion|"))
            return span_between(span_end(above) + 1, span_end(folder));
    return own;
}

static void read_batches(struct json_reader *reader, json_object *document, size_t series)
{
    json_object *iterations = pdist_json_array(reader, document, "iters");
    json_object *times = pdist_json_array(reader, document, "times");
    if (length_of(iterations) != length_of(times))
        pdist_json_fault(reader, "iters", "as long as times");
    for (size_t i = 0; i < length_of(times); i++) {
        double count = pdist_json_number(reader, item(iterations, i), "iters");
        double time = pdist_json_number(reader, item(times, i), "times");
        if (isfinite(count) && count >= 1)
            pdist_json_add(reader, series, (struct record){.value = time / count});
        else
            pdist_json_fault(reader, "iters", "at least 1");
    }
}

static void read_sample(struct json_reader *reader, json_object *document)
{
    if (is_estimates(document)) {
        pdist_json_summary(reader);
        return;
    }
    struct span path = name_in(reader->builder->label);
    char *name = strndup(path.text, path.length);
    if (!name) {
        pdist_json_check(reader, pdist_fail_memory(reader->builder->failure));
        return;
    }
    pdist_add_name_parameters(&reader->parameters, path);
    struct series_facts facts = {.name = name, .metric = "time", .unit = "ns"};
    read_batches(reader, document, pdist_json_series(reader, facts));
    free(name);
}

static const struct harness criterion = {"criterion", wrote, read_sample,
                                         "give target/criterion/NAME/new/sample.json"};
const struct format pdist_criterion_json_format = DOCUMENT_FORMAT("criterion", &criterion);
