/* A column whose cells are lists such as "zone=a&tier=2", in any order. Each tag that is asked for
 * becomes a further column, after the table's own. */
#ifndef PDIST_INPUT_TABLE_TAGS_H
#define PDIST_INPUT_TABLE_TAGS_H

#include "input/builder.h"
#include "input/table/layout.h"

enum { MAX_TAGS = 64 }; /* the bits of a set of them */

/* Starts zeroed. */
struct tags {
    size_t column;
    struct dictionary names;
    size_t named;   /* how many, at the start, an option named; the others are fields */
    bool is_sorted; /* an option named the whole column, so equal lists must be spelled alike */
};

/* Finds the column with one of `headings`. Its tags are those that an option names and that are no
 * column, and, where fields are wanted, those of the head. False if memory ran out. */
bool pdist_choose_tags(const struct layout *layout, const char *headings,
                       const struct builder *builder, struct row *row, struct tags *tags);

/* Sets the cells from cells[width] on, and returns the set of tags that the row has. A sorted list
 * is kept in `workspace`. */
uint64_t pdist_spread_tags(const struct tags *tags, struct span *cells, size_t width,
                           struct buffer *workspace);

/* Refuses an option that names neither a column nor one of the tags that were `seen`. */
pdist_status pdist_require_tags(const struct tags *tags, uint64_t seen, struct builder *builder);

#endif
