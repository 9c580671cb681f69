#include "numeric/random.h"

#include <gsl/gsl_randist.h>

/* SplitMix64 (Steele, Lea and Flood 2014): a counter, scrambled. */
uint64_t pdist_random_bits(struct random *random)
{
    uint64_t z = random->state += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

struct random pdist_random_start(uint64_t seed, uint64_t stream)
{
    struct random random = {seed};
    random.state = pdist_random_bits(&random) ^ stream;
    random.state = pdist_random_bits(&random);
    return random;
}

double pdist_random_uniform(struct random *random)
{
    return ((double)(pdist_random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

static unsigned long next_word(void *random)
{
    return (unsigned long)(pdist_random_bits(random) >> 32);
}

static double next_uniform(void *random)
{
    return pdist_random_uniform(random);
}

void pdist_random_normals(struct random *random, double *values, size_t count)
{
    static const gsl_rng_type type = {
        .name = "splitmix64", .max = UINT32_MAX, .get = next_word, .get_double = next_uniform};
    const gsl_rng source = {&type, random};
    for (size_t i = 0; i < count; i++)
        values[i] = gsl_ran_gaussian_ziggurat(&source, 1);
}
