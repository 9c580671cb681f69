/* Who does long work, and who is told how far it is. */
#ifndef PDIST_OPTIONS_WORKERS_H
#define PDIST_OPTIONS_WORKERS_H

#include <pdist.h>

struct workers {
    size_t threads; /* at least 1 */
    pdist_progress_function *progress;
    void *progress_user;
};

/* Tells the caller how far the work is. Only for the calling thread: worker 0. */
static inline void pdist_report_progress(const struct workers *workers, const char *stage,
                                         double fraction)
{
    if (workers->progress)
        workers->progress(workers->progress_user, stage, fraction);
}

#endif
