/* Seeded random numbers. */
#ifndef PDIST_NUMERIC_RANDOM_H
#define PDIST_NUMERIC_RANDOM_H

#include "base/common.h"

struct random {
    uint64_t state;
};

/* Each (seed, stream) starts its own sequence. Work that is shared among threads uses a stream per
 * task, so that the threads change nothing. */
struct random pdist_random_start(uint64_t seed, uint64_t stream);

uint64_t pdist_random_bits(struct random *random);
double pdist_random_uniform(struct random *random); /* strictly between 0 and 1 */
void pdist_random_normals(struct random *random, double *values, size_t count);

#endif
