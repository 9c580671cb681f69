/* Tables: one number a line, CSV, TSV or aligned columns. */
#ifndef PDIST_INPUT_TABLE_TABLE_H
#define PDIST_INPUT_TABLE_TABLE_H

#include "input/builder.h"
#include "input/source.h"

/* Finds the layout, makes a plan from it and the builder's options, and runs that over all rows. */
pdist_status pdist_read_table(struct source *source, struct builder *builder);

#endif
