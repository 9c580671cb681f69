/* Fills a batch from text: finds the rows among comments and empty lines, and deals with those
 * that are bad or cut off. */
#ifndef PDIST_INPUT_TABLE_BATCH_TEXT_H
#define PDIST_INPUT_TABLE_BATCH_TEXT_H

#include "input/table/batch.h"

/* `text` is as a chunk_reader is given it. */
void pdist_parse_batch(const struct plan *plan, struct span text, struct batch *batch);

#endif
