#include "sample/clock.h"

#include <math.h>
#include <time.h>

static const double HOUR = 3600, DAY = 86400;
static const double YEAR_10000 = 253402300800;

/* A time without a zone is read as UTC, so this gives back the local one. Clocks go back between
 * Thursday and Sunday, in the autumn of either hemisphere, to between 23:00 and 03:00. */
static bool clocks_may_go_back_to(double time)
{
    enum { SUNDAY = 0, THURSDAY = 4 };
    enum { FEBRUARY = 1, APRIL = 3, SEPTEMBER = 8, NOVEMBER = 10 };
    struct tm date;
    if (!(time >= 0 && time < YEAR_10000) || !gmtime_r(&(time_t){(time_t)time}, &date))
        return false;
    return (date.tm_hour == 23 || date.tm_hour <= 3) &&
           (date.tm_wday == SUNDAY || date.tm_wday >= THURSDAY) &&
           ((date.tm_mon >= FEBRUARY && date.tm_mon <= APRIL) ||
            (date.tm_mon >= SEPTEMBER && date.tm_mon <= NOVEMBER));
}

/* Walks from `oldest` by `stride`. Returns as pdist_unfold_times does. */
static double last_fold(const double *oldest, ptrdiff_t stride, size_t count)
{
    double fold = NAN;
    for (const double *at = oldest; count > 1; count--, at += stride) {
        if (at[stride] >= *at)
            continue;
        if (!(*at - at[stride] < HOUR) || !clocks_may_go_back_to(at[stride]) || *at - fold < DAY)
            return NAN;
        fold = at[stride];
    }
    return fold;
}

double pdist_unfold_times(double *times, size_t count)
{
    if (count < 2)
        return NAN;
    ptrdiff_t rises = 0;
    for (size_t i = 1; i < count; i++)
        rises += (times[i] > times[i - 1]) - (times[i] < times[i - 1]);
    ptrdiff_t stride = rises < 0 ? -1 : 1;
    double *oldest = rises < 0 ? times + count - 1 : times;
    double fold = last_fold(oldest, stride, count), shift = 0, before = *oldest;
    for (ptrdiff_t i = 0; !isnan(fold) && i < (ptrdiff_t)count; i++) {
        shift += oldest[i * stride] < before ? HOUR : 0;
        before = oldest[i * stride];
        oldest[i * stride] += shift;
    }
    return fold;
}
