/* The result tree: an analysis fills it once, and reports and callers read it. */
#ifndef PDIST_RESULT_TREE_H
#define PDIST_RESULT_TREE_H

#include <json_object.h>
#include <pdist.h>

#include "base/notes.h"

struct pdist_result {
    json_object *root;
    bool failed; /* memory ran out while it was filled */
};

/* ---- Filling ----
 * `key` is copied, or is NULL to append to a list. A failed allocation
 * marks the result and makes later calls harmless, so an analysis checks once, at the end. */

/* An object or a list that is being filled. */
struct node {
    pdist_result *result;
    json_object *json;
};

/* Starts the result of `command`, and returns its root. */
struct node pdist_result_start(const char *command);

/* Says that memory ran out elsewhere. */
void pdist_mark_failed(struct node node);

/* Hands over the result if the analysis ended with PDIST_OK and memory lasted; else frees it. */
pdist_status pdist_result_finish(struct node root, pdist_status status, pdist_result **result);

struct node pdist_put_object(struct node parent, const char *key);
struct node pdist_put_list(struct node parent, const char *key);
void pdist_put_shared(struct node parent, const char *key,
                      json_object *value); /* keeps a reference */
void pdist_put_null(struct node parent, const char *key);
void pdist_put_flag(struct node parent, const char *key, bool value);
void pdist_put_count(struct node parent, const char *key, uint64_t value);
void pdist_put_number(struct node parent, const char *key, double value);    /* not finite: null */
void pdist_put_text(struct node parent, const char *key, const char *value); /* NULL: null */
void pdist_put_numbers(struct node parent, const char *key, const double *values, size_t count);
/* [low, high], or null unless both are finite. */
void pdist_put_interval(struct node parent, const char *key, double low, double high);
void pdist_put_notes(struct node parent, const struct notes *notes);

/* ---- Reading ----
 * `path` is a key as in pdist.h, from `json`, which may be NULL; "" is `json` itself. */

/* PDIST_OK, PDIST_UNKNOWN_KEY, or PDIST_NULL_VALUE if the path ends at or leads through a null. */
pdist_status pdist_lookup(json_object *json, const char *path, json_object **found);

/* What is absent, null or of another type reads as NULL, NaN, false or 0. */
json_object *pdist_get(json_object *json, const char *path);
const char *pdist_get_text(json_object *json, const char *path);
double pdist_get_number(json_object *json, const char *path);
uint64_t pdist_get_count(json_object *json, const char *path);
bool pdist_get_flag(json_object *json, const char *path);
size_t pdist_get_length(json_object *json, const char *path);
json_object *pdist_get_item(json_object *json, const char *path, size_t index);

/* The first note of `owner` with this code, or NULL. */
json_object *pdist_get_note(json_object *owner, enum note_code code);

#endif
