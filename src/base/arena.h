/* Memory for many small things that are freed together. */
#ifndef PDIST_BASE_ARENA_H
#define PDIST_BASE_ARENA_H

#include "base/common.h"

/* Starts zeroed. */
struct arena {
    struct arena_block *last;
    size_t used, size; /* of the last block */
};

/* Room that never moves, aligned for a pointer or a double; or NULL if memory ran out. */
void *pdist_arena_take(struct arena *arena, size_t size);

/* A copy of `text`, or NULL likewise. */
char *pdist_arena_copy(struct arena *arena, const char *text);

/* Makes `arena` the owner of all that was taken from `other`, which is left empty. */
void pdist_arena_adopt(struct arena *arena, struct arena *other);

void pdist_arena_free(struct arena *arena);

#endif
