/* Jobs that update one file take turns, each from its reading of the file to its replacing it. A
 * process holds at most one lock and waits for no other meanwhile, so jobs cannot deadlock. */
#ifndef PDIST_CLI_LOCK_H
#define PDIST_CLI_LOCK_H

#include <stdbool.h>

/* Waits for the turn to replace `path`, which need not exist yet. A pipe or a device needs none.
 * Returns 0 or an errno value. */
int lock_output(const char *path);

/* Ends the turn, if there is one. */
void unlock_output(void);

/* Takes a record lock on all of a file, since that is the kind that network file systems honour.
 * Returns 0 or an errno value, which is EAGAIN if another has it and `wait` is false. */
int lock_whole_file(int fd, bool wait);

#endif
