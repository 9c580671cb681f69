/* The command line, parsed by the table of options. */
#include "options.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "suggest.h"

enum { OPERAND_CODE = 1, FIRST_LONG_CODE = 256 };

/* What getopt_long returns for a row. */
static int code_of(const struct option_row *row)
{
    return row->letter ? row->letter : FIRST_LONG_CODE + (int)(row - option_table);
}

/* Of the rows of one name, getopt_long gets the command's own, or else the first. */
static bool is_overridden(const struct option_row *row, const struct command *command)
{
    for (const struct option_row *other = option_table; other->name; other++)
        if (other != row && strcmp(other->name, row->name) == 0 &&
            !(row->commands & command->bit) && (other < row || (other->commands & command->bit)))
            return true;
    return false;
}

static const struct option_row *row_of(int code, const struct command *command)
{
    for (const struct option_row *row = option_table; row->name; row++)
        if (code_of(row) == code && !is_overridden(row, command))
            return row;
    return NULL;
}

/* The table in the form that getopt_long takes. */
struct getopt_tables {
    struct option names[MOST_OPTION_ROWS];
    char letters[2 * MOST_OPTION_ROWS];
};

static struct getopt_tables getopt_tables(const struct command *command)
{
    /* The dash has files returned in their places, which --vs needs. */
    struct getopt_tables tables = {.letters = "-:"};
    char *letter = tables.letters + 2;
    struct option *name = tables.names;
    for (const struct option_row *row = option_table; row->name; row++) {
        if (is_overridden(row, command))
            continue;
        *name++ = (struct option){row->name, row->argument ? required_argument : no_argument, NULL,
                                  code_of(row)};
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
    const struct option_row *known = row_of(optopt, command);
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
        if (is_listed(row, command))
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
    if (strcmp(row->name, "stat") == 0 && strcmp(optarg, "all") == 0 &&
        request->command->bit != SCALE)
        return complain("only scale takes --stat all; give min, mean or a percentile");
    request->names_time |= strcmp(row->name, "time") == 0;
    if (row->take)
        return row->take(request, optarg);
    if (row->path_at) {
        *(const char **)((char *)request + row->path_at) = optarg;
        return *optarg ? EXIT_REPORTED : complain("--%s takes the name of a file", row->name);
    }
    if (pdist_set_option(context, row->name, row->argument ? optarg : NULL) != PDIST_OK)
        return complain("%s", pdist_error_message(context));
    return EXIT_REPORTED;
}

/* Options that take one value, though two of them look as if they would add up. */
static const struct {
    const char *name, *remedy;
} single_options[] = {
    {"column", "run pdist once for each column"},  {"match", "join the patterns with |"},
    {"extract", "join the patterns with |"},       {"sanity", "give one pattern"},
    {"quantiles", "give one list, with commas"},   {"models", "give one list, with commas"},
    {"stat", "run pdist once for each statistic"}, {"run", "give one column"},
    {"refs", "put the references in one file"},    {"control", "give one file"},
    {"setup", "join the commands with &&"},        {"prepare", "join the commands with &&"},
    {"cleanup", "join the commands with &&"},      {"teardown", "join the commands with &&"},
};

enum { SINGLE_OPTIONS = sizeof single_options / sizeof *single_options };

/* A script may override its own default with a later option, so this is no error. `earlier` has a
 * value for each of single_options. */
static void warn_if_replaced(const struct option_row *row, const char **earlier)
{
    for (size_t i = 0; i < SINGLE_OPTIONS; i++) {
        if (strcmp(single_options[i].name, row->name) != 0)
            continue;
        if (earlier[i] && strcmp(earlier[i], optarg) != 0)
            complain("warning: --%s '%s' replaces '%s'; if you meant both, %s", row->name, optarg,
                     earlier[i], single_options[i].remedy);
        earlier[i] = optarg;
    }
}

/* Decides which of compare's files are old. Two files are old and new even under --pool, as a gate
 * must not turn to another question because of it. */
static enum exit_code part_sides(struct request *request)
{
    bool has_sides = request->old_count > 0 || request->file_count == 2;
    if (request->old_count == request->file_count && request->old_count > 0)
        return complain("--vs needs the new files after it");
    if (request->pool && has_sides && !request->quiet)
        complain("warning: --pool changes nothing here: the files are old and new, and each is a "
                 "run of its "
                 "side; join files that are parts of one run, such as one for each worker");
    if (has_sides || request->file_count < 2)
        return EXIT_REPORTED;
    if (!request->pool)
        return complain("of %d files, any could be old; put --vs between the old and the new, or "
                        "add --pool to compare the series in them",
                        request->file_count);
    request->old_count = request->file_count;
    return EXIT_REPORTED;
}

enum exit_code parse_options(int argc, char **argv, struct request *request, pdist_context *context)
{
    const char *const *preset = request->command->preset;
    if (preset[0] && pdist_set_option(context, preset[0], preset[1]) != PDIST_OK)
        return complain("%s", pdist_error_message(context));
    struct getopt_tables tables = getopt_tables(request->command);
    const char *earlier[SINGLE_OPTIONS] = {0};
    for (int code; (code = getopt_long(argc, argv, tables.letters, tables.names, NULL)) != -1;) {
        if (code == OPERAND_CODE) {
            request->files[request->file_count++] = optarg;
            continue;
        }
        const struct option_row *row = row_of(code, request->command);
        enum exit_code outcome =
            row ? take_option(row, request, context) : refuse(request->command, argv[optind - 1]);
        if (outcome != EXIT_REPORTED || request->help)
            return outcome;
        warn_if_replaced(row, earlier);
    }
    while (optind < argc)
        request->files[request->file_count++] = argv[optind++];
    if (request->command->bit == COMPARE && part_sides(request) != EXIT_REPORTED)
        return EXIT_TROUBLE;
    if (!request->format && request->command->bit != SKETCH &&
        infer_format(request) != EXIT_REPORTED)
        return EXIT_TROUBLE;
    if (request->format && strcmp(request->format, "junit") == 0 &&
        !(request->command->bit & GATES))
        return complain(
            "only compare, check, run and trend have verdicts for JUnit; choose another --format");
    return EXIT_REPORTED;
}
