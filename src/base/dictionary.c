#include "base/dictionary.h"

#include <stdlib.h>

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15); /* 2^64 over the golden ratio */
    return hash ^ hash >> 32;
}

static uint64_t hash_of(struct span key)
{
    uint64_t hash = key.length, word;
    size_t at = 0;
    for (; at + sizeof word <= key.length; at += sizeof word) {
        memcpy(&word, key.text + at, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; at < key.length; at++)
        word = word << 8 | (unsigned char)key.text[at];
    return mix(mix(hash, word), 0);
}

/* The slot that holds `key`, or the free one where it belongs. */
static uint32_t *find_slot(const struct dictionary *dictionary, struct span key, uint64_t hash)
{
    for (size_t at = (size_t)hash;; at++) {
        uint32_t *slot = &dictionary->slots[at & (dictionary->slot_count - 1)];
        if (*slot == 0)
            return slot;
        const struct dictionary_entry *entry = &dictionary->entries[*slot - 1];
        if (entry->hash == hash && entry->length == key.length &&
            memcmp(dictionary->keys.text + entry->start, key.text, key.length) == 0)
            return slot;
    }
}

static bool grow(struct dictionary *dictionary)
{
    enum { FIRST_SLOTS = 64 }; /* any power of two; most dictionaries never outgrow this */
    size_t slot_count = max_size(2 * dictionary->slot_count, FIRST_SLOTS);
    if (slot_count > UINT32_MAX)
        return false;
    struct dictionary_entry *entries =
        reallocarray(dictionary->entries, slot_count / 2, sizeof *entries);
    if (!entries)
        return false;
    dictionary->entries = entries;
    uint32_t *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return false;
    free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->slot_count = slot_count;
    /* The keys all differ, so none need be compared. */
    for (uint32_t i = 0; i < dictionary->count; i++) {
        size_t at = (size_t)entries[i].hash;
        while (slots[at & (slot_count - 1)] != 0)
            at++;
        slots[at & (slot_count - 1)] = i + 1;
    }
    return true;
}

bool pdist_dictionary_add(struct dictionary *dictionary, struct span key, size_t *number)
{
    if (dictionary->count == dictionary->slot_count / 2 && !grow(dictionary))
        return false;
    uint64_t hash = hash_of(key);
    uint32_t *slot = find_slot(dictionary, key, hash);
    if (*slot == 0) {
        struct dictionary_entry entry = {dictionary->keys.length, key.length, hash};
        pdist_append_bytes(&dictionary->keys, key.text, key.length);
        pdist_append_bytes(&dictionary->keys, "", 1);
        if (dictionary->keys.failed)
            return false;
        dictionary->entries[dictionary->count++] = entry;
        *slot = (uint32_t)dictionary->count;
    }
    *number = *slot - 1;
    return true;
}

bool pdist_dictionary_find(const struct dictionary *dictionary, struct span key, size_t *number)
{
    size_t slot = dictionary->count > 0 ? *find_slot(dictionary, key, hash_of(key)) : 0;
    *number = slot - 1;
    return slot != 0;
}

bool pdist_dictionary_has(const struct dictionary *dictionary, struct span key)
{
    size_t ignored;
    return pdist_dictionary_find(dictionary, key, &ignored);
}

struct span pdist_dictionary_key(const struct dictionary *dictionary, size_t number)
{
    const struct dictionary_entry *entry = &dictionary->entries[number];
    return (struct span){dictionary->keys.text + entry->start, entry->length};
}

void pdist_dictionary_clear(struct dictionary *dictionary)
{
    if (dictionary->slots)
        memset(dictionary->slots, 0, dictionary->slot_count * sizeof *dictionary->slots);
    dictionary->count = dictionary->keys.length = 0;
}

void pdist_dictionary_free(struct dictionary *dictionary)
{
    free(dictionary->keys.text);
    free(dictionary->entries);
    free(dictionary->slots);
    *dictionary = (struct dictionary){0};
}
