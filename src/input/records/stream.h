/* Parses JSON objects one at a time, whether they follow each other or stand in an array. */
#ifndef PDIST_INPUT_RECORDS_STREAM_H
#define PDIST_INPUT_RECORDS_STREAM_H

#include "input/json.h"

struct json_record {
    json_object *object; /* NULL for what is no record */
    const char *fault;   /* why not, and the remedy; a constant */
    uint64_t line;       /* where it starts; 0 if that is unknown */
    uint64_t number;     /* from 1, where the line may not tell which record it is; else 0 */
    uint64_t memory;     /* about how many bytes the object takes */
};

#define NOT_AN_OBJECT "this is no JSON object; remove it, or give --skip-bad"

/* To keep the object beyond the call, take a reference. */
typedef pdist_status record_visitor(void *self, const struct json_record *record);

/* Stops at the first failure. A title and a cut last record are left out, with notes. */
pdist_status pdist_stream_records(struct source *source, struct builder *builder,
                                  record_visitor *visit, void *self);

#endif
