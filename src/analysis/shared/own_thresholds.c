#include "analysis/shared/own_thresholds.h"

#define UNUSED "--threshold names '%.100s', which no series is called. Check its spelling."

void pdist_doubt_unused_thresholds(const struct analysis_options *options, const pdist_data *data,
                                   struct notes *notes, struct gate *gate)
{
    const struct text_list *names = &options->own_thresholds.names;
    for (size_t k = 0; k < names->count; k++) {
        size_t i = 0;
        while (i < data->count && strcmp(data->series[i]->name, names->at[k]) != 0)
            i++;
        if (i < data->count)
            continue;
        if (gate)
            pdist_add_reason(gate, REASON_GONE, NULL, UNUSED, names->at[k]);
        else
            pdist_note(notes, NOTE_UNKNOWN_PARAMETER, UNUSED, names->at[k]);
    }
}
