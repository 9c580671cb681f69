#include "base/threads.h"

#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

/* A task fits the 128 KiB that pdist.h promises, since the calling thread takes tasks too. Workers
 * get more because glibc takes the host's thread-local variables out of the same space. Pages that
 * are never touched cost nothing. */
enum { WORKER_STACK_BYTES = 1 << 20 };

/* What Linux gives a program's first thread. */
enum { DEEP_STACK_BYTES = 8 << 20 };

struct team {
    task_function *task;
    void *shared;
    size_t count;
    locale_t locale;
    atomic_size_t next_index, next_worker;
};

static void take_tasks(struct team *team, size_t worker)
{
    for (size_t index; (index = atomic_fetch_add(&team->next_index, 1)) < team->count;)
        team->task(team->shared, index, worker);
}

static void *run_worker(void *argument)
{
    struct team *team = argument;
    uselocale(team->locale);
    take_tasks(team, atomic_fetch_add(&team->next_worker, 1));
    return NULL;
}

/* Returns how many of the `wanted` workers started. */
static size_t start_workers(struct team *team, pthread_t *workers, size_t wanted,
                            size_t stack_bytes)
{
    pthread_attr_t attributes;
    if (wanted == 0 || pthread_attr_init(&attributes) != 0)
        return 0;
    pthread_attr_setstacksize(&attributes, stack_bytes);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    size_t started = 0;
    while (started < wanted &&
           pthread_create(&workers[started], &attributes, run_worker, team) == 0)
        started++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

void pdist_parallel(size_t threads, size_t count, task_function *task, void *shared)
{
    struct team team = {task, shared, count, uselocale((locale_t)0), 0, 1};
    pthread_t workers[MAX_THREADS];
    size_t size = max_size(min_size(min_size(threads, count), MAX_THREADS), 1);
    size_t started = start_workers(&team, workers, size - 1, WORKER_STACK_BYTES);
    take_tasks(&team, 0);
    for (size_t i = 0; i < started; i++)
        pthread_join(workers[i], NULL);
}

void pdist_on_deep_stack(task_function *task, void *shared)
{
    struct team team = {task, shared, 1, uselocale((locale_t)0), 0, 0};
    pthread_t worker;
    if (start_workers(&team, &worker, 1, DEEP_STACK_BYTES) == 1)
        pthread_join(worker, NULL);
    else
        take_tasks(&team, 0);
}

bool pdist_side_by_side(task_function *here, task_function *beside, void *shared)
{
    struct team team = {beside, shared, 1, uselocale((locale_t)0), 0, 1};
    pthread_t worker;
    if (start_workers(&team, &worker, 1, WORKER_STACK_BYTES) == 0)
        return false;
    here(shared, 0, 0);
    pthread_join(worker, NULL);
    return true;
}

size_t pdist_processors(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 1;
    return min_size((size_t)CPU_COUNT(&allowed), MAX_THREADS);
}
