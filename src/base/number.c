/* A number is read as digits * 10^power, and rounded by the first method that is sure:
 *
 *   Clinger (1990)       both factors are exact doubles, so one operation rounds correctly
 *   Eisel-Lemire (2021)  up to 19 digits, unless the product is very near a tie
 *   strtod               everything else
 */
#include "base/number.h"

#include <endian.h>
#include <float.h>
#include <stdlib.h>

#include "base/digits.h"

enum { MAX_DIGITS = 19, MAX_EXACT_POWER = 22, HUGE_EXPONENT = 100000000 };

/* Appends a run of digits to *digits, modulo 2^64, and returns its end. Taking eight bytes at once
 * avoids a branch on the length, which varies from row to row. */
static inline const char *scan_digits(const char *text, uint64_t *digits)
{
    static const uint32_t shifts[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
    for (;; text += 8) {
        uint64_t bytes;
        memcpy(&bytes, text, sizeof bytes);
        bytes = le64toh(bytes) ^ EACH_BYTE('0');
        uint64_t others = mark_non_digits(bytes);
        if (others) {
            unsigned count = (unsigned)__builtin_ctzll(others) / 8;
            *digits = *digits * shifts[count] + join_digits(bytes << 8 << (56 - 8 * count));
            return text + count;
        }
        *digits = *digits * 100000000 + join_digits(bytes);
    }
}

/* Adds the exponent that follows the 'e' at `text` to *power, if there is one. */
static const char *scan_exponent(const char *text, ptrdiff_t *power)
{
    const char *at = text + 1 + (text[1] == '-' || text[1] == '+');
    if (!is_digit(*at))
        return text;
    ptrdiff_t exponent = 0;
    for (; is_digit(*at); at++)
        if (exponent < HUGE_EXPONENT)
            exponent = 10 * exponent + (*at - '0');
    *power += text[1] == '-' ? -exponent : exponent;
    return at;
}

static inline bool round_by_clinger(uint64_t digits, ptrdiff_t power, double *value)
{
    static const double exact[MAX_EXACT_POWER + 1] = {
        1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (FLT_EVAL_METHOD != 0 || digits >> DBL_MANT_DIG || labs(power) > MAX_EXACT_POWER)
        return false;
    double whole = (double)(int64_t)digits;
    *value = power < 0 ? whole / exact[-power] : whole * exact[power];
    return true;
}

static uint64_t high_product(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
    return (uint64_t)(__extension__(unsigned __int128) a * b >> 64);
#else
    uint64_t a_low = a & UINT32_MAX, b_low = b & UINT32_MAX;
    uint64_t middle = (a >> 32) * b_low + (a_low * b_low >> 32);
    uint64_t other_middle = a_low * (b >> 32) + (middle & UINT32_MAX);
    return (a >> 32) * (b >> 32) + (middle >> 32) + (other_middle >> 32);
#endif
}

/* Both the power of ten and the product are cut to 64 bits, so the true product lies in
 * [product, product + 2). That decides the rounding unless a tie lies there too. */
static bool round_by_eisel_lemire(uint64_t digits, ptrdiff_t power, double *value)
{
    if (digits == 0 || labs(power) > MAX_POWER)
        return false;
    int zeros = __builtin_clzll(digits);
    uint64_t product = high_product(digits << zeros, pdist_powers_of_ten[power + MAX_POWER]);
    int dropped = 63 - DBL_MANT_DIG + (int)(product >> 63);
    uint64_t half = UINT64_C(1) << (dropped - 1), rest = product & (2 * half - 1);
    if (rest == half || rest == half - 1)
        return false;
    uint64_t mantissa = (product >> dropped) + (rest > half);
    ptrdiff_t log2_of_power = (power * 217706) >> 16; /* floor(power * log2(10)) */
    ptrdiff_t exponent = log2_of_power + dropped - zeros + DBL_MANT_DIG;
    /* The mantissa's leading bit adds the last 1 to the biased exponent. */
    uint64_t bits = ((uint64_t)(exponent + DBL_MAX_EXP - 2) << (DBL_MANT_DIG - 1)) + mantissa;
    memcpy(value, &bits, sizeof bits);
    return true;
}

static ptrdiff_t count_leading_zeros(const char *text, const char *end)
{
    ptrdiff_t zeros = 0;
    for (; text < end && (*text == '0' || *text == '.'); text++)
        zeros += *text == '0';
    return zeros;
}

const char *pdist_scan_number(const char *text, double *value)
{
    const char *start = text;
    if (*text == '-' || *text == '+')
        start++;
    uint64_t digits = 0;
    const char *end = scan_digits(start, &digits);
    ptrdiff_t count = end - start, power = 0;
    if (*end == '.') {
        const char *fraction = end + 1;
        end = scan_digits(fraction, &digits);
        power = fraction - end;
        count -= power;
    }
    if (count == 0)
        return NULL;
    bool fits = count <= MAX_DIGITS || count - count_leading_zeros(start, end) <= MAX_DIGITS;
    if (*end == 'e' || *end == 'E')
        end = scan_exponent(end, &power);

    double magnitude;
    if (!fits || !(round_by_clinger(digits, power, &magnitude) ||
                   round_by_eisel_lemire(digits, power, &magnitude)))
        magnitude = strtod(start, NULL);
    *value = *text == '-' ? -magnitude : magnitude;
    return end;
}
