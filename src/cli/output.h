/* Delivering a finished report. A reader that closed its pipe is no failure. */
#ifndef PDIST_CLI_OUTPUT_H
#define PDIST_CLI_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

#include "message.h"

/* Writes to `path`, or to standard output if that is NULL. A regular file is replaced whole or
 * left as it was. */
enum exit_code write_output(const char *path, const char *text);
enum exit_code write_bytes(const char *path, const char *text, size_t size);

/* Complains now, rather than after a long measurement, of a path that cannot be written. */
enum exit_code check_writable(const char *path);

/* Returns 0 or an errno value. */
int write_all(int fd, const char *text, size_t size);

/* Reports a failure of what was printed with stdio. */
enum exit_code flush_stdout(void);

/* Whether both paths lead to one regular file. */
bool is_same_file(const char *path, const char *other);

#endif
