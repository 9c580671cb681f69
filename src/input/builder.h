/* Collects the series of one input. Every format's reader feeds it, and knows a series only by
 * its number. */
#ifndef PDIST_INPUT_BUILDER_H
#define PDIST_INPUT_BUILDER_H

#include "base/options.h"
#include "input/dictionary.h"
#include "sample/series.h"

enum { MAX_SERIES = 1000000 };

/* The first three are set, and the rest starts zeroed. */
struct builder {
    const char *label; /* of the input, in UTF-8; NULL for values from memory */
    const struct options *options;
    struct failure *failure;

    struct pdist_data data;
    struct dictionary identities; /* numbered as the series are */
    struct dictionary runs;       /* a series' number followed by a run's name */
    uint32_t *run_numbers;        /* for each of `runs`, its number within the series */
    struct buffer key;
};

/* What a reader knows of a series. The text is UTF-8. */
struct description {
    const char *name, *metric;
    const char *unit; /* NULL where the input names none */
};

/* Sets *series to the number of the series so described, which is added if it is new. */
pdist_status pdist_builder_series(struct builder *builder, const struct description *description,
                                  size_t *series);

/* Sets *run to the number of the series' run with that name. A value of the run must follow. */
pdist_status pdist_builder_run(struct builder *builder, size_t series, struct span name,
                               uint32_t *run);

/* Appends values within MAX_MAGNITUDE. `run` is 0 where the input has no runs. */
pdist_status pdist_builder_append(struct builder *builder, size_t series, uint32_t run,
                                  const double *values, size_t count);

/* Counts cells that held no value. */
void pdist_builder_miss(struct builder *builder, size_t series, uint64_t count);

/* Completes builder->data with notes, or refuses an input that gave no series. */
pdist_status pdist_builder_finish(struct builder *builder);

void pdist_builder_free(struct builder *builder);

/* Sets `key` to bytes that are equal exactly where two series are the same one. */
void pdist_identity_key(struct buffer *key, const char *name, const char *metric);

/* Adds the note for so many cells without a value, if there are any. */
void pdist_note_missing(struct notes *notes, uint64_t missing);

#endif
