/* A line on stderr that shows long work going on. */
#ifndef PDIST_CLI_PROGRESS_H
#define PDIST_CLI_PROGRESS_H

#include <pdist.h>
#include <stdbool.h>

/* Starts zeroed. */
struct progress {
    double due; /* when the line may next be drawn, in seconds */
    bool shown;
};

/* Follows the context's work, if stderr is a terminal. `progress` must outlast that work. */
void start_progress(struct progress *progress, pdist_context *context);

void erase_progress(struct progress *progress);

/* Whether `fd` is a terminal that understands escape sequences. */
bool is_capable_terminal(int fd);

#endif
