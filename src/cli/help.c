#include "help.h"

#include <stdio.h>

const char program_purpose[] = "statistics for performance measurements";

const char program_examples[] = "  pdist fit samples.csv.gz\n"
                                "  pdist compare old.txt new.txt -o report.html\n"
                                "  ./benchmark | pdist summary --unit ns --format json\n";

const char *const exit_meanings[] = {
    [EXIT_REPORTED] = "reported, or a gate passed; a rejected model is a finding, not a failure",
    [EXIT_MISSED] = "a gate missed",
    [EXIT_TROUBLE] = "bad usage, bad input or failed output",
    [EXIT_INVALID] = "nothing valid to judge, or a measured command failed",
};

const char about_files[] =
    "A FILE holds numbers, a table or a benchmark tool's output, and may be gzipped.\n"
    "With no FILE, or with -, pdist reads standard input.\n";

void print_overview(void)
{
    printf("pdist: %s\n\nUsage: pdist COMMAND [OPTIONS] [FILE...]\n\nCommands:\n", program_purpose);
    for (const struct command *command = command_table; command->name; command++)
        printf("  %-10s%s\n", command->name, command->question);
    printf("\n%s\nExamples:\n%s\nExit status:\n", about_files, program_examples);
    for (int code = EXIT_REPORTED; code <= EXIT_INVALID; code++)
        printf("  %d  %s\n", code, exit_meanings[code]);
    puts("\n'pdist COMMAND --help' lists a command's options; 'pdist --version' the version.");
}

static void print_option(const struct option_row *row)
{
    char letter[8] = "", spelling[48];
    if (row->letter)
        snprintf(letter, sizeof letter, "-%c, ", row->letter);
    snprintf(spelling, sizeof spelling, "%s--%s %s", letter, row->name,
             row->argument ? row->argument : "");
    printf("  %-22s %s\n", spelling, row->help);
}

static void print_title(const char *title)
{
    printf("\n%s:\n", title);
}

void list_options(const struct command *command, void (*show_title)(const char *title),
                  void (*show_option)(const struct option_row *row))
{
    static const char *const titles[OPTION_GROUPS] = {"Input", "Measuring", "Analysis", "Gate",
                                                      "Output"};
    for (enum option_group group = GROUP_INPUT; group < OPTION_GROUPS; group++) {
        int shown = 0;
        for (const struct option_row *row = option_table; row->name; row++) {
            if (row->group != group || !is_listed(row, command))
                continue;
            if (shown++ == 0)
                show_title(titles[group]);
            show_option(row);
        }
    }
}

void print_command_help(const struct command *command)
{
    printf("Usage: pdist %s [OPTIONS] %s\n\n%s\n", command->name, command->operands,
           command->description);
    if (command->bit != RUN)
        puts(about_files);
    printf("Examples:\n%s", command->examples);
    list_options(command, print_title, print_option);
}
