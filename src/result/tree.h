/* The result tree: an analysis fills it once, and reports and callers read it.
 *
 * It has the shape of JSON. It is no json-c tree, because that took 27 kB and most of the time for
 * each series of a summary. */
#ifndef PDIST_RESULT_TREE_H
#define PDIST_RESULT_TREE_H

#include <pdist.h>

#include "base/arena.h"
#include "base/notes.h"
#include "base/phrase.h"

enum datum_type {
    DATUM_NULL,
    DATUM_FLAG,
    DATUM_COUNT,
    DATUM_NUMBER,
    DATUM_SPELLED, /* a number from a user's file, which is written back as it was */
    DATUM_TEXT,
    DATUM_LIST,
    DATUM_OBJECT,
};

struct spelled_number {
    double value;
    char text[];
};

/* One value of the tree. It stays in place until the result is freed. */
struct datum {
    const char *key; /* NULL in a list */
    enum datum_type type;
    uint32_t length; /* of a list or an object */
    union {
        struct datum **children;
        bool flag;
        uint64_t count;
        double number;
        const struct spelled_number *spelled;
        const char *text;
    };
};

struct pdist_result {
    struct datum *root;
    struct arena arena;
    bool failed; /* memory ran out while it was filled */
};

/* ---- Filling ----
 * `key` is copied, or is NULL to append to a list; a second value for a key replaces the first. A
 * failed allocation marks the result and makes later calls harmless, so an analysis checks once, at
 * the end. */

/* An object or a list that is being filled. */
struct node {
    pdist_result *result;
    struct datum *json;
};

/* Starts a result that holds an empty object, and returns that. */
struct node pdist_tree_start(void);

/* Starts the result of `command`, and returns its root. */
struct node pdist_result_start(const char *command);

/* Says that memory ran out elsewhere. */
void pdist_mark_failed(struct node node);

/* Hands over the result if the analysis ended with PDIST_OK and memory lasted; else frees it. */
pdist_status pdist_result_finish(struct node root, pdist_status status, pdist_result **result);

struct node pdist_put_object(struct node parent, const char *key);
struct node pdist_put_list(struct node parent, const char *key);
/* The object or list at `path`, to be filled further. Its `json` is NULL if there is none. */
struct node pdist_node_at(struct node parent, const char *path);
void pdist_put_copy(struct node parent, const char *key, const struct datum *value);
void pdist_put_spelled(struct node parent, const char *key, double value, const char *text);
void pdist_put_null(struct node parent, const char *key);
void pdist_put_flag(struct node parent, const char *key, bool value);
void pdist_put_count(struct node parent, const char *key, uint64_t value);
void pdist_put_number(struct node parent, const char *key, double value);    /* not finite: null */
void pdist_put_text(struct node parent, const char *key, const char *value); /* NULL: null */
void pdist_put_numbers(struct node parent, const char *key, const double *values, size_t count);
/* [low, high], or null unless both are finite. */
void pdist_put_interval(struct node parent, const char *key, double low, double high);
void pdist_put_notes(struct node parent, const struct notes *notes);

/* Fills one object of a list and touches no other. It is called on any thread, and its nodes are of
 * no use once it has returned. */
typedef void object_filler(struct node object, const void *shared, size_t index);

/* Adds a list of `count` objects, which `fill` fills on up to `threads` threads, and returns it. */
struct node pdist_put_objects(struct node parent, const char *key, size_t count, size_t threads,
                              object_filler *fill, const void *shared);
/* An object or a list in `list`, to be filled further. Its `json` is NULL if there is none. */
struct node pdist_node_in(struct node list, size_t index);

/* ---- Reading ----
 * `path` is a key as in pdist.h, from `json`, which may be NULL; "" is `json` itself. */

/* PDIST_OK, PDIST_UNKNOWN_KEY, or PDIST_NULL_VALUE if the path ends at or leads through a null. */
pdist_status pdist_lookup(const struct datum *json, const char *path, const struct datum **found);

/* What is absent, null or of another type reads as NULL, NaN, false or 0. */
const struct datum *pdist_get(const struct datum *json, const char *path);
const char *pdist_get_text(const struct datum *json, const char *path);
double pdist_get_number(const struct datum *json, const char *path);
uint64_t pdist_get_count(const struct datum *json, const char *path);
bool pdist_get_flag(const struct datum *json, const char *path);
size_t pdist_get_length(const struct datum *json, const char *path);
const struct datum *pdist_get_item(const struct datum *json, const char *path, size_t index);

static inline bool is_of_type(const struct datum *json, enum datum_type type)
{
    return json && json->type == type;
}

/* A child of a list or an object, or NULL for a null. */
static inline const struct datum *child_of(const struct datum *json, size_t index)
{
    return json->children[index]->type == DATUM_NULL ? NULL : json->children[index];
}

/* The text of a string, number or flag, kept in `room` if need be; NULL for anything else. */
const char *pdist_spell(const struct datum *json, struct phrase *room);

/* Whether two values hold the same, with members in the same order. */
bool pdist_same_data(const struct datum *a, const struct datum *b);

/* The first note of `owner` with this code, or NULL. */
const struct datum *pdist_get_note(const struct datum *owner, enum note_code code);

#endif
