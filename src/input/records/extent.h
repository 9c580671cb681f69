/* Where a record ends in a text of many. Only brackets, quotes and line ends are looked at, so that
 * json-c can be given one record at a time, and a damaged one does not take the next with it. */
#ifndef PDIST_INPUT_RECORDS_EXTENT_H
#define PDIST_INPUT_RECORDS_EXTENT_H

#include "input/json.h"

enum ending {
    ENDS_WHOLE,
    ENDS_BROKEN, /* a line ends within a string, or the next record starts first */
    ENDS_TOO_DEEP,
    ENDS_LATER /* not within the text */
};

struct extent {
    enum ending ending;
    size_t length;
    uint64_t newlines;
};

/* Where a record stands. */
struct setting {
    char newline;
    size_t indent; /* of the line that it starts on */
    bool in_array;
};

/* `text` starts with the record's '{' or, in an array, with any item. `is_all` says that the input
 * ends with it. */
struct extent pdist_find_extent(struct span text, struct setting setting, bool is_all);

/* Whether `text` starts an array of objects, unlike "[INFO] ready". */
static inline bool opens_records(struct span text)
{
    return starts_with(text, "[") &&
           starts_with(after_json_space(span_between(text.text + 1, span_end(text))), "{");
}

#endif
