/* Watches the bytes of an input go by for a line that matches --sanity. */
#ifndef PDIST_INPUT_SANITY_H
#define PDIST_INPUT_SANITY_H

#include <regex.h>

#include "base/span.h"
#include "base/text.h"

/* Starts zeroed but for the pattern, which is compiled with REG_NEWLINE. */
struct sanity {
    regex_t pattern;
    struct buffer unfinished; /* the line that the bytes so far end in; the owner frees it */
    bool found;
};

/* Empty `bytes` say that the input has ended. */
void pdist_watch(struct sanity *sanity, struct span bytes);

#endif
