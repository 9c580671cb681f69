#include "base/phrase.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/units.h"

/* A double holds 15 digits for sure, and 17 tell it from any other. */
enum { SURE_DIGITS = DBL_DIG, ALL_DIGITS = DBL_DECIMAL_DIG };
static const double WHOLE_DIGITS_END = 1e15; /* from here on, a whole part has unsure digits */
/* Choices of style. An exponent takes over below 0.0001, as in printf's %g. A table shows four
 * digits or more, and beyond seven changes to the unit of its differences. */
enum {
    LOWEST_PLAIN_PLACE = -4,
    USUAL_DIGITS = 4,
    MOST_READABLE_DIGITS = 7,
    MOST_SHARE_DECIMALS = 8
};

/* The power of ten of the first digit. */
static int leading_place(double x)
{
    return x == 0 || !isfinite(x) ? 0 : (int)floor(log10(fabs(x)));
}

/* In the unit that suits a value of `unit_size`. */
static struct notation notation_with_digits(const char *unit, double unit_size, double magnitude,
                                            int digits)
{
    struct notation notation = {1, unit ? unit : "", 0};
    const struct unit *known = unit ? pdist_unit_find(unit, strlen(unit)) : NULL;
    if (known) {
        const struct unit *shown = pdist_unit_for_reading(known, unit_size);
        notation.factor = known->size / shown->size;
        notation.unit = strcmp(shown->name, "us") == 0 ? "\u00b5s" : shown->name;
    }
    int place = leading_place(magnitude * notation.factor);
    if (place < LOWEST_PLAIN_PLACE || place >= SURE_DIGITS)
        notation.decimals = -digits;
    else if (magnitude != 0 && place < digits)
        notation.decimals = digits - 1 - place;
    return notation;
}

struct notation pdist_notation(const char *unit, double magnitude, double detail)
{
    int needed = detail > 0 ? leading_place(magnitude) - leading_place(detail) + 2 : 0;
    /* On a huge offset the unit suits the differences, which would else hide behind zeros. */
    double unit_size =
        needed > MOST_READABLE_DIGITS && needed < SURE_DIGITS ? 10 * detail : magnitude;
    return notation_with_digits(unit, unit_size, magnitude,
                                (int)clamp(needed, USUAL_DIGITS, ALL_DIGITS));
}

struct notation pdist_column_notation(const char *unit, double least, double greatest)
{
    const double widest_ratio =
        1e5; /* a choice: from 0.0100 to 1000 a column is still read at a glance */
    return least > 0 && greatest <= widest_ratio * least
               ? pdist_notation(unit, sqrt(least) * sqrt(greatest), 0)
               : (struct notation){1, NULL, 0};
}

struct notation pdist_in_column(struct notation own, struct notation column)
{
    if (!column.unit || own.decimals < 0)
        return own;
    column.decimals = (int)greater(own.decimals + round(log10(own.factor / column.factor)), 0);
    return column;
}

struct phrase pdist_say_in_column(double value, const char *unit, struct notation column)
{
    enum { DIGITS = 3 };
    if (isnan(value))
        return (struct phrase){"-"};
    if (!column.unit || value == 0)
        return column.unit ? pdist_say_measured((struct notation){1, column.unit, 0}, 0)
                           : pdist_say_value(value, unit);
    return pdist_say_measured(
        pdist_in_column(notation_with_digits(unit, value, value, DIGITS), column), value);
}

/* Puts commas into the whole part, if that has more than `most_plain` digits. */
static struct phrase with_commas(struct phrase plain, size_t most_plain)
{
    size_t sign = plain.text[0] == '-', digits = strspn(plain.text + sign, "0123456789");
    if (digits <= most_plain)
        return plain;
    struct phrase phrase = {{0}};
    for (size_t i = 0, end = 0; plain.text[i] && end + 2 < sizeof phrase.text; i++) {
        if (i > sign && i < sign + digits && (sign + digits - i) % 3 == 0)
            phrase.text[end++] = ',';
        phrase.text[end++] = plain.text[i];
    }
    return phrase;
}

struct phrase pdist_say_bare(struct notation notation, double value)
{
    struct phrase phrase;
    double shown = value * notation.factor + 0.0;
    if (notation.decimals >= 0 && fabs(shown) < 0.5 * pow(10, -notation.decimals))
        shown = 0; /* never "-0.00" */
    if (isnan(shown))
        snprintf(phrase.text, sizeof phrase.text, "?");
    else if (notation.decimals < 0)
        snprintf(phrase.text, sizeof phrase.text, "%.*g", -notation.decimals % 18, shown);
    else if (fabs(shown) >= WHOLE_DIGITS_END)
        snprintf(phrase.text, sizeof phrase.text, "%.4g", shown);
    else
        snprintf(phrase.text, sizeof phrase.text, "%.*f", notation.decimals % 24, shown);
    return with_commas(phrase, USUAL_DIGITS);
}

struct phrase pdist_say_measured(struct notation notation, double value)
{
    struct phrase phrase = pdist_say_bare(notation, value);
    size_t length = strlen(phrase.text);
    if (*notation.unit)
        snprintf(phrase.text + length, sizeof phrase.text - length, " %s", notation.unit);
    return phrase;
}

struct phrase pdist_say_value(double value, const char *unit)
{
    double rounded_up = value / 0.9995; /* 999.7 us is 1.00 ms */
    return pdist_say_measured(notation_with_digits(unit, rounded_up, rounded_up, 3), value);
}

struct phrase pdist_say_amount(double value, const char *unit)
{
    enum { DIGITS = 6 };
    struct notation notation = notation_with_digits(unit, value, value, DIGITS);
    struct phrase bare = pdist_say_bare(notation, value);
    for (size_t end = strlen(bare.text); notation.decimals > 0 && bare.text[--end] == '0';)
        notation.decimals--;
    return pdist_say_measured(notation, value);
}

struct phrase pdist_say_roughly(double value)
{
    return pdist_say_bare(notation_with_digits(NULL, value, value, 2), value);
}

struct phrase pdist_say_count(uint64_t count)
{
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%" PRIu64, count);
    return with_commas(phrase, 3);
}

struct phrase pdist_say_whole(double count)
{
    return count >= 0 && count < WHOLE_DIGITS_END ? pdist_say_count((uint64_t)round(count))
                                                  : pdist_say_value(count, NULL);
}

struct phrase pdist_say_share(double share)
{
    struct phrase phrase;
    if (isnan(share))
        return (struct phrase){"?"};
    double percent = fabs(100 * share) < pow(10, -MOST_SHARE_DECIMALS) ? 0 : 100 * share,
           size = fabs(percent);
    /* Two digits, or one below 1%. What rounds to 10.0 counts as 10. */
    int decimals = size >= 9.95 || size == 0 ? 0 : size >= 0.1 ? 1 : -leading_place(size);
    /* Nearly all must not read as all, unless only a rounding error parts them. */
    if (size >= 99.5 && size < 100 - pow(10, -MOST_SHARE_DECIMALS))
        decimals = -leading_place(100 - size);
    snprintf(phrase.text, sizeof phrase.text, "%.*f%%",
             (int)clamp(decimals, 0, MOST_SHARE_DECIMALS),
             clamp(percent, -WHOLE_DIGITS_END, WHOLE_DIGITS_END));
    return phrase;
}

struct phrase pdist_say_p(double p)
{
    struct phrase phrase = {"<0.001"};
    if (p >= 0.001)
        snprintf(phrase.text, sizeof phrase.text, "%.*f", p < 0.0995 ? 3 : 2, lesser(p, 1));
    return isnan(p) ? (struct phrase){"-"} : phrase;
}

struct phrase pdist_say_about(double count)
{
    double step = greater(pow(10, floor(log10(count)) - 1), 1);
    return pdist_say_whole(ceil(count / step) * step);
}

struct phrase pdist_say_period(double seconds)
{
    static const struct {
        double seconds;
        const char *name;
    } units[] = {{86400, "day"}, {3600, "hour"}, {60, "minute"}, {1, "second"}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        double count = seconds / units[i].seconds;
        if (count < 1 || count != floor(count))
            continue;
        struct phrase phrase;
        snprintf(phrase.text, sizeof phrase.text, "%.40s %s%s", pdist_say_whole(count).text,
                 units[i].name, count == 1 ? "" : "s");
        return phrase;
    }
    return pdist_say_value(seconds, "s");
}

bool pdist_is_date(double time)
{
    const double earliest = 1e8, latest = 1e11; /* the years 1973 and 5138 */
    return time >= earliest && time < latest;
}

struct phrase pdist_say_clock(double time, double known)
{
    const double day = 86400;
    struct phrase phrase = {"?"};
    struct tm date;
    if (pdist_is_date(time) && gmtime_r(&(time_t){(time_t)time}, &date))
        strftime(phrase.text, sizeof phrase.text,
                 floor(time / day) == floor(known / day) ? "%H:%M:%S" : "%Y-%m-%d %H:%M:%S", &date);
    return phrase;
}

const char *pdist_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

struct phrase pdist_say_beside(double value, double other, const char *unit)
{
    const double plainly_apart = 0.05; /* three digits then show the gap to a fifth or better */
    double size = greater(fabs(value), fabs(other)), gap = fabs(value - other);
    return gap > plainly_apart * size ? pdist_say_value(value, unit)
                                      : pdist_say_measured(pdist_notation(unit, size, gap), value);
}
