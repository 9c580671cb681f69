/* What a mistyped word was probably meant to be. */
#ifndef PDIST_CLI_SUGGEST_H
#define PDIST_CLI_SUGGEST_H

#include <stddef.h>

/* Starts with only `typed` set. */
struct suggestion {
    const char *typed;
    const char *word; /* the nearest word so far; NULL while none is near enough */
    size_t distance;
};

void consider_word(struct suggestion *suggestion, const char *word);

#endif
