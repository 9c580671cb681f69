/* Confidence intervals from an estimate. Timings are skewed, so the two ends differ in length. */
#ifndef PDIST_STATS_INTERVALS_H
#define PDIST_STATS_INTERVALS_H

#include "sample/evidence.h"
#include "sample/moments.h"
#include "stats/estimate.h"

/* Each misses with probability `alpha`. The estimate is that of the same samples and statistic. */
struct interval pdist_mean_interval(const struct sorted *sorted, const struct moments *moments,
                                    struct estimate mean, double alpha);
struct interval pdist_quantile_interval(const struct sorted *sorted, double percent,
                                        struct estimate quantile, double alpha);

/* Those two for any evidence. Of buckets, they reach as far as the samples' places within them
 * could take the figure, which may be without end. */
struct interval pdist_evidence_mean_interval(const struct evidence *evidence,
                                             const struct moments *moments, struct estimate mean,
                                             double alpha);
struct interval pdist_evidence_quantile_interval(const struct evidence *evidence, double percent,
                                                 struct estimate quantile, double alpha);

#endif
