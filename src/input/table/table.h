/* Tables: one number a line, CSV, TSV or aligned columns. */
#ifndef PDIST_INPUT_TABLE_TABLE_H
#define PDIST_INPUT_TABLE_TABLE_H

#include "input/format.h"

/* Finds the layout, makes a plan from it and the builder's options, and runs that over all rows. */
extern const struct format pdist_table_format;

#endif
