/* Help, on standard output. */
#ifndef PDIST_CLI_HELP_H
#define PDIST_CLI_HELP_H

#include "commands.h"

void print_overview(void);
void print_command_help(const struct command *command);

#endif
