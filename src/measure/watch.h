/* Reads what a command writes, and kills it at its time limit. A second thread does both, so that
 * the one that holds the clock only starts the command and waits for it. */
#ifndef PDIST_MEASURE_WATCH_H
#define PDIST_MEASURE_WATCH_H

#include <stdatomic.h>

#include "measure/metrics.h"

/* A failure shows the last KEPT_BYTES, about a screenful. A read takes a usual pipe's worth. */
enum { KEPT_BYTES = 2000, READ_BYTES = 64 << 10 };

/* Hooks have a pipe of their own, so that a server which one leaves running cannot write into a
 * sample's output. */
enum channel { FROM_COMMANDS, FROM_HOOKS, CHANNELS };

/* It lasts for a measurement, so that what a command leaves running can go on writing. */
struct watch {
    int pipes[CHANNELS][2], stop;
    bool is_roomy; /* the system gave the pipes the size that was asked for */
    char bytes[READ_BYTES];
    struct metric_search search;

    /* Of the latest command. */
    uint64_t written;
    char tail[KEPT_BYTES]; /* the last of them */
    bool timed_out;
};

/* NULL, with errno set, on failure. */
struct watch *pdist_watch_new(void);
void pdist_watch_free(struct watch *watch);

struct watched_command {
    void (*run)(void *shared); /* starts the command, sets *child, and waits for its end */
    void *shared;
    const atomic_int *child; /* the leader of its process group, or 0 */
    enum channel channel;
    double timeout;   /* seconds; 0 for none */
    bool is_searched; /* its output goes to watch->search, which has been started */
};

/* Runs the command from the calling thread. False, without running it, if no thread could start. */
bool pdist_watch_command(struct watch *watch, const struct watched_command *command);

#endif
