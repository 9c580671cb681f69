/* The reference is the C library's strtod, which rounds correctly. */
#include "base/number.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/digits.h"
#include "base/span.h"
#include "reading.h"

enum { TRIALS = 300000, TEXT_BYTES = 128 };

static void assert_as_strtod(const char *number)
{
    char text[TEXT_BYTES + PADDING] = {0}, *want_end;
    memcpy(text, number, strlen(number) + 1);
    double got = 0, want = strtod(text, &want_end);
    const char *end = pdist_scan_number(text, &got);
    if (end != want_end || got != want || !signbit(got) != !signbit(want))
        ck_abort_msg("%s gives %a, not %a, or ends elsewhere", text, got, want);
}

static const char *const edges[] = {
    "0",
    "-0",
    "+1",
    "1.",
    ".5",
    "-.5e1",
    "1e",
    "1e+",
    "1E5x",
    "1.2.3",
    "12345678",
    "123456789",
    "1234567812345678",
    "9007199254740992",
    "9007199254740993",
    "9007199254740995",
    "9999999999999999999",
    "18446744073709551616",
    "1e22",
    "1e23",
    "0e99",
    "0e999",
    "1e999",
    "1e-999",
    "4.9e-324",
    "2.2250738585072011e-308",
    "1.7976931348623157e308",
    "1e99999999999999999999",
    "0.00000000000000000000000012345678901234567",
    "00000000000000000000001",
    "0.99999999999999999",
    "7\xb9",
    "7:",
    "7/",
    "1.00000000000000011102230246251565404236316680908203125",
    "1.00000000000000011102230246251565404236316680908203126",
};

START_TEST(edge_cases_round_correctly)
{
    assert_as_strtod(edges[_i]);
}
END_TEST

static const char *const non_numbers[] = {"", "-", ".", "+.", "e5", "--1", " 1", "inf", "nan"};

START_TEST(other_text_is_no_number)
{
    char text[PADDING] = {0};
    memcpy(text, non_numbers[_i], strlen(non_numbers[_i]));
    double value;
    ck_assert_ptr_null(pdist_scan_number(text, &value));
}
END_TEST

START_TEST(random_digits_round_correctly)
{
    uint64_t state = 1;
    for (int i = 0; i < TRIALS; i++) {
        char text[TEXT_BYTES];
        size_t length = 2 + next_random(&state) % 22;
        for (size_t j = 0; j < length; j++)
            text[j] = (char)('0' + next_random(&state) % 10);
        text[next_random(&state) % length] = '.';
        text[length] = '\0';
        assert_as_strtod(text);
        snprintf(text + length, sizeof text - length, "e%d",
                 (int)(next_random(&state) % 261) - 130);
        assert_as_strtod(text);
    }
}
END_TEST

START_TEST(short_whole_numbers_are_read_up_to_their_eighth_digit)
{
    uint64_t state = 1;
    for (size_t i = 0; i < 2000; i++) {
        char text[PADDING] = {0};
        size_t length = i % 11, wanted = min_size(length, 8);
        for (size_t j = 0; j < length; j++)
            text[j] = (char)('0' + next_random(&state) % 10);
        text[length] = "\n.e/:,\xb5"[i % 7];
        double value;
        ck_assert_uint_eq(scan_short_whole(text, &value), wanted);
        text[wanted] = '\0';
        ck_assert_double_eq(value, strtod(text, NULL));
    }
}
END_TEST

/* Halfway between two doubles is where a shortcut would go wrong. */
START_TEST(near_ties_round_correctly)
{
    uint64_t state = 2;
    for (int i = 0; i < TRIALS; i++) {
        char text[TEXT_BYTES];
        uint64_t tie = next_random(&state) >> 10 | UINT64_C(1) << 53 | 1;
        snprintf(text, sizeof text, "%" PRIu64, (tie << i % 10) + (uint64_t)(i % 3) - 1);
        assert_as_strtod(text);
        int exponent = (int)(next_random(&state) % 500) - 300;
        snprintf(text, sizeof text, "%.*Le", 16 + i % 3, ldexpl((long double)tie, exponent));
        assert_as_strtod(text);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, edge_cases_round_correctly, edges);
    add_table_test(tests, other_text_is_no_number, non_numbers);
    tcase_add_test(tests, random_digits_round_correctly);
    tcase_add_test(tests, short_whole_numbers_are_read_up_to_their_eighth_digit);
    tcase_add_test(tests, near_ties_round_correctly);
}
