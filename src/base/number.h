/* Decimal text to the nearest double, several times faster than strtod. */
#ifndef PDIST_BASE_NUMBER_H
#define PDIST_BASE_NUMBER_H

#include "base/span.h"

/* Reads the number that starts at `text`: an optional sign, digits with an optional point, and an
 * optional exponent. Returns its end, or NULL if there is none. A number too large for a double
 * gives an infinity. Eight bytes from the number's end must be readable. */
const char *pdist_scan_number(const char *text, double *value);

/* Whether the text is empty, or stands for a number that is not there. */
static inline bool means_missing(struct span text)
{
    return is_one_of(text, "|na|n/a|#n/a|<na>|nan|-nan|null|none|-|");
}

/* The leading 64 bits of 10^q, rounded down, at index q + MAX_POWER. */
enum { MAX_POWER = 100 };
extern const uint64_t pdist_powers_of_ten[2 * MAX_POWER + 1];

#endif
