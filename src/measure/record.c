#include "measure/record.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/stored.h"

/* What each row of a subject starts with. The first stamp tells this run from others. */
static void start_rows(const struct subject *subject, double first_stamp, struct buffer *start)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    pdist_append(start, "%s,", SAMPLES_VERSION);
    pdist_append_text_cell(start, subject->identity->name);
    for (size_t i = 0; i < subject->identity->parameter_count; i++)
        pdist_append_parameter(start, i, subject->identity->parameters[i].name,
                               subject->identity->parameters[i].value);
    pdist_append(start, ",r%.0f,", first_stamp * 1e6);
    pdist_append_text_cell(start, host);
}

static void append_rows(const pdist_experiment *experiment, const struct subject *subject,
                        double first_stamp, struct buffer *out)
{
    struct buffer start = {0};
    double overhead;
    start_rows(subject, first_stamp, &start);
    out->failed |= start.failed || !pdist_overhead_of(experiment, subject, &overhead);
    for (size_t round = 0; round < subject->count && !out->failed; round++) {
        const struct reading *reading = &subject->readings[round];
        pdist_append_bytes(out, start.text, start.length);
        pdist_append_time_cell(out, reading->stamp);
        const double numbers[] = {reading->wall - overhead, reading->user, reading->system,
                                  reading->peak_memory,     overhead,      (double)subject->batch};
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            pdist_append_number_cell(out, numbers[i]);
        pdist_append(out, "%s\n",
                     round < experiment->warmup_rounds ? "warmup"
                     : experiment->ending == FAILED    ? "invalid"
                     : round < experiment->rounds      ? "measured"
                                                       : "unpaired");
    }
    free(start.text);
}

void pdist_write_record(const pdist_experiment *experiment, struct buffer *out)
{
    double first_stamp = INFINITY;
    for (size_t i = 0; i < experiment->count; i++)
        if (experiment->subjects[i]->count > 0)
            first_stamp = lesser(first_stamp, experiment->subjects[i]->readings[0].stamp);
    pdist_append(out, "%s\n", SAMPLES_HEADER);
    for (size_t i = 0; i < experiment->count; i++)
        append_rows(experiment, experiment->subjects[i], first_stamp, out);
}
