#include "model/family.h"

#include <string.h>
#include <strings.h>

const struct family *const pdist_families[FAMILY_COUNT] = {
    &pdist_exponential, &pdist_exgauss,   &pdist_beta,  &pdist_maxwell,
    &pdist_normal,      &pdist_lognormal, &pdist_gamma, &pdist_weibull,
};

const struct family *pdist_find_family(const char *name, size_t length)
{
    for (size_t i = 0; i < FAMILY_COUNT; i++)
        if (strlen(pdist_families[i]->name) == length &&
            strncasecmp(pdist_families[i]->name, name, length) == 0)
            return pdist_families[i];
    return NULL;
}
