#include "analysis/shared/histories.h"

#include <stdlib.h>

struct part {
    size_t identity, index;
};

static int compare_parts(const void *left, const void *right)
{
    const struct part *a = left, *b = right;
    return a->identity != b->identity ? (a->identity > b->identity) - (a->identity < b->identity)
                                      : (a->index > b->index) - (a->index < b->index);
}

/* Brings the series of each identity together, in order of first appearance. */
static bool group_by_identity(const pdist_data *data, struct part *parts,
                              const struct series **series)
{
    struct dictionary identities = {0};
    bool done = true;
    for (size_t i = 0; done && i < data->count; i++) {
        parts[i].index = i;
        done = pdist_number_identity(&identities, data->series[i], &parts[i].identity);
    }
    pdist_dictionary_free(&identities);
    qsort(parts, data->count, sizeof *parts, compare_parts);
    for (size_t i = 0; i < data->count; i++)
        series[i] = data->series[parts[i].index];
    return done;
}

pdist_status pdist_make_histories(const pdist_data *data, const struct analysis_options *options,
                                  struct histories *histories, struct failure *failure)
{
    struct part *parts = calloc(data->count + 1, sizeof *parts);
    const struct series **series = calloc(data->count + 1, sizeof(const struct series *));
    pdist_status status = PDIST_OK;
    *histories = (struct histories){0};
    if (parts && series && group_by_identity(data, parts, series))
        histories->at =
            calloc(data->count ? parts[data->count - 1].identity + 1 : 1, sizeof *histories->at);
    bool ready = parts && histories->at;
    for (size_t start = 0, end = 0; ready && status == PDIST_OK && start < data->count;
         start = end) {
        while (end < data->count && parts[end].identity == parts[start].identity)
            end++;
        status = pdist_make_history(series + start, end - start, options,
                                    &histories->at[histories->count++], failure);
    }
    free(parts);
    free(series);
    return ready ? status : pdist_fail_memory(failure);
}

void pdist_histories_free(struct histories *histories)
{
    for (size_t i = 0; i < histories->count; i++)
        pdist_history_free(&histories->at[i]);
    free(histories->at);
}
