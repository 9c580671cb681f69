/* Compares two ways to find a string's length.
 *
 *     cc -O2 microbenchmark.c $(pkg-config --cflags --libs pdist)
 */
#include <pdist.h>
#include <stdio.h>
#include <string.h>

static int with_strlen(void *text, pdist_timer *timer)
{
    (void)timer;
    size_t length = strlen(text);
    pdist_keep(&length); /* or the optimiser would delete the work */
    return 0;
}

static int byte_by_byte(void *text, pdist_timer *timer)
{
    (void)timer;
    for (const char *at = text; *at; at++)
        pdist_keep(at);
    return 0;
}

int main(void)
{
    static char text[2000];
    memset(text, 'x', sizeof text - 1);
    pdist_context *context = pdist_context_new();
    pdist_experiment *experiment = pdist_experiment_new();
    pdist_result *result = NULL;
    char *report = NULL;
    int failed = !context || !experiment || pdist_set_option(context, "max-time", "1") ||
                 pdist_add_function(experiment, "strlen", with_strlen, text) ||
                 pdist_add_function(experiment, "byte by byte", byte_by_byte, text) ||
                 pdist_measure(context, experiment, &result) ||
                 pdist_render(context, result, "text", &report);
    fputs(failed ? "the measurement failed\n" : report, failed ? stderr : stdout);
    pdist_text_free(report);
    pdist_result_free(result);
    pdist_experiment_free(experiment);
    pdist_context_free(context);
    return failed;
}
