/* The other columns and tags of each sample, from each reader to the evidence. */
#include "input/read.h"
#include "input/reading.h"
#include "sample/evidence.h"

static const struct reading_options with_fields = {
    .fields = true, .pool = true, .memory_limit = 1 << 30, .workers.threads = 2};

static pdist_status try_to_read(pdist_data *data, const struct reading_options *options,
                                const char *text)
{
    ck_assert_ptr_nonnull(text);
    struct failure failure;
    struct origin origin = {.label = "in", .bytes = text, .size = strlen(text)};
    return pdist_read(origin, options, data, &failure);
}

/* A field is written "name: text text; ", with "-" for no text, or as "name: dropped; ". */
static void say_field(struct buffer *text, const struct evidence *evidence,
                      const struct fields *fields, size_t field)
{
    field_code *codes;
    pdist_append(text, "%s:", pdist_dictionary_key(&fields->names, field).text);
    if (pdist_ask_field(evidence, field, &codes) == LACK_FIELD_DROPPED)
        pdist_append(text, " dropped");
    for (size_t i = 0; codes && i < evidence->length; i++)
        pdist_append(text, " %s",
                     codes[i] == NO_TEXT
                         ? "-"
                         : pdist_dictionary_key(&fields->at[field].texts, codes[i] - 1U).text);
    pdist_append(text, "; ");
    free(codes);
}

#define K6(value, tags)                                                                            \
    "{\"metric\":\"http_req_duration\",\"type\":\"Point\",\"data\":{\"value\":" #value             \
    ",\"tags\":{" tags "}}}\n"

static const struct {
    char *column, *run;
    const char *inputs[2], *expected;
} cases[] = {
    {"ms",
     NULL,
     {"ms,size,size,,kind\n1,1,2,3,7\nNA,0,0,0,0\n2,4,5,,7\n"},
     "2: 1 4; 3: 2 5; 4: 3 -; kind: 7 7; "},
    {"ms", "r", {"ms,r,size\n1,a,10\n2,b,20\n3,a,30\n"}, "size: 10 30 20; "},
    {"ms",
     NULL,
     {"ms,size,cpu\n1,10,0\n2,20,1\n", "ms,pid,size\n3,7,20\n4,7,30\n"},
     "size: 10 20 20 30; cpu: 0 1 - -; pid: - - 7 7; "},
    {NULL,
     NULL,
     {"timeStamp,elapsed,label,success,URL\n1,1,a,true,\"/\"\"x\"\"\"\n2,9,a,false,/y\n"
      "3,2,a,true,/\xff\n"},
     "success: true true; URL: /\"x\" /?; "},
    {NULL,
     NULL,
     {"<testResults><httpSample t='1' ts='1' lb='a' tn='x'/>"
      "<httpSample t='2' lb='a' tenant='b' tn='y'/></testResults>"},
     "threadName: x y; tenant: - b; "},
    {NULL,
     NULL,
     {K6(1, "\"url\":\"/a\"") K6(2, "\"vu\":3,\"url\":\"/b\"") K6(3, "")},
     "url: /a /b -; vu: - 3 -; "},
    {NULL,
     NULL,
     {"metric_name,timestamp,metric_value,url\nhttp_req_duration,1,1,/a\nvus,1,5,\n"},
     "url: /a; "},
    {NULL,
     NULL,
     {"{\"code\":200,\"timestamp\":\"\",\"latency\":1,\"url\":\"/a\",\"headers\":{}}\n"},
     "code: 200; url: /a; "},
    {NULL,
     NULL,
     {"timestamp,code,latency,bytes_out,bytes_in\n1,200,5,0,12\n"},
     "code: 200; bytes_out: 0; bytes_in: 12; "},
    {NULL,
     NULL,
     {"response-time,DNS+dialup,status-code,offset\n0.1,0,200,0.5\n"},
     "DNS+dialup: 0; status-code: 200; "},
};

START_TEST(fields_stay_with_their_values_and_are_read_only_if_asked_for)
{
    struct reading_options options = with_fields;
    options.column = cases[_i].column;
    options.run = cases[_i].run;
    for (int asked = 0; asked < 2; asked++) {
        options.fields = asked;
        pdist_data *data = pdist_data_new();
        for (size_t i = 0; i < COUNT_OF(cases[_i].inputs) && cases[_i].inputs[i]; i++)
            ck_assert_int_eq(try_to_read(data, &options, cases[_i].inputs[i]), PDIST_OK);
        struct evidence evidence;
        const struct fields *fields;
        double *times;
        ck_assert(pdist_evidence_open(&evidence, data->series[0], NULL, NULL, 1));
        ck_assert_int_eq(pdist_ask_times(&evidence, &times), LACK_NO_TIMES);
        ck_assert_int_eq(pdist_ask_fields(&evidence, &fields),
                         asked ? LACKS_NOTHING : LACK_NO_FIELDS);
        struct buffer text = {0};
        for (size_t field = 0; asked && field < fields->names.count; field++)
            say_field(&text, &evidence, fields, field);
        if (asked)
            ck_assert_str_eq(text.text, cases[_i].expected);
        free(text.text);
        pdist_evidence_free(&evidence);
        pdist_data_free(data);
    }
}

/* Each row has an identifier of its own, of so many digits, and a size that is its value. */
static pdist_status read_identifiers(pdist_data *data, int first, int rows, int digits,
                                     uint64_t memory_limit)
{
    struct buffer text = {0};
    pdist_append(&text, "ms,id,size\n");
    for (int i = first; i < first + rows; i++)
        pdist_append(&text, "%d,x%0*d,%d\n", i % 7, digits, i, i % 7);
    struct reading_options options = with_fields;
    options.column = "ms";
    options.memory_limit = memory_limit;
    pdist_status status = try_to_read(data, &options, text.text);
    free(text.text);
    return status;
}

static const struct {
    int inputs, rows, digits;
    bool is_dropped;
} identifiers[] = {
    {1, MAX_FIELD_TEXTS, 1, false},
    {1, MAX_FIELD_TEXTS + 1, 1, true},
    {1, 300000, 1, true},
    {2, MAX_FIELD_TEXTS / 2 + 1, 1, true},
    {1, MAX_FIELD_BYTES / 1000, 1000, true},
};

START_TEST(a_field_past_its_limits_is_dropped_alone)
{
    pdist_data *data = pdist_data_new();
    int rows = identifiers[_i].rows;
    for (int i = 0; i < identifiers[_i].inputs; i++)
        ck_assert_int_eq(read_identifiers(data, i * rows, rows, identifiers[_i].digits, 20 << 20),
                         PDIST_OK);
    struct evidence evidence;
    field_code *codes;
    ck_assert(pdist_evidence_open(&evidence, data->series[0], NULL, NULL, 1));
    ck_assert_int_eq(pdist_ask_field(&evidence, 0, &codes),
                     identifiers[_i].is_dropped ? LACK_FIELD_DROPPED : LACKS_NOTHING);
    ck_assert(!codes || codes[rows - 1] == rows);
    free(codes);
    ck_assert_int_eq(pdist_ask_field(&evidence, 1, &codes), LACKS_NOTHING);
    size_t matching = 0;
    while (matching < evidence.length && codes[matching] - 1 == evidence.values[matching])
        matching++;
    ck_assert_uint_eq(matching, (size_t)identifiers[_i].inputs * (size_t)rows);
    free(codes);
    pdist_evidence_free(&evidence);
    pdist_data_free(data);
}

START_TEST(fields_count_against_the_memory_limit)
{
    pdist_data data = {0};
    ck_assert_int_eq(read_identifiers(&data, 0, 2000, 1000, 1 << 20), PDIST_OVER_LIMIT);
}

START_TEST(fields_past_the_last_are_marked)
{
    struct buffer text = {0};
    for (int row = 0; row < 2; row++)
        for (int column = 0; column <= MAX_SERIES_FIELDS + _i; column++)
            pdist_append(&text, "%s%d%c", row ? "" : "c", column,
                         column < MAX_SERIES_FIELDS + _i ? ',' : '\n');
    struct reading_options options = with_fields;
    options.column = "c0";
    pdist_data *data = pdist_data_new();
    ck_assert_int_eq(try_to_read(data, &options, text.text), PDIST_OK);
    ck_assert_uint_eq(data->series[0]->fields.names.count, MAX_SERIES_FIELDS);
    ck_assert(data->series[0]->fields.has_more == (_i > 0));
    free(text.text);
    pdist_data_free(data);
}

void add_tests(TCase *tests)
{
    add_table_test(tests, fields_stay_with_their_values_and_are_read_only_if_asked_for, cases);
    add_table_test(tests, a_field_past_its_limits_is_dropped_alone, identifiers);
    tcase_add_test(tests, fields_count_against_the_memory_limit);
    tcase_add_loop_test(tests, fields_past_the_last_are_marked, 0, 3);
}
