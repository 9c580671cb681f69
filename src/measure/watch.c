#include "measure/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "base/threads.h"

/* The most that Linux gives a user by default (pipe-max-size). */
enum { PIPE_BYTES = 1 << 20 };

/* Waking a reader costs the writer several times what the write does. So after a small read the
 * pipe is left alone for a pause, in which a command would need 1 GB/s to fill it. */
enum { PAUSE_MS = 1, LONGEST_WAIT_MS = 1000000 };

struct watch *pdist_watch_new(void)
{
    struct watch *watch = malloc(sizeof *watch);
    if (!watch)
        return NULL;
    watch->search = (struct metric_search){0};
    watch->is_roomy = true;
    watch->stop = eventfd(0, EFD_CLOEXEC);
    bool opened = watch->stop >= 0;
    for (size_t i = 0; i < CHANNELS; i++) {
        int *ends = watch->pipes[i];
        ends[0] = ends[1] = -1;
        opened = opened && pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
        watch->is_roomy &= opened && fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES) >= 0;
    }
    if (opened)
        return watch;
    int error = errno;
    pdist_watch_free(watch);
    errno = error;
    return NULL;
}

void pdist_watch_free(struct watch *watch)
{
    if (!watch)
        return;
    for (size_t i = 0; i < CHANNELS; i++)
        for (size_t end = 0; end < 2; end++)
            if (watch->pipes[i][end] >= 0)
                close(watch->pipes[i][end]);
    if (watch->stop >= 0)
        close(watch->stop);
    pdist_search_free(&watch->search);
    free(watch);
}

struct shift {
    struct watch *watch;
    const struct watched_command *command;
    sem_t ready;
};

static void keep(const struct shift *shift, size_t size)
{
    struct watch *watch = shift->watch;
    size_t had = watch->written < KEPT_BYTES ? (size_t)watch->written : KEPT_BYTES,
           added = min_size(size, KEPT_BYTES), left = min_size(had, KEPT_BYTES - added);
    memmove(watch->tail, watch->tail + had - left, left);
    memcpy(watch->tail + left, watch->bytes + size - added, added);
    watch->written += size;
    if (shift->command->is_searched)
        pdist_feed_search(&watch->search, watch->bytes, size);
}

/* Reads what the pipe holds now, and says how much that was. It never waits for the pipe's end,
 * which a process left running may put off for ever. */
static size_t drain(const struct shift *shift, enum channel channel)
{
    int pipe = shift->watch->pipes[channel][0], waiting = 0;
    size_t total = 0;
    ioctl(pipe, FIONREAD, &waiting);
    for (ssize_t got;
         total < (size_t)waiting && (got = read(pipe, shift->watch->bytes, READ_BYTES)) > 0;
         total += (size_t)got)
        if (channel == shift->command->channel)
            keep(shift, (size_t)got);
    return total;
}

/* Not the experiment's clock, which is its owner's code and belongs to the calling thread. */
static double milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + (double)now.tv_nsec / 1e6;
}

/* Kills the command if it is due. Returns how long to wait before asking again, or -1 for ever. */
static int enforce_deadline(const struct shift *shift, double deadline)
{
    if (shift->command->timeout == 0 || shift->watch->timed_out)
        return -1;
    double left = deadline - milliseconds_now();
    if (left > 0)
        return (int)ceil(lesser(left, LONGEST_WAIT_MS));
    int child = *shift->command->child;
    if (child > 0) {
        shift->watch->timed_out = true;
        kill(-child, SIGKILL);
        kill(child, SIGKILL); /* it may have left its group */
    }
    return PAUSE_MS;
}

static void keep_watch(void *shared, size_t index, size_t worker)
{
    (void)index;
    (void)worker;
    struct shift *shift = shared;
    struct watch *watch = shift->watch;
    struct pollfd events[] = {{watch->stop, POLLIN, 0},
                              {watch->pipes[FROM_COMMANDS][0], POLLIN, 0},
                              {watch->pipes[FROM_HOOKS][0], POLLIN, 0}};
    double deadline = milliseconds_now() + 1e3 * shift->command->timeout;
    sem_post(&shift->ready);
    for (bool pauses = false;;) {
        int wait = enforce_deadline(shift, deadline);
        if (poll(events, pauses ? 1 : COUNT_OF(events), pauses ? PAUSE_MS : wait) > 0 &&
            events[0].revents)
            return;
        size_t got = drain(shift, FROM_COMMANDS) + drain(shift, FROM_HOOKS);
        pauses = watch->is_roomy && got > 0 && got < READ_BYTES;
    }
}

/* The command starts only once the other thread has, so that its start is not timed. */
static void run_watched(void *shared, size_t index, size_t worker)
{
    (void)index;
    (void)worker;
    struct shift *shift = shared;
    while (sem_wait(&shift->ready) != 0 && errno == EINTR)
        continue;
    shift->command->run(shift->command->shared);
    eventfd_write(shift->watch->stop, 1);
}

bool pdist_watch_command(struct watch *watch, const struct watched_command *command)
{
    struct shift shift = {.watch = watch, .command = command};
    watch->written = 0;
    watch->timed_out = false;
    sem_init(&shift.ready, 0, 0);
    bool ran = pdist_side_by_side(run_watched, keep_watch, &shift);
    sem_destroy(&shift.ready);
    if (ran) {
        eventfd_read(watch->stop, &(eventfd_t){0});
        drain(&shift, command->channel);
    }
    return ran;
}
