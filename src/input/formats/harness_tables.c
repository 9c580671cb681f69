/* The tables of benchmark harnesses. */
#include <ctype.h>
#include <stdlib.h>

#include "input/formats/tables.h"
#include "input/table/table.h"

/* ---- MATLAB ---- */

static enum row_kind judge_objective(struct span objective)
{
    return is_one_of(objective, "sample|") ? ROW_SAMPLE : ROW_NO_SAMPLE;
}

static enum row_kind judge_fault(struct span fault)
{
    return is_one_of(fault, "0|false|")  ? ROW_SAMPLE
           : is_one_of(fault, "1|true|") ? ROW_FAILED
                                         : ROW_GARBLED;
}

/* A test is named Class[a=1]/method(b=2,c=3). */
static bool describe_matlab(struct draft *draft)
{
    for (const char *at = draft->facts.name; (at = strpbrk(at, "[("));) {
        struct span pairs = {at + 1, strcspn(at + 1, *at == '[' ? "]" : ")")};
        if (pdist_starts_pair(pairs))
            pdist_add_pairs(draft->parameters, pairs, ',');
        at = span_end(pairs);
    }
    return true;
}

static const struct preset matlab = {
    .signatures = {"Name|MeasuredTime|"},
    .refusal = "this has no MeasuredTime of samples; save writetable(vertcat(results.Samples), "
               "'samples.csv')",
    .value = "MeasuredTime|",
    .unit = "s",
    .name = "Name|",
    .run = "RunIdentifier|",
    .time = "Timestamp|",
    .marks = {{"Objective|", judge_objective},
              {"Failed|", judge_fault},
              {"Incomplete|", judge_fault}},
    .describe = describe_matlab};

const struct format pdist_matlab_format = PRESET_FORMAT("matlab", matlab);

/* ---- Google Benchmark ---- */

/* A benchmark that was skipped with no error says "false". It has no value either. */
static enum row_kind judge_error(struct span occurred)
{
    return occurred.length == 0 ? ROW_SAMPLE : ROW_FAILED;
}

static enum row_kind judge_name(struct span name)
{
    return ends_with(name, "_BigO") || ends_with(name, "_RMS") ? ROW_NO_SAMPLE : ROW_SAMPLE;
}

/* An aggregate has a benchmark's name, a suffix, and the repetitions for its iterations. A
 * benchmark may itself be called BM_mean, and a user's statistic anything; so the memory holds the
 * benchmarks' names, and the name and repetitions of those that have had aggregates. */
static bool find_aggregate(struct draft *draft, const char *name, const char *iterations)
{
    enum { MOST_REPETITIONS = 1000 }; /* a choice: a larger count is one of iterations */
    const char *suffix = strrchr(name, '_');
    struct span entry = span_of(name);
    if (suffix) {
        struct span stem = span_between(name, suffix);
        pdist_append(draft->text, "%.*s\n%s", (int)stem.length, stem.text, iterations);
        if (draft->text->failed)
            return false;
        struct span repeated = {draft->text->text, draft->text->length};
        if (is_one_of(span_of(suffix), "_mean|_median|_stddev|_cv|"))
            draft->unwanted = pdist_dictionary_has(draft->memory, stem) ||
                              strtoul(iterations, NULL, 10) <= MOST_REPETITIONS;
        else
            draft->unwanted = islower((unsigned char)suffix[1]) && !strchr(suffix, '/') &&
                              pdist_dictionary_has(draft->memory, repeated);
        entry = draft->unwanted ? repeated : entry;
    }
    size_t number;
    return pdist_dictionary_add(draft->memory, entry, &number);
}

static bool describe_gbench(struct draft *draft)
{
    struct series_facts *facts = &draft->facts;
    struct span metric = span_of(facts->metric);
    if (is_one_of(metric, "real_time|cpu_time|"))
        facts->unit = *draft->traits[2] ? draft->traits[2] : *draft->traits[1] ? "ns" : NULL;
    else if (is_one_of(metric, "bytes_per_second|"))
        facts->unit = "B/s";
    else if (is_one_of(metric, "items_per_second|"))
        facts->unit = "items/s";
    pdist_add_name_parameters(draft->parameters, span_of(draft->traits[0]));
    return find_aggregate(draft, draft->traits[0], draft->traits[1]);
}

static const struct preset gbench = {
    .signatures = {"name|iterations|real_time|cpu_time|"},
    .refusal = "this has none of Google Benchmark's repetitions; run with "
               "--benchmark_report_aggregates_only=false",
    .value = "real_time|",
    .no_metrics = "|name|iterations|time_unit|label|error_occurred|error_message|",
    .name = "name|",
    .marks = {{"error_occurred|", judge_error}, {"name|", judge_name}},
    .row_is_run = true,
    .describe = describe_gbench,
    .traits = {"name|", "iterations|", "time_unit|"}};

const struct format pdist_gbench_csv_format = PRESET_FORMAT("gbench", gbench);

/* ---- criterion.rs ---- */

/* Its own name for a benchmark is group/function/value, less the parts that it lacks. */
static bool describe_criterion(struct draft *draft)
{
    pdist_append(draft->text, "%s", draft->traits[0]);
    for (size_t i = 1; i < MAX_TRAITS; i++)
        if (*draft->traits[i])
            pdist_append(draft->text, "/%s", draft->traits[i]);
    if (draft->text->failed)
        return false;
    if (!*draft->facts.name)
        draft->facts.name = draft->text->text;
    pdist_add_name_parameters(draft->parameters, span_of(draft->text->text));
    return true;
}

static const struct preset criterion = {
    .signatures = {"group|sample_measured_value|iteration_count|",
                   "group|sample_time_nanos|iteration_count|"},
    .value = "sample_measured_value|sample_time_nanos|",
    .divisor = "iteration_count|",
    .metric = "time",
    .unit = "ns",
    .row_unit = "unit|",
    .describe = describe_criterion,
    .traits = {"group|", "function|", "value|"}};

const struct format pdist_criterion_csv_format = PRESET_FORMAT("criterion", criterion);

/* ---- BenchmarkDotNet ---- */

/* Before there were stages, the mode said both. */
static enum row_kind judge_mode(struct span mode)
{
    return is_one_of(mode, "Workload|MainTarget|Target|") ? ROW_SAMPLE : ROW_NO_SAMPLE;
}

/* Result rows repeat the Actual ones, less the outliers. */
static enum row_kind judge_stage(struct span stage)
{
    return is_one_of(stage, "Actual|") ? ROW_SAMPLE : ROW_NO_SAMPLE;
}

static bool describe_benchmarkdotnet(struct draft *draft)
{
    pdist_add_pairs(draft->parameters, span_of(draft->traits[0]), '&');
    if (*draft->traits[1])
        pdist_add_parameter(draft->parameters, span_of("job"), span_of(draft->traits[1]));
    if (*draft->traits[2])
        pdist_add_parameter(draft->parameters, span_of("namespace"), span_of(draft->traits[2]));
    return true;
}

static const struct preset benchmarkdotnet = {
    .signatures = {"Measurement_IterationMode|Measurement_Value|"},
    .refusal = "this has no Workload rows of the stage Actual; let the benchmarks finish, and give "
               "the *-measurements.csv of [CsvMeasurementsExporter]",
    .value = "Measurement_Value|",
    .metric = "time",
    .unit = "ns",
    .name = "Target|",
    .run = "Measurement_LaunchIndex|",
    .marks = {{"Measurement_IterationMode|", judge_mode},
              {"Measurement_IterationStage|", judge_stage}},
    .describe = describe_benchmarkdotnet,
    .traits = {"Params|", "Job_Display|", "Target_Namespace|"}};

const struct format pdist_benchmarkdotnet_format =
    PRESET_FORMAT("benchmarkdotnet", benchmarkdotnet);
