/* Numbers spelled in full, for programs to read. A large result holds millions of them. */
#ifndef PDIST_BASE_EXACT_DIGITS_H
#define PDIST_BASE_EXACT_DIGITS_H

#include "base/phrase.h"

/* As "%" PRIu64 prints it. phrase.h has pdist_say_exactly() for doubles. */
struct phrase pdist_say_digits(uint64_t count);

#endif
