/* `pdist run`: the commands, Ctrl-C, and --save. */
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <strings.h>

#include "answers.h"
#include "signals.h"

static pdist_experiment *_Atomic running;

static void interrupt(int signal)
{
    (void)signal;
    pdist_interrupt(running); /* NOLINT(bugprone-signal-handler,cert-sig30-c): pdist.h allows it */
}

/* A signal that the parent chose to ignore, as nohup does, stays ignored. */
static pdist_status measure(pdist_context *context, pdist_experiment *experiment,
                            pdist_result **result)
{
    struct sigaction before[STOP_SIGNALS];
    running = experiment;
    signal(SIGCHLD, SIG_DFL); /* an ignored one would leave no status to wait for */
    for (size_t i = 0; i < STOP_SIGNALS; i++) {
        sigaction(stop_signals[i], NULL, &before[i]);
        if (before[i].sa_handler != SIG_IGN)
            sigaction(stop_signals[i],
                      &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART}, NULL);
    }
    pdist_status status = pdist_measure(context, experiment, result);
    for (size_t i = 0; i < STOP_SIGNALS; i++)
        sigaction(stop_signals[i], &before[i], NULL);
    return status;
}

pdist_status answer_run(const struct request *request, pdist_context *context,
                        struct answer *answer)
{
    pdist_experiment *experiment = pdist_experiment_new();
    pdist_status status = experiment ? PDIST_OK : PDIST_NO_MEMORY;
    for (int i = 0; i < request->file_count && status == PDIST_OK; i++)
        status = pdist_add_command(context, experiment, request->files[i]);
    if (status == PDIST_OK)
        status = measure(context, experiment, &answer->result);
    if (status == PDIST_OK && request->save) {
        const char *extension = strrchr(request->save, '.');
        status = pdist_export_samples(context, experiment,
                                      extension && strcasecmp(extension, ".gz") == 0,
                                      &answer->saved, &answer->saved_size);
    }
    pdist_experiment_free(experiment);
    return status;
}
