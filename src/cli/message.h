/* How the program ends. */
#ifndef PDIST_CLI_MESSAGE_H
#define PDIST_CLI_MESSAGE_H

enum exit_code { EXIT_REPORTED = 0, EXIT_MISSED = 1, EXIT_TROUBLE = 2, EXIT_INVALID = 3 };

/* Prints one line on stderr, with control characters replaced, and returns EXIT_TROUBLE. */
enum exit_code complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
