/* Which series the options ask for: --match, --where and --column. */
#ifndef PDIST_INPUT_SELECTION_H
#define PDIST_INPUT_SELECTION_H

#include <regex.h>

#include "base/dictionary.h"
#include "base/failure.h"
#include "options/reading.h"
#include "sample/series.h"

/* One --where. Those of the form KEY=VALUE with the same key are alternatives; KEY>NUMBER and
 * KEY<NUMBER must each hold. */
struct condition {
    struct span key;
    const char *value; /* NULL for a bound */
    double above, below;
    bool applied; /* by the reader, to a column or a tag; otherwise it is put to each series */
};

static inline bool is_within_bound(const struct condition *condition, double number)
{
    return number > condition->above && number < condition->below;
}

struct selection {
    struct condition conditions[MAX_LIST_ITEMS];
    size_t condition_count;
    const char *metric; /* --column; a reader that has applied it sets this to NULL */
    regex_t match;
    bool has_match;

    bool refused_any;      /* a reader sets this too if its conditions leave a row out */
    struct buffer example; /* the first series that was refused, in words */
};

/* Free the selection even after a failure. */
pdist_status pdist_selection_start(struct selection *selection,
                                   const struct reading_options *options, struct failure *failure);
void pdist_selection_free(struct selection *selection);

/* The text of the field that has this name in any letter case, or NULL. */
typedef const char *field_finder(void *fields, struct span name);

/* Whether the fields meet those conditions that are `applied`, or those that are not. */
bool pdist_meets_conditions(const struct selection *selection, bool applied, field_finder *find,
                            void *fields);

/* A condition's key is a parameter's name, or "name", "metric" or "unit", in any letter case. */
bool pdist_is_selected(struct selection *selection, const struct series_facts *facts);

/* Explains that nothing in an input was selected. */
pdist_status pdist_fail_selection(const struct selection *selection, const char *label,
                                  struct failure *failure);

/* Compiles an option's POSIX extended regular expression. */
pdist_status pdist_compile_pattern(regex_t *regex, const char *option, const char *pattern,
                                   int flags, struct failure *failure);

#endif
