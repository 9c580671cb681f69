#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

/* Choices: a small result takes one page, and a large one wastes little at its end. */
enum { FIRST_BLOCK_BYTES = 4000, LARGEST_BLOCK_BYTES = 1 << 20 };

struct arena_block {
    struct arena_block *previous;
    double room[];
};

void *pdist_arena_take(struct arena *arena, size_t size)
{
    size = (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    if (!arena->last || size > arena->size - arena->used) {
        size_t room =
            max_size(size, min_size(2 * arena->size + FIRST_BLOCK_BYTES, LARGEST_BLOCK_BYTES));
        struct arena_block *block = malloc(sizeof *block + room);
        if (!block)
            return NULL;
        block->previous = arena->last;
        *arena = (struct arena){block, 0, room};
    }
    arena->used += size;
    return (char *)arena->last->room + arena->used - size;
}

char *pdist_arena_copy(struct arena *arena, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = pdist_arena_take(arena, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void pdist_arena_adopt(struct arena *arena, struct arena *other)
{
    if (!other->last)
        return;
    struct arena_block *first = other->last;
    while (first->previous)
        first = first->previous;
    first->previous = arena->last;
    *arena = *other;
    *other = (struct arena){0};
}

void pdist_arena_free(struct arena *arena)
{
    for (struct arena_block *block = arena->last, *previous; block; block = previous) {
        previous = block->previous;
        free(block);
    }
    *arena = (struct arena){0};
}
