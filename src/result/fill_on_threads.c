/* Fills the objects of a list side by side. Each worker takes memory from a store of its own, so
 * none waits for another, and the result adopts the stores at the end. */
#include "result/tree.h"

#include <stdlib.h>

#include "base/threads.h"

struct filling {
    struct node list;
    object_filler *fill;
    const void *shared;
    pdist_result *stores; /* one for each worker */
};

static void fill_one(void *shared, size_t index, size_t worker)
{
    const struct filling *filling = shared;
    /* A copy, because the stores of neighbours share a cache line and every value writes to one. */
    pdist_result store = filling->stores[worker];
    filling->fill((struct node){&store, pdist_node_in(filling->list, index).json}, filling->shared,
                  index);
    filling->stores[worker] = store;
}

struct node pdist_put_objects(struct node parent, const char *key, size_t count, size_t threads,
                              object_filler *fill, const void *shared)
{
    struct node list = pdist_put_list(parent, key);
    for (size_t i = 0; i < count; i++)
        pdist_put_object(list, NULL);
    struct filling filling = {list, fill, shared, calloc(threads, sizeof *filling.stores)};
    if (!filling.stores || !list.result || list.result->failed) {
        pdist_mark_failed(list);
        free(filling.stores);
        return list;
    }
    pdist_parallel(threads, count, fill_one, &filling);
    for (size_t worker = 0; worker < threads; worker++) {
        pdist_arena_adopt(&list.result->arena, &filling.stores[worker].arena);
        if (filling.stores[worker].failed)
            pdist_mark_failed(list);
    }
    free(filling.stores);
    return list;
}
