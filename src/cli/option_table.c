/* Every option, and what becomes of those that the library does not take. */
#include <stddef.h>
#include <string.h>
#include <strings.h>

#include "options.h"

/* Each format: what comes before it in a sentence, its name and its extension. */
#define FORMATS(AS)                                                                                \
    AS("", "text", ".txt")                                                                         \
    AS(", ", "json", ".json")                                                                      \
    AS(", ", "csv", ".csv")                                                                        \
    AS(", ", "markdown", ".md")                                                                    \
    AS(" or ", "html", ".html")
#define AS_ROW(before, name, extension) {name, extension},
#define AS_PROSE(before, name, extension) before name
#define AS_WORD(before, name, extension) " " name

static const struct format {
    const char *name, *extension;
} format_table[] = {FORMATS(AS_ROW){"junit", ".xml"}, {0}};

static enum exit_code take_format(struct request *request, const char *value)
{
    for (const struct format *format = format_table; format->name; format++)
        if (strcasecmp(format->name, value) == 0) {
            request->format = format->name;
            return EXIT_REPORTED;
        }
    return complain("--format takes " FORMATS(AS_PROSE) "%s, not '%s'",
                    request->command->bit & GATES ? "; or junit" : "", value);
}

/* An extension that is unknown may promise another format. */
enum exit_code infer_format(struct request *request)
{
    const char *extension = request->output ? strrchr(basename(request->output), '.') : NULL;
    for (const struct format *format = format_table; format->name; format++)
        if (!extension || strcasecmp(format->extension, extension) == 0)
            return take_format(request, format->name);
    return complain("%s: no format has the extension '%s'; choose one with --format",
                    request->output, extension);
}

static enum exit_code take_output(struct request *request, const char *value)
{
    if (!*value)
        return complain("--output takes the name of a file");
    request->output = strcmp(value, "-") == 0 ? NULL : value;
    return EXIT_REPORTED;
}

static enum exit_code take_color(struct request *request, const char *value)
{
    static const char *const names[] = {"auto", "always", "never"};
    for (enum color_choice choice = COLOR_AUTO; choice <= COLOR_NEVER; choice++)
        if (strcmp(names[choice], value) == 0) {
            request->color = choice;
            return EXIT_REPORTED;
        }
    return complain("--color takes auto, always or never, not '%s'", value);
}

static enum exit_code take_quiet(struct request *request, const char *value)
{
    (void)value;
    request->quiet = true;
    return EXIT_REPORTED;
}

static enum exit_code take_help(struct request *request, const char *value)
{
    (void)value;
    request->help = true;
    return EXIT_REPORTED;
}

static enum exit_code take_versus(struct request *request, const char *value)
{
    (void)value;
    if (request->file_count == 0 || request->old_count > 0)
        return complain("--vs stands once, between the old files and the new ones");
    request->old_count = request->file_count;
    return EXIT_REPORTED;
}

static enum exit_code take_pool(struct request *request, const char *value)
{
    (void)value;
    request->pool = true;
    return EXIT_REPORTED;
}

static enum exit_code take_history(struct request *request, const char *value)
{
    request->history[request->history_count++] = value;
    return *value ? EXIT_REPORTED : complain("--history takes the name of a file or a folder");
}

#define EVERY (~0U)
#define READERS (EVERY & ~(unsigned)RUN)
#define REPORTERS (EVERY & ~(unsigned)SKETCH)
#define STATISTICS "min mean p50 p90 p95 p99"
#define MEASURING .group = GROUP_MEASURING, .commands = RUN
#define STORES_PATH(field) .path_at = offsetof(struct request, field)
#define GATE(bits) .group = GROUP_GATE, .commands = (bits)
#define INPUT(bits) .group = GROUP_INPUT, .commands = (bits)
#define ANALYSIS(bits) .group = GROUP_ANALYSIS, .commands = (bits)
#define OUTPUT(bits) .group = GROUP_OUTPUT, .commands = (bits)

const struct option_row option_table[] = {
    {"from", "FORMAT", "the input's format (default: recognised by content)", INPUT(READERS)},
    {"column", "NAME|N", "the column or metric to read; N counts from 1", INPUT(READERS)},
    {"by", "COLUMN", "a series for each value; may be repeated", INPUT(READERS)},
    {"run", "COLUMN", "the column that says which run a row belongs to", INPUT(READERS &REPORTERS)},
    {"param", "NAME", "a column to take as a parameter, such as a size", INPUT(READERS)},
    {"count", "COLUMN", "the column that says how often each value occurred", INPUT(READERS)},
    {"buckets", "KIND", "values are bucket edges: upper, or cumulative",
     .choices = "upper cumulative", INPUT(READERS)},
    {"time", "COLUMN", "the column that says when each sample was taken",
     INPUT(READERS &REPORTERS)},
    {"where", "COLUMN=VALUE", "only such rows or series; also COLUMN>N and COLUMN<N",
     INPUT(READERS)},
    {"match", "REGEX", "read only the series whose names match", INPUT(READERS)},
    {"extract", "REGEX", "read group 1 of each matching line of a log", INPUT(READERS)},
    {"keep-failed", NULL, "count failed samples like any other", INPUT(READERS)},
    {"skip-bad", NULL, "leave out rows that cannot be read, and say so", INPUT(READERS)},
    {"pool", NULL, "take the same series in several files as its runs",
     INPUT(READERS &REPORTERS & ~(unsigned)(TREND | COMPARE)), .ignored_by = SCALE | CAPACITY},
    {"pool", NULL, "join three or more files, and compare their series", INPUT(COMPARE),
     .take = take_pool},
    {"unit", "UNIT", "the unit of input that names none, such as ms", INPUT(READERS)},
    {"higher-is-better", NULL, "the samples are scores or rates, not costs", INPUT(READERS)},
    {"lower-is-better", NULL, "the samples are costs, whatever their unit", INPUT(READERS)},
    {"skip", "N|auto", "leave out the first samples, as warm-up", INPUT(READERS &REPORTERS)},
    {"resolution", "TICK", "the timer's tick, or 0 for none (default: detected)",
     INPUT(FIT | CHECK)},
    {"vs", NULL, "the files after this are the new side", INPUT(COMPARE), .take = take_versus},
    {"control", "FILE", "an empty benchmark, whose cost is subtracted", INPUT(COMPARE),
     STORES_PATH(control)},
    {"history", "PATH", "earlier builds: a file or a folder; may be repeated", INPUT(COMPARE),
     .take = take_history},
    {"stream", NULL, "keep only a sketch of each series, in bounded memory",
     INPUT(SUMMARY | FIT | TAIL | COMPARE | CHECK | SCALE | CAPACITY)},
    {"memory-limit", "SIZE", "refuse input that needs more, such as 16G", INPUT(READERS)},

    {"warmup", "N", "rounds before the measured ones (default: a few)", MEASURING},
    {"precision", "FRACTION", "stop when intervals are within this (default 0.01)", MEASURING},
    {"min-samples", "N", "take at least N of each, time allowing (default 30)", MEASURING},
    {"max-samples", "N", "take at most N of each (default 100000)", MEASURING},
    {"max-time", "SECONDS", "stop measuring after this long (default 10)", MEASURING},
    {"timeout", "SECONDS", "kill a sample that takes longer; it is invalid", MEASURING},
    {"metric", "NAME=REGEX", "also record group 1 from each run's output", MEASURING},
    {"higher-is-better", NULL, "each --metric is a score or a rate", MEASURING},
    {"lower-is-better", NULL, "each --metric is a cost, whatever its name", MEASURING},
    {"setup", "COMMAND", "run this once, first", MEASURING},
    {"prepare", "COMMAND", "run this before each sample", MEASURING},
    {"cleanup", "COMMAND", "run this after each sample", MEASURING},
    {"teardown", "COMMAND", "run this once, last", MEASURING},
    {"scan", "NAME=A,B,C", "measure with {NAME} replaced by each value", MEASURING},
    {"shell", NULL, "run commands in sh, and subtract its own cost", MEASURING},
    {"save", "FILE", "write every sample as CSV; gzipped if named .gz", MEASURING,
     STORES_PATH(save)},

    {"quantiles", "LIST", "percentiles besides 10,50,90,95, such as 99,99.9",
     ANALYSIS(SUMMARY | FIT | CHECK | RUN)},
    {"quantiles", "LIST", "percentiles besides the usual ladder, such as 99.5", ANALYSIS(TAIL)},
    {"horizon", "N|DURATION", "the worst to expect in 1e6 samples, or in 1d", ANALYSIS(TAIL)},
    {"interval", "DURATION", "correct for a sender that waited, such as 10ms", ANALYSIS(TAIL)},
    {"quantile-type", "7|6|1", "Hyndman and Fan's definition (default 7)", ANALYSIS(REPORTERS),
     .choices = "7 6 1"},
    {"models", "LIST", "fit only these, such as exponential,exgauss", ANALYSIS(FIT | RUN)},
    {"alpha", "P", "the level of tests and intervals (default 0.05)", ANALYSIS(REPORTERS),
     .ignored_by = SUMMARY | EXPLAIN},
    {"tolerance", "D", "the distance that still counts as close (default 0.03)",
     ANALYSIS(FIT | CHECK | RUN)},
    {"precision", "FRACTION", "how well the median should be known (default 0.01)", ANALYSIS(FIT)},
    {"replicates", "N", "bootstrap exactly N times (default: as needed)",
     ANALYSIS(FIT | CHECK | RUN)},
    {"stat", "STAT", "min, mean or a percentile (default p50)",
     ANALYSIS(COMPARE | CHECK | RUN | TREND), .choices = STATISTICS},
    {"stat", "STAT", "min, mean, a percentile or all (default min)", ANALYSIS(SCALE),
     .choices = STATISTICS " all"},
    {"stat", "STAT", "min, mean or a percentile (default mean)", ANALYSIS(CAPACITY),
     .choices = STATISTICS},
    {"predict", "SIZE", "give the cost at this size; may be repeated", ANALYSIS(SCALE)},
    {"fixed-work", NULL, "times are of one job that the load shares, as cores do",
     ANALYSIS(CAPACITY)},
    {"no-pauses", NULL, "ignore time stamps: throughput is load / time", ANALYSIS(CAPACITY)},
    {"arrival", "RATE", "say whether it would keep up with this mean rate", ANALYSIS(CAPACITY)},
    {"burst", "N", "the arrivals come in groups of N", ANALYSIS(CAPACITY)},
    {"threshold", "[NAME=]PART", "the least change that matters (default 2%)",
     ANALYSIS(COMPARE | RUN)},
    {"paired", NULL, "the samples were interleaved, and pair up in order", ANALYSIS(COMPARE)},
    {"seed", "N", "the seed of random draws (default 1)", ANALYSIS(REPORTERS),
     .ignored_by = SUMMARY | TAIL | EXPLAIN | COMPARE | CAPACITY | TREND},
    {"threads", "N", "use at most N threads (default: one a processor)", ANALYSIS(EVERY)},

    {"gate", NULL, "exit with 1 if anything is worse", GATE(COMPARE | RUN)},
    {"gate", NULL, "exit with 1 on a recent step or drift for the worse", GATE(TREND)},
    {"recent", "N", "the last N builds are recent (default 20)", GATE(TREND)},
    {"threshold", "[NAME=]PART", "the least change that matters (default 2%)", GATE(TREND)},
    {"strict", NULL, "gate, and exit with 3 if any is undecided or gone",
     GATE(COMPARE | RUN | TREND)},
    {"strict", NULL, "exit with 3 unless the samples show that a bound holds", GATE(CHECK)},
    {"ignore-failures", NULL, "judge only the samples that succeeded",
     GATE(COMPARE | CHECK | TREND)},
    {"allow-negative", NULL, "times below zero are real, as clock offsets are",
     GATE(COMPARE | CHECK | TREND)},
    {"ref", "REFERENCE", "STAT=VALUE,LOWER,UPPER[,UNIT] or STAT<=BOUND[UNIT]", GATE(CHECK)},
    {"slo", "OBJECTIVE", "such as 99.9%<100ms; exit with 3 until it is shown", GATE(CHECK)},
    {"refs", "FILE", "read references from this JSON file", GATE(CHECK)},
    {"system", "NAME", "the system:partition whose references apply", GATE(CHECK)},
    {"shape", "MODEL", "the model that the noise should follow", GATE(CHECK)},
    {"sanity", "REGEX", "the input is invalid unless a line matches", GATE(CHECK)},
    {"write-refs", "FILE", "save these figures as references", GATE(CHECK),
     STORES_PATH(write_refs)},
    {"threshold", "FRACTION", "how much worse saved figures may get (default 0.1)", GATE(CHECK)},
    {"log", "FILE", "append the figures to this perflog", GATE(CHECK), STORES_PATH(log)},

    {"format", "FORMAT", FORMATS(AS_PROSE) "; or junit", OUTPUT(GATES), .take = take_format,
     .choices = FORMATS(AS_WORD) " junit"},
    {"format", "FORMAT", FORMATS(AS_PROSE) " (default text)", OUTPUT(REPORTERS & ~(unsigned)GATES),
     .take = take_format, .choices = FORMATS(AS_WORD)},
    {"output", "FILE", "write the sketch to FILE", OUTPUT(SKETCH), .take = take_output,
     .letter = 'o'},
    {"output", "FILE", "write to FILE, in the format of its extension", OUTPUT(REPORTERS),
     .take = take_output, .letter = 'o'},
    {"label", "NAME", "what to call the old side; again for the new", OUTPUT(COMPARE)},
    {"details", NULL, "show every series, model and note in full", OUTPUT(REPORTERS)},
    {"color", "WHEN", "auto, always or never (default auto)", OUTPUT(REPORTERS), .take = take_color,
     .choices = "auto always never"},
    {"quiet", NULL, "show no progress line", OUTPUT(EVERY), .take = take_quiet, .letter = 'q'},
    {"help", NULL, "show this help", OUTPUT(EVERY), .take = take_help, .letter = 'h'},
    {0},
};

_Static_assert(sizeof option_table / sizeof *option_table <= MOST_OPTION_ROWS, "raise the limit");

bool is_listed(const struct option_row *row, const struct command *command)
{
    return (row->commands & ~row->ignored_by & command->bit) != 0;
}
