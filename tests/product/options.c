/* Options, and what a failed call leaves behind. */
#include <unistd.h>

#include "session.h"

static const struct {
    const char *name, *value;
} bad_options[] = {
    {"no-such-option", "1"}, {"alpha", "0"},
    {"alpha", "nan"},        {"alpha", "0,05"},
    {"alpha", ""},           {"threads", "0"},
    {"threads", "-1"},       {"threads", "2x"},
    {"quantiles", "101"},    {"quantiles", "99,"},
    {"quantile-type", "5"},  {"unit", "\xff"},
    {"pool", "\033[31m\n"},  {"seed", "18446744073709551616"},
};

START_TEST(a_bad_option_is_named_in_one_clean_line)
{
    struct session session = start_session();
    assert_status(pdist_set_option(session.context, bad_options[_i].name, bad_options[_i].value),
                  PDIST_BAD_ARGUMENT);
    const char *message = pdist_error_message(session.context);
    ck_assert_ptr_nonnull(strstr(message, bad_options[_i].name));
    ck_assert_ptr_null(strpbrk(message, "\033\n\xff"));
    assert_ok(pdist_set_option(session.context, "alpha", "0.01"));
    ck_assert_str_eq(pdist_error_message(session.context), "");
    end_session(&session);
}
END_TEST

static double p90_after(struct session *session, const char *type, pdist_status expected)
{
    assert_status(pdist_set_option(session->context, "quantile-type", type), expected);
    assert_ok(analyse(session, pdist_describe));
    return number_at(session, "series/0/quantiles/p90");
}

START_TEST(an_option_holds_until_it_is_replaced_or_restored)
{
    struct session session = start_session();
    assert_ok(read_text(&session, "10\n20\n30\n40\n"));
    assert_near(p90_after(&session, "1", PDIST_OK), 40, 0);
    assert_near(p90_after(&session, "5", PDIST_BAD_ARGUMENT), 40, 0);
    assert_near(p90_after(&session, NULL, PDIST_OK), 37, 1e-15);
    end_session(&session);
}
END_TEST

START_TEST(input_options_are_copied_and_apply_to_later_reads)
{
    struct session session = start_session();
    for (char column[] = "a"; column[0] <= 'b';) {
        assert_ok(pdist_set_option(session.context, "column", column));
        column[0]++;
        assert_ok(read_text(&session, "a,b\n1,10\n3,30\n"));
    }
    assert_ok(analyse(&session, pdist_describe));
    assert_near(number_at(&session, "series/a/mean"), 2, 0);
    assert_near(number_at(&session, "series/b/mean"), 20, 0);
    end_session(&session);
}
END_TEST

START_TEST(a_failed_read_leaves_the_data_as_it_was)
{
    struct session session = start_session();
    assert_ok(read_text(&session, "name,time\na,1\na,3\n"));
    assert_status(read_text(&session, "name,time\na,5\nb,6\nb,oops\n"), PDIST_BAD_INPUT);
    ck_assert_ptr_nonnull(strstr(pdist_error_message(session.context), "memory:4"));
    assert_status(pdist_read_file(session.context, session.data, "no/such/file"), PDIST_IO_ERROR);
    assert_ok(analyse(&session, pdist_describe));
    size_t count = 0;
    assert_ok(pdist_result_count(session.result, "series", &count));
    ck_assert_uint_eq(count, 1);
    assert_near(number_at(&session, "series/a/n"), 2, 0);
    end_session(&session);
}
END_TEST

START_TEST(a_pipe_is_read_and_left_open)
{
    int ends[2];
    ck_assert(pipe(ends) == 0 && write(ends[1], "1\n5\n", 4) == 4 && close(ends[1]) == 0);
    struct session session = start_session();
    assert_ok(pdist_read_fd(session.context, session.data, ends[0], "pipe"));
    ck_assert_int_eq(close(ends[0]), 0);
    assert_ok(analyse(&session, pdist_describe));
    assert_near(number_at(&session, "series/0/mean"), 3, 0);
    end_session(&session);
}
END_TEST

START_TEST(an_unknown_format_gives_no_text)
{
    struct session session = start_session();
    assert_ok(read_text(&session, "1\n2\n"));
    assert_ok(analyse(&session, pdist_describe));
    char stale[] = "stale", *text = stale;
    assert_status(pdist_render(session.context, session.result, "morse", &text),
                  PDIST_BAD_ARGUMENT);
    ck_assert_ptr_null(text);
    ck_assert_ptr_nonnull(strstr(pdist_error_message(session.context), "morse"));
    end_session(&session);
}
END_TEST

START_TEST(every_status_has_its_own_text)
{
    for (int status = PDIST_OK; status <= PDIST_WRONG_TYPE; status++)
        for (int other = -1; other < status; other++)
            ck_assert_str_ne(pdist_status_text((pdist_status)status),
                             pdist_status_text((pdist_status)other));
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, a_bad_option_is_named_in_one_clean_line, bad_options);
    tcase_add_test(tests, an_option_holds_until_it_is_replaced_or_restored);
    tcase_add_test(tests, input_options_are_copied_and_apply_to_later_reads);
    tcase_add_test(tests, a_failed_read_leaves_the_data_as_it_was);
    tcase_add_test(tests, a_pipe_is_read_and_left_open);
    tcase_add_test(tests, an_unknown_format_gives_no_text);
    tcase_add_test(tests, every_status_has_its_own_text);
}
