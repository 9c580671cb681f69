#include "options.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "suggest.h"

static const struct format {
    const char *name, *extension;
} format_table[] = {{"text", ".txt"}, {"json", ".json"}, {0}};

static enum exit_code take_format(struct request *request, const char *value)
{
    for (const struct format *format = format_table; format->name; format++)
        if (strcasecmp(format->name, value) == 0) {
            request->format = format->name;
            return EXIT_REPORTED;
        }
    return complain("--format takes text or json, not '%s'", value);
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

#define EVERY (~0U)
#define INPUT(bits) .group = GROUP_INPUT, .commands = (bits)
#define ANALYSIS(bits) .group = GROUP_ANALYSIS, .commands = (bits)
#define OUTPUT(bits) .group = GROUP_OUTPUT, .commands = (bits)

const struct option_row option_table[] = {
    {"from", "FORMAT", "the input's format (default: recognised by content)", INPUT(EVERY)},
    {"column", "NAME|N", "the column or metric to read; N counts from 1", INPUT(EVERY)},
    {"by", "COLUMN", "make a series for each value of this column", INPUT(EVERY)},
    {"run", "COLUMN", "the column that says which run a row belongs to", INPUT(EVERY)},
    {"param", "NAME", "a column to take as a parameter, such as a size", INPUT(EVERY)},
    {"count", "COLUMN", "the column that says how often each value occurred", INPUT(EVERY)},
    {"time", "COLUMN", "the column that says when each sample was taken", INPUT(EVERY)},
    {"where", "COLUMN=VALUE", "read only such rows or series; may be repeated", INPUT(EVERY)},
    {"match", "REGEX", "read only the series whose names match", INPUT(EVERY)},
    {"extract", "REGEX", "read group 1 of each matching line of a log", INPUT(EVERY)},
    {"keep-failed", NULL, "count failed samples like any other", INPUT(EVERY)},
    {"skip-bad", NULL, "leave out rows that cannot be read, and say so", INPUT(EVERY)},
    {"pool", NULL, "take the same series in several files as its runs", INPUT(EVERY)},
    {"unit", "UNIT", "the unit of input that names none, such as ms", INPUT(EVERY)},
    {"higher-is-better", NULL, "the samples are scores or rates, not costs", INPUT(EVERY)},
    {"skip", "N|auto", "leave out the first samples, as warm-up", INPUT(EVERY)},
    {"resolution", "TICK", "the timer's tick, or 0 for none (default: detected)", INPUT(FIT)},
    {"memory-limit", "SIZE", "refuse input that needs more, such as 16G", INPUT(EVERY)},

    {"quantiles", "LIST", "percentiles besides 10,50,90,95, such as 99,99.9", ANALYSIS(EVERY)},
    {"quantile-type", "7|6|1", "Hyndman and Fan's definition (default 7)", ANALYSIS(EVERY)},
    {"models", "LIST", "fit only these, such as exponential,exgauss", ANALYSIS(FIT)},
    {"alpha", "P", "the level of tests and intervals (default 0.05)", ANALYSIS(EVERY)},
    {"tolerance", "D", "the distance that still counts as close (default 0.03)", ANALYSIS(FIT)},
    {"precision", "FRACTION", "how well the median should be known (default 0.01)", ANALYSIS(FIT)},
    {"replicates", "N", "bootstrap exactly N times (default: as needed)", ANALYSIS(FIT)},
    {"seed", "N", "the seed of random draws (default 1)", ANALYSIS(EVERY)},
    {"threads", "N", "use at most N threads (default: one a processor)", ANALYSIS(EVERY)},

    {"format", "FORMAT", "text (default) or json", OUTPUT(EVERY), .take = take_format},
    {"output", "FILE", "write to FILE, in the format of its extension", OUTPUT(EVERY),
     .take = take_output, .letter = 'o'},
    {"details", NULL, "show every series, model and note in full", OUTPUT(EVERY)},
    {"color", "WHEN", "auto (default), always or never", OUTPUT(EVERY), .take = take_color},
    {"quiet", NULL, "show no progress line", OUTPUT(EVERY), .take = take_quiet, .letter = 'q'},
    {"help", NULL, "show this help", OUTPUT(EVERY), .take = take_help, .letter = 'h'},
    {0},
};

enum { ROWS = sizeof option_table / sizeof *option_table, FIRST_LONG_CODE = 256 };

/* What getopt_long returns for a row. */
static int code_of(const struct option_row *row)
{
    return row->letter ? row->letter : FIRST_LONG_CODE + (int)(row - option_table);
}

static const struct option_row *row_of(int code)
{
    for (const struct option_row *row = option_table; row->name; row++)
        if (code_of(row) == code)
            return row;
    return NULL;
}

/* The table in the form that getopt_long takes. */
struct getopt_tables {
    struct option names[ROWS];
    char letters[2 * ROWS];
};

static struct getopt_tables getopt_tables(void)
{
    struct getopt_tables tables = {.letters = ":"};
    char *letter = tables.letters + 1;
    for (const struct option_row *row = option_table; row->name; row++) {
        tables.names[row - option_table] = (struct option){
            row->name, row->argument ? required_argument : no_argument, NULL, code_of(row)};
        if (row->letter)
            *letter++ = row->letter;
        if (row->letter && row->argument)
            *letter++ = ':';
    }
    return tables;
}

/* Explains why getopt_long refused `word`. */
static enum exit_code refuse(const struct command *command, const char *word)
{
    const struct option_row *known = row_of(optopt);
    if (known && known->argument)
        return complain("--%s needs a value: --%s %s", known->name, known->name, known->argument);
    if (known)
        return complain("--%s takes no value", known->name);
    if (optopt)
        return complain("there is no option '-%c'; see 'pdist %s --help'",
                        optopt > 0 && optopt < 0x80 ? optopt : '?', command->name);

    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    struct suggestion meant = {.typed = name};
    for (const struct option_row *row = option_table; row->name; row++)
        if (row->commands & command->bit)
            consider_word(&meant, row->name);
    if (meant.word)
        return complain("there is no option '--%s'; did you mean '--%s'?", name, meant.word);
    return complain("there is no option '--%s'; see 'pdist %s --help'", name, command->name);
}

static enum exit_code take_option(const struct option_row *row, struct request *request,
                                  pdist_context *context)
{
    const char *command = request->command->name;
    if (!(row->commands & request->command->bit))
        return complain("%s does not take --%s; see 'pdist %s --help'", command, row->name,
                        command);
    if (row->take)
        return row->take(request, optarg);
    if (pdist_set_option(context, row->name, row->argument ? optarg : NULL) != PDIST_OK)
        return complain("%s", pdist_error_message(context));
    return EXIT_REPORTED;
}

/* Text, unless the output has an extension. One that is unknown may promise another format. */
static enum exit_code infer_format(struct request *request)
{
    const char *extension = request->output ? strrchr(basename(request->output), '.') : NULL;
    for (const struct format *format = format_table; format->name; format++)
        if (!extension || strcasecmp(format->extension, extension) == 0)
            return take_format(request, format->name);
    return complain("%s: no format has the extension '%s'; choose one with --format",
                    request->output, extension);
}

enum exit_code parse_options(int argc, char **argv, struct request *request, pdist_context *context)
{
    struct getopt_tables tables = getopt_tables();
    for (int code; (code = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1;) {
        const struct option_row *row = row_of(code);
        enum exit_code outcome =
            row ? take_option(row, request, context) : refuse(request->command, argv[optind - 1]);
        if (outcome != EXIT_REPORTED || request->help)
            return outcome;
    }
    request->files = argv + optind;
    request->file_count = argc - optind;
    return request->format ? EXIT_REPORTED : infer_format(request);
}
