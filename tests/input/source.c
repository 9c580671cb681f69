/* Bytes arrive whole, from any origin, or the input is refused. zlib writes the gzip data. */
#include "input/source.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include "reading.h"

static struct buffer random_lines(size_t count)
{
    struct buffer text = {0};
    uint64_t state = 3;
    for (size_t i = 0; i < count; i++)
        pdist_append(&text, "%u\n", (unsigned)(next_random(&state) % 1000000));
    return text;
}

/* The member has every optional field of a header. */
static void append_member(struct buffer *packed, const char *text, size_t size, int level)
{
    Bytef name[] = "samples.csv", comment[] = "a comment", extra[] = "ab\2\0cd";
    gz_header header = {
        .name = name, .comment = comment, .extra = extra, .extra_len = 6, .hcrc = 1};
    z_stream stream = {.next_in = (const Bytef *)text, .avail_in = (uInt)size};
    ck_assert_int_eq(deflateInit2(&stream, level, Z_DEFLATED, 31, 8, Z_DEFAULT_STRATEGY), Z_OK);
    deflateSetHeader(&stream, &header);
    stream.avail_out = (uInt)deflateBound(&stream, size);
    Bytef *member = stream.next_out = malloc(stream.avail_out);
    ck_assert_int_eq(deflate(&stream, Z_FINISH), Z_STREAM_END);
    pdist_append_bytes(packed, (const char *)member, stream.total_out);
    deflateEnd(&stream);
    free(member);
}

/* Reads everything, and on success asserts that it is `expected`. */
static pdist_status drain(struct origin origin, struct buffer expected)
{
    struct source *source;
    struct failure failure;
    char *bytes = malloc(expected.length + 1000);
    size_t got = 0;
    pdist_status status = pdist_source_open(origin, &source, &failure);
    if (status == PDIST_OK)
        status = pdist_source_read(source, bytes, expected.length + 1000, &got, &failure);
    ck_assert(status != PDIST_OK ||
              (got == expected.length && memcmp(bytes, expected.text, got) == 0));
    pdist_source_close(source);
    free(bytes);
    return status;
}

static pdist_status drain_memory(const char *bytes, size_t size, struct buffer expected)
{
    return drain((struct origin){.label = "in", .bytes = bytes, .size = size}, expected);
}

START_TEST(every_truncation_is_refused)
{
    struct buffer text = random_lines(200), packed = {0};
    append_member(&packed, text.text, 500, _i);
    size_t first_member = packed.length;
    append_member(&packed, text.text + 500, text.length - 500, _i);
    ck_assert_int_eq(drain_memory(packed.text, packed.length, text), PDIST_OK);
    for (size_t size = 2; size < packed.length; size++)
        if (size != first_member)
            ck_assert_int_eq(drain_memory(packed.text, size, text), PDIST_BAD_INPUT);
    free(text.text);
    free(packed.text);
}
END_TEST

/* A few bits, such as those that pad the last block, mean nothing. */
START_TEST(no_flipped_bit_changes_the_bytes)
{
    struct buffer text = random_lines(100), packed = {0};
    append_member(&packed, text.text, text.length, 6);
    unsigned char *bytes = (unsigned char *)packed.text;
    size_t harmless = 0;
    for (size_t bit = 16; bit < 8 * packed.length; bit++) {
        bytes[bit / 8] ^= (unsigned char)(1 << bit % 8);
        pdist_status status = drain_memory(packed.text, packed.length, text);
        if (status == PDIST_OK)
            harmless++;
        else
            ck_assert_int_eq(status, PDIST_BAD_INPUT);
        bytes[bit / 8] ^= (unsigned char)(1 << bit % 8);
    }
    ck_assert_uint_lt(harmless, 16);
    free(text.text);
    free(packed.text);
}
END_TEST

START_TEST(text_after_the_last_member_is_refused)
{
    struct buffer text = random_lines(10), packed = {0};
    append_member(&packed, text.text, text.length, 6);
    for (int i = 0; i < 20; i++) {
        pdist_append(&packed, "7");
        ck_assert_int_eq(drain_memory(packed.text, packed.length, text), PDIST_BAD_INPUT);
    }
    free(text.text);
    free(packed.text);
}
END_TEST

START_TEST(zeros_may_end_the_input_but_hide_nothing)
{
    static const size_t sizes[] = {1, 9, 512, 300000};
    struct buffer text = random_lines(10), packed = {0};
    append_member(&packed, text.text, text.length, 6);
    for (size_t i = 0; i < sizes[_i]; i++)
        pdist_append_bytes(&packed, "", 1);
    ck_assert_int_eq(drain_memory(packed.text, packed.length, text), PDIST_OK);
    append_member(&packed, text.text, text.length, 6);
    ck_assert_int_eq(drain_memory(packed.text, packed.length, text), PDIST_BAD_INPUT);
    free(text.text);
    free(packed.text);
}
END_TEST

/* The first member is stored as it is, so its size puts each byte of its trailer and of the next
 * header in turn at the edge of the source's 128 KiB buffer. */
START_TEST(members_may_meet_anywhere)
{
    struct buffer text = random_lines(20000);
    for (size_t cut = (128 << 10) - 150; cut < 128 << 10; cut++) {
        struct buffer packed = {0};
        append_member(&packed, text.text, cut, 0);
        append_member(&packed, "", 0, 6);
        append_member(&packed, text.text + cut, text.length - cut, 6);
        ck_assert_int_eq(drain_memory(packed.text, packed.length, text), PDIST_OK);
        free(packed.text);
    }
    free(text.text);
}
END_TEST

START_TEST(a_pipe_that_does_not_block_is_read_to_its_end)
{
    struct buffer text = random_lines(200000), packed = {0};
    append_member(&packed, text.text, text.length, 1);
    struct buffer sent = _i ? packed : text;
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    pid_t writer = fork();
    if (writer == 0) {
        close(ends[0]);
        for (size_t at = 0, size = 1; at < sent.length; at += size++)
            if (write(ends[1], sent.text + at, min_size(size, sent.length - at)) < 0)
                break;
        _exit(0);
    }
    close(ends[1]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    ck_assert_int_eq(drain((struct origin){.label = "in", .fd = ends[0]}, text), PDIST_OK);
    close(ends[0]);
    waitpid(writer, NULL, 0);
    free(text.text);
    free(packed.text);
}
END_TEST

START_TEST(a_late_gzip_fault_fails_the_whole_read)
{
    struct buffer text = random_lines(300000), packed = {0};
    append_member(&packed, text.text, text.length, 1);
    struct reading reading = start_reading("threads=3");
    ck_assert_int_eq(read_bytes(reading, packed.text, packed.length - 1), PDIST_BAD_INPUT);
    assert_message_has(reading, "in: the gzip data is cut short");
    packed.text[packed.length - 6] ^= 1;
    ck_assert_int_eq(read_bytes(reading, packed.text, packed.length), PDIST_BAD_INPUT);
    assert_message_has(reading, "in: the gzip data is corrupt");
    assert_data(reading, "");
    end_reading(reading);
    free(text.text);
    free(packed.text);
}
END_TEST

/* Members of blank lines, which no limit on samples would ever stop. Long ones are quick to read.
 */
START_TEST(endless_inflation_is_refused)
{
    enum { MEMBER_BYTES = 4 << 20, MEMBERS = 80, LINE_BYTES = 16 << 10 };
    char *blanks = calloc(MEMBER_BYTES, 1);
    for (size_t i = 0; i < MEMBER_BYTES; i++)
        blanks[i] = (i + 1) % LINE_BYTES == 0 ? '\n' : ' ';

    struct buffer member = {0}, packed = {0};
    append_member(&member, blanks, MEMBER_BYTES, 6);
    append_member(&packed, "1\n2\n", 4, 6);
    for (int i = 0; i < MEMBERS; i++)
        pdist_append_bytes(&packed, member.text, member.length);
    struct reading reading = start_reading("");
    ck_assert_int_eq(read_bytes(reading, packed.text, packed.length), PDIST_OVER_LIMIT);
    assert_message_has(reading, "zcat");
    end_reading(reading);
    free(blanks);
    free(member.text);
    free(packed.text);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, endless_inflation_is_refused);
    tcase_add_loop_test(tests, every_truncation_is_refused, 0, 2);
    tcase_add_test(tests, no_flipped_bit_changes_the_bytes);
    tcase_add_test(tests, text_after_the_last_member_is_refused);
    tcase_add_loop_test(tests, zeros_may_end_the_input_but_hide_nothing, 0, 4);
    tcase_add_test(tests, members_may_meet_anywhere);
    tcase_add_loop_test(tests, a_pipe_that_does_not_block_is_read_to_its_end, 0, 2);
    tcase_add_test(tests, a_late_gzip_fault_fails_the_whole_read);
}
