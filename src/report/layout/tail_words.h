/* What the report on one tail and the overview of many both say. */
#ifndef PDIST_REPORT_LAYOUT_TAIL_WORDS_H
#define PDIST_REPORT_LAYOUT_TAIL_WORDS_H

#include "report/document.h"
#include "result/tree.h"

/* The report leads with this percentile, which service objectives often name. */
static const double USUAL_OBJECTIVE = 99.9;

#define QUOTE_THE_TAIL "Quote that percentile with its interval, and the worst sample beside it."
#define ALLOW_FOR_WORST "Allow for that in time limits, or find the cause{? with {pdist explain}}."

/* In a sentence each value has a unit of its own, as a tail may span several. */
static const struct notation IN_PROSE = {1, NULL, 0};

/* A value of the series with its unit, in a column or in a sentence. A dash for NaN. */
struct phrase pdist_say_in_tail(const struct datum *series, double value, struct notation column);
struct phrase pdist_say_in_tail_prose(const struct datum *series, double value);

bool pdist_is_censored_row(const struct datum *row);

const char *pdist_sign_of_bound(bool is_lower_bound, double value);

struct phrase pdist_say_percentile(const struct datum *row);

/* The row nearest to the usual objective, from below, that has a value; or NULL. */
const struct datum *pdist_featured_row(const struct datum *rows);

/* How many times the median a row's value is, if that is worth saying; or 0. */
double pdist_times_the_median(const struct datum *series, const struct datum *row);

/* What stands before the value of a row in a sentence. */
const char *pdist_say_basis(const struct datum *series, const struct datum *row);

/* "in 1 day", or "of 1,000,000 samples". */
struct phrase pdist_say_horizon(const struct datum *worst);

#endif
