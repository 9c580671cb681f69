/* The samples and the model of their tail, at even steps on a scale of nines. */
#ifndef PDIST_ANALYSIS_TAIL_PLOT_H
#define PDIST_ANALYSIS_TAIL_PLOT_H

#include "analysis/tail/extrapolation.h"
#include "result/tree.h"

/* Four steps to each nine, from the median to p99.9999999. */
enum { STEPS_A_NINE = 4, NINES_POINTS = 36 };

/* At each step, the value that one sample in so many passes; NaN where it is not known. */
struct nines_plot {
    double one_in[NINES_POINTS], samples[NINES_POINTS], model[NINES_POINTS];
    size_t count;
};

/* For at least one sample. */
void pdist_trace_tail(const struct evidence *evidence, const struct extrapolation *extrapolation,
                      struct nines_plot *plot);
void pdist_put_tail_plot(struct node plots, const struct nines_plot *plot);

#endif
