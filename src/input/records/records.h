/* JSON records as a table: each is a row, and each key a column, with dots between nested keys. */
#ifndef PDIST_INPUT_RECORDS_RECORDS_H
#define PDIST_INPUT_RECORDS_RECORDS_H

#include "input/json.h"

/* Reads objects that follow each other or stand in an array, in bounded memory. */
pdist_status pdist_read_records(struct source *source, struct builder *builder);

/* `parsed` is an array of them, or just one. */
pdist_status pdist_read_parsed_records(json_object *parsed, struct builder *builder);

#endif
