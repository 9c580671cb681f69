/* Layouts choose what a report says, and in which order. Each command has a file here, and
 * report.c lists them. This is how they all read a tree, in which any number may be null. */
#ifndef PDIST_REPORT_LAYOUT_LAYOUT_H
#define PDIST_REPORT_LAYOUT_LAYOUT_H

#include <math.h>
#include <string.h>

#include "report/document.h"
#include "result/tree.h"

/* A double holds whole numbers exactly up to 9e15, so below this all digits may be shown. */
#define ALL_DIGITS_BELOW 1e15

static inline const char *pdist_text_or_empty(const struct datum *json, const char *path)
{
    const char *text = pdist_get_text(json, path);
    return text ? text : "";
}

static inline bool pdist_text_is(const struct datum *json, const char *path, const char *text)
{
    return strcmp(pdist_text_or_empty(json, path), text) == 0;
}

static inline double pdist_number_at(const struct datum *list, size_t index)
{
    return pdist_get_number(pdist_get_item(list, "", index), "");
}

/* The least or the greatest of a list, as `pick` is fmin or fmax; NaN if it has no numbers. */
static inline double pdist_extreme(const struct datum *list, double (*pick)(double, double))
{
    double found = NAN;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++)
        found = pick(found, pdist_number_at(list, i));
    return found;
}

/* Whether the items of a list do not all have the same text under `key`. */
static inline bool pdist_items_differ(const struct datum *list, const char *key)
{
    const char *first = pdist_text_or_empty(pdist_get_item(list, "", 0), key);
    for (size_t i = 1; i < pdist_get_length(list, ""); i++)
        if (!pdist_text_is(pdist_get_item(list, "", i), key, first))
            return true;
    return false;
}

typedef bool item_test(const struct datum *item);

static inline size_t pdist_count_items(const struct datum *list, item_test *counts)
{
    size_t count = 0;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++)
        count += counts(pdist_get_item(list, "", i));
    return count;
}

/* NULL where the list is empty. */
static inline const struct datum *last_item(const struct datum *owner, const char *path)
{
    size_t count = pdist_get_length(owner, path);
    return count > 0 ? pdist_get_item(owner, path, count - 1) : NULL;
}

#endif
