/* A radix sort from the lowest digit up, which keeps equal values in their order. */
#include <stdlib.h>

#include "sample/sort.h"
#include "sample/sort_keys.h"

/* A choice: a cache line for each value of a digit stays in cache. */
enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

/* Deals `from` into `to` by one digit of the keys above `low`. */
static void deal_by_digit(const double *values, uint64_t low, unsigned shift, size_t count,
                          const size_t *from, size_t *to)
{
    size_t next[DIGITS] = {0};
    for (size_t i = 0; i < count; i++)
        next[((key_of(values[i]) - low) >> shift) % DIGITS]++;
    for (size_t digit = 0, start = 0; digit < DIGITS; digit++) {
        size_t size = next[digit];
        next[digit] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++)
        to[next[((key_of(values[from[i]]) - low) >> shift) % DIGITS]++] = from[i];
}

size_t *pdist_sorted_order(const double *values, size_t count)
{
    size_t *order = calloc(count + 1, sizeof *order), *spare = calloc(count + 1, sizeof *spare);
    if (!order || !spare) {
        free(order);
        free(spare);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    uint64_t low, span = key_span(values, count, &low);
    for (unsigned shift = 0; shift < bit_length(span); shift += DIGIT_BITS) {
        size_t *dealt = spare;
        deal_by_digit(values, low, shift, count, order, dealt);
        spare = order;
        order = dealt;
    }
    free(spare);
    return order;
}
