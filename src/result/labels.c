/* A name often holds its parameters already (Sort/1024), or has the same ones as every other series
 * (a package, a system). So a label adds only those that tell series of one name apart. */
#include <stdlib.h>

#include "base/dictionary.h"
#include "result/keys.h"
#include "result/members.h"

struct labelling {
    struct dictionary names;   /* of the items */
    json_object **firsts;      /* the first item of each name */
    struct dictionary telling; /* a name and a parameter, where that varies within the name */
    struct buffer key;
    bool failed;
};

static struct span pair_key(struct labelling *self, json_object *item, const char *parameter)
{
    self->key.length = 0;
    pdist_append(&self->key, "%s\n%s", pdist_get_text(item, KEY_NAME), parameter);
    self->failed |= self->key.failed;
    return self->failed ? span_of("") : (struct span){self->key.text, self->key.length};
}

static void find_differences(struct labelling *self, json_object *item, json_object *other)
{
    size_t ignored;
    for (struct members at = pdist_members(item, KEY_PARAMETERS); pdist_next_member(&at);)
        if (!json_object_equal(at.value,
                               json_object_object_get(pdist_get(other, KEY_PARAMETERS), at.key)))
            self->failed |=
                !pdist_dictionary_add(&self->telling, pair_key(self, item, at.key), &ignored);
}

static void put_label(struct labelling *self, struct node item)
{
    struct buffer label = {0};
    pdist_append(&label, "%s", pdist_get_text(item.json, KEY_NAME));
    for (struct members at = pdist_members(item.json, KEY_PARAMETERS); pdist_next_member(&at);)
        if (pdist_dictionary_has(&self->telling, pair_key(self, item.json, at.key)))
            pdist_append(&label, " %s=%s", at.key, pdist_get_text(at.value, ""));
    self->failed |= label.failed;
    pdist_put_text(item, KEY_LABEL, label.text);
    free(label.text);
}

void pdist_put_labels(struct node list)
{
    if (!list.result || list.result->failed)
        return;
    size_t count = pdist_get_length(list.json, "");
    struct labelling self = {.firsts = calloc(count + 1, sizeof(json_object *))};
    self.failed = !self.firsts;
    for (size_t i = 0, name = 0; i < count && !self.failed; i++) {
        json_object *item = pdist_get_item(list.json, "", i);
        self.failed =
            !pdist_dictionary_add(&self.names, span_of(pdist_get_text(item, KEY_NAME)), &name);
        if (self.failed)
            break;
        self.firsts[name] = self.firsts[name] ? self.firsts[name] : item;
        find_differences(&self, item, self.firsts[name]);
        find_differences(&self, self.firsts[name], item);
    }
    for (size_t i = 0; i < count && !self.failed; i++)
        put_label(&self, (struct node){list.result, pdist_get_item(list.json, "", i)});
    if (self.failed)
        pdist_mark_failed(list);
    pdist_dictionary_free(&self.names);
    pdist_dictionary_free(&self.telling);
    free(self.firsts);
    free(self.key.text);
}
