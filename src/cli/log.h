/* Appending to a perflog that other jobs append to as well. */
#ifndef PDIST_CLI_LOG_H
#define PDIST_CLI_LOG_H

#include "message.h"

/* `text` is a header line and rows. The header is written only where the file lacks it, and the
 * rows are added whole or not at all. */
enum exit_code append_to_log(const char *path, const char *text);

#endif
