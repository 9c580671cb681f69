#include "stats/multiplicity.h"

#include <math.h>
#include <stdlib.h>

#include "sample/sort.h"
#include "sample/sorted.h"

bool pdist_adjust_p_values(double *p, size_t count)
{
    double *adjusted = calloc(count + 1, sizeof *adjusted);
    size_t tested = 0;
    for (size_t i = 0; adjusted && i < count; i++)
        if (!isnan(p[i]))
            adjusted[tested++] = p[i];
    struct sorted sorted =
        plain_sorted(adjusted ? pdist_sorted_copy(adjusted, tested, 1) : NULL, tested);
    bool done = sorted.values != NULL;
    for (size_t i = 0; done && i < tested; i++)
        adjusted[i] = clamp((double)(tested - i) * sorted.values[i], i ? adjusted[i - 1] : 0, 1);
    for (size_t i = 0; done && i < count; i++)
        if (!isnan(p[i]))
            p[i] = adjusted[pdist_count_below(&sorted, p[i])];
    pdist_sorted_free(&sorted);
    free(adjusted);
    return done;
}
