#include "result/tree.h"

#include <math.h>
#include <printbuf.h>
#include <stdlib.h>
#include <string.h>

#include "base/phrase.h"
#include "result/keys.h"

enum { SCHEMA_VERSION = 1 };

void pdist_mark_failed(struct node node)
{
    if (node.result)
        node.result->failed = true;
}

/* Takes over `child`; NULL stands for null. */
static bool attach(struct node parent, const char *key, json_object *child)
{
    if (parent.json && (key ? json_object_object_add(parent.json, key, child)
                            : json_object_array_add(parent.json, child)) == 0)
        return true;
    json_object_put(child);
    pdist_mark_failed(parent);
    return false;
}

/* Takes over a new `child`; NULL stands for a failed allocation. */
static struct node put(struct node parent, const char *key, json_object *child)
{
    if (!child)
        parent.json = NULL;
    return (struct node){parent.result, attach(parent, key, child) ? child : NULL};
}

struct node pdist_result_start(const char *command)
{
    struct node root = {calloc(1, sizeof *root.result), NULL};
    if (root.result)
        root.json = root.result->root = json_object_new_object();
    pdist_put_text(root, KEY_PDIST, PACKAGE_VERSION);
    pdist_put_count(root, KEY_SCHEMA, SCHEMA_VERSION);
    pdist_put_text(root, KEY_COMMAND, command);
    return root;
}

pdist_status pdist_result_finish(struct node root, pdist_status status, pdist_result **result)
{
    if (status == PDIST_OK && (!root.result || root.result->failed))
        status = PDIST_NO_MEMORY;
    if (status != PDIST_OK)
        pdist_result_free(root.result);
    *result = status == PDIST_OK ? root.result : NULL;
    return status;
}

void pdist_result_free(pdist_result *result)
{
    if (result)
        json_object_put(result->root);
    free(result);
}

struct node pdist_put_object(struct node parent, const char *key)
{
    return put(parent, key, json_object_new_object());
}

struct node pdist_put_list(struct node parent, const char *key)
{
    return put(parent, key, json_object_new_array_ext(2));
}

void pdist_put_shared(struct node parent, const char *key, json_object *value)
{
    attach(parent, key, json_object_get(value));
}

void pdist_put_null(struct node parent, const char *key)
{
    attach(parent, key, NULL);
}

void pdist_put_flag(struct node parent, const char *key, bool value)
{
    put(parent, key, json_object_new_boolean(value));
}

void pdist_put_count(struct node parent, const char *key, uint64_t value)
{
    put(parent, key, json_object_new_uint64(value));
}

/* json-c would print 0.1 as 0.10000000000000001. */
static int print_shortest(json_object *json, struct printbuf *out, int level, int flags)
{
    (void)level;
    (void)flags;
    struct phrase number = pdist_say_exactly(json_object_get_double(json));
    return printbuf_memappend(out, number.text, (int)strlen(number.text));
}

void pdist_put_number(struct node parent, const char *key, double value)
{
    if (!isfinite(value)) {
        pdist_put_null(parent, key);
        return;
    }
    struct node number = put(parent, key, json_object_new_double(value));
    if (number.json)
        json_object_set_serializer(number.json, print_shortest, NULL, NULL);
}

void pdist_put_text(struct node parent, const char *key, const char *value)
{
    if (value)
        put(parent, key, json_object_new_string(value));
    else
        pdist_put_null(parent, key);
}

void pdist_put_numbers(struct node parent, const char *key, const double *values, size_t count)
{
    struct node list = pdist_put_list(parent, key);
    for (size_t i = 0; i < count; i++)
        pdist_put_number(list, NULL, values[i]);
}

void pdist_put_interval(struct node parent, const char *key, double low, double high)
{
    if (isfinite(low) && isfinite(high))
        pdist_put_numbers(parent, key, (double[]){low, high}, 2);
    else
        pdist_put_null(parent, key);
}

void pdist_put_notes(struct node parent, const struct notes *notes)
{
    struct node list =
        notes->failed ? put(parent, KEY_NOTES, NULL) : pdist_put_list(parent, KEY_NOTES);
    for (size_t i = 0; i < notes->count; i++) {
        struct node note = pdist_put_object(list, NULL);
        pdist_put_text(note, KEY_CODE, pdist_note_name(notes->items[i].code));
        pdist_put_text(note, KEY_MESSAGE, notes->items[i].message);
    }
}
