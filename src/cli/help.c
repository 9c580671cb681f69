#include "help.h"

#include <stdio.h>

#include "options.h"

static const char about_files[] =
    "A FILE holds numbers, a table or a benchmark tool's output, and may be gzipped.\n"
    "With no FILE, or with -, pdist reads standard input.\n";

void print_overview(void)
{
    puts("pdist: statistics for performance measurements\n\n"
         "Usage: pdist COMMAND [OPTIONS] [FILE...]\n\n"
         "Commands:");
    for (const struct command *command = command_table; command->name; command++)
        printf("  %-10s%s\n", command->name, command->question);
    printf("\n%s\n", about_files);
    puts("Examples:\n"
         "  pdist fit samples.csv.gz\n"
         "  ./benchmark | pdist summary --unit ns --format json\n\n"
         "Exit status:\n"
         "  0  reported; a rejected model is a finding, not a failure\n"
         "  1  a gate missed\n"
         "  2  bad usage, bad input or failed output\n"
         "  3  a gate had nothing valid to judge\n\n"
         "'pdist COMMAND --help' lists a command's options; 'pdist --version' the version.");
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

void print_command_help(const struct command *command)
{
    static const char *const titles[OPTION_GROUPS] = {"Input", "Measuring", "Analysis", "Gate",
                                                      "Output"};
    printf("Usage: pdist %s [OPTIONS] %s\n\n%s\n", command->name, command->operands,
           command->description);
    if (command->bit != RUN)
        puts(about_files);
    printf("Examples:\n%s", command->examples);
    for (enum option_group group = GROUP_INPUT; group < OPTION_GROUPS; group++) {
        int printed = 0;
        for (const struct option_row *row = option_table; row->name; row++) {
            if (row->group != group || !(row->commands & command->bit))
                continue;
            if (printed++ == 0)
                printf("\n%s:\n", titles[group]);
            print_option(row);
        }
    }
}
