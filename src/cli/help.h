/* Help, on standard output. */
#ifndef PDIST_CLI_HELP_H
#define PDIST_CLI_HELP_H

#include "options.h"

/* Words that the help shares with the man pages. */
extern const char program_purpose[], program_examples[], about_files[];
extern const char *const exit_meanings[EXIT_INVALID + 1];

/* Goes through a command's options, group by group. */
void list_options(const struct command *command, void (*show_title)(const char *title),
                  void (*show_option)(const struct option_row *row));

void print_overview(void);
void print_command_help(const struct command *command);

#endif
