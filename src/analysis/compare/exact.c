#include "analysis/compare/exact.h"

#include <math.h>

#include "analysis/shared/blind_spots.h"

/* A choice: one sample shows no constancy, and two often agree by chance where a count is an
 * average rounded to a whole number, as Go's B/op is. */
enum { FEWEST_TO_SHOW_CONSTANCY = 3 };

static struct interval range_of(const struct evidence *evidence)
{
    return (struct interval){pdist_evidence_at_rank(evidence, 0).low,
                             pdist_evidence_at_rank(evidence, evidence->sorted.n - 1).high};
}

/* A metric that is declared exact and varies all the same is still decided if its sides do not
 * overlap. */
static bool is_exact(struct sides sides)
{
    enum exactness exactness = sides.old->series->traits.exactness;
    if (exactness != METRIC_COUNT && exactness != METRIC_DECLARED_EXACT)
        return false;
    struct interval old = range_of(sides.old), new = range_of(sides.new);
    bool constant = old.low == old.high && new.low == new.high;
    if (exactness == METRIC_DECLARED_EXACT)
        return constant || old.high < new.low || new.high < old.low;
    if (pdist_may_be_rounding(sides.old->series, new.low - old.low))
        return false;
    return constant && sides.old->sorted.n >= FEWEST_TO_SHOW_CONSTANCY &&
           sides.new->sorted.n >= FEWEST_TO_SHOW_CONSTANCY;
}

bool pdist_contrast_exactly(struct sides sides, double threshold, struct contrast *contrast)
{
    struct contrast *c = contrast;
    if (!is_exact(sides))
        return false;
    c->is_exact = true;
    /* A mean of equal values may be rounded, but a range is not. */
    c->p = range_of(sides.old).low == range_of(sides.new).low ? 1 : 0;
    if (c->old > 0 && c->new >= 0) {
        c->ratio = c->new / c->old;
        c->interval = (struct interval){c->ratio, c->ratio};
    }
    if (c->p == 1 || fabs(c->new - c->old) <= threshold * fabs(c->old))
        c->outcome = SAME;
    else
        c->outcome = (c->new > c->old) == sides.old->series->higher_is_better ? BETTER : WORSE;
    return true;
}
