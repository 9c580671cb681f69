/* The cells of a batch's fields. Each is reduced to a token while the rows are parsed, so that the
 * serial commit looks up a text once for each series, and not once for each row. */
#ifndef PDIST_INPUT_TABLE_FIELD_CELLS_H
#define PDIST_INPUT_TABLE_FIELD_CELLS_H

#include "input/table/plan.h"

/* WHOLE_TOKEN plus the number that a cell's digits spell, or else the number of its text. Equal
 * tokens are of equal cells; the reverse need not hold. */
typedef uint32_t cell_token;
#define WHOLE_TOKEN (UINT32_C(1) << 31)

struct cell_text {
    uint32_t start, length; /* in `bytes`, with blanks and quotes; a NUL follows */

    /* For the commit: the code that it last found, and a mark of where that holds. 0 at first. */
    uint32_t coded_for;
    field_code code;
};

/* A choice: room for the threads of a large load test. Further texts of a column are most likely
 * identifiers, and are copied without being looked up. */
enum { MAX_SHARED_TEXTS = 1024, TEXT_SLOTS = 2 * MAX_SHARED_TEXTS };

struct field_column {
    uint64_t head;    /* the first eight bytes of the latest cell */
    size_t length;    /* of that cell */
    cell_token token; /* of that cell */
    size_t stretches; /* of equal cells; 1 in a column that is constant */
    size_t shared;
    uint32_t slots[TEXT_SLOTS]; /* a text's number plus 1, or 0 where free */
};

/* Starts zeroed. */
struct field_cells {
    cell_token *tokens; /* row after row */
    size_t token_count, token_capacity;
    struct cell_text *texts;
    size_t text_count, text_capacity;
    char *bytes; /* padded */
    size_t byte_count, byte_capacity;
    struct field_column *columns;
    size_t column_count;
};

/* These return false if memory ran out. */
bool pdist_start_field_cells(const struct plan *plan, struct field_cells *fields);
bool pdist_take_field_cells(const struct plan *plan, const struct span *cells,
                            struct field_cells *fields);

void pdist_field_cells_free(struct field_cells *fields);

#endif
