#include "input/frame/cells.h"

#include <time.h>

#include "input/chunks.h"
#include "input/table/row.h"

/* The years 1 to 9999, which a date of four digits can spell, in seconds since 1970. */
static const double FIRST_TIME = -62135596800.0, LAST_TIME = 253402300799.0;

static pdist_status refuse_column(struct builder *builder, const pdist_column *column,
                                  const char *why)
{
    return pdist_fail(builder->failure, PDIST_BAD_ARGUMENT, "%s: the column '%.60s' %s",
                      builder->label, column->name, why);
}

static pdist_status check_texts(const pdist_column *column, size_t rows, struct builder *builder)
{
    for (size_t i = 0; i < column->text_count; i++) {
        if (!column->texts || !column->texts[i])
            return refuse_column(builder, column, "has a text that is NULL; give each one");
        if (strnlen(column->texts[i], MAX_ROW_BYTES + 1) > MAX_ROW_BYTES)
            return pdist_fail(builder->failure, PDIST_OVER_LIMIT,
                              "%s: a text of '%.60s' is longer than %d KiB; leave the column out",
                              builder->label, column->name, MAX_ROW_BYTES >> 10);
    }
    const int32_t *indices = column->cells;
    for (size_t row = 0; row < rows; row++)
        if (indices[row] >= 0 && (size_t)indices[row] >= column->text_count)
            return refuse_column(builder, column, "has an index past its texts; check text_count");
    return PDIST_OK;
}

static pdist_status check_column(const pdist_column *column, size_t rows, struct builder *builder)
{
    if (!column->name)
        return pdist_fail(builder->failure, PDIST_BAD_ARGUMENT,
                          "%s: a column has no name; give each one", builder->label);
    if ((unsigned)column->type > PDIST_COLUMN_TIMES)
        return refuse_column(builder, column, "has an unknown type; give a pdist_column_type");
    if (!column->cells && rows > 0)
        return refuse_column(builder, column, "has no cells; give one for each row");
    if (column->unit && !(holds_numbers(column) && *column->unit && pdist_is_utf8(column->unit)))
        return refuse_column(builder, column, "cannot have that unit; give numbers one such as ms");
    for (size_t row = 0; column->type == PDIST_COLUMN_TIMES && row < rows; row++)
        if (number_in(column, row) < FIRST_TIME || number_in(column, row) > LAST_TIME)
            return refuse_column(builder, column,
                                 "has a time outside the years 1 to 9999; give seconds since 1970");
    return column->type == PDIST_COLUMN_TEXTS ? check_texts(column, rows, builder) : PDIST_OK;
}

pdist_status pdist_check_frame(const struct frame *frame, struct builder *builder)
{
    if (frame->width > MAX_COLUMNS)
        return pdist_fail(builder->failure, PDIST_OVER_LIMIT,
                          "%s: there are more than %d columns; put one sample in each row",
                          builder->label, MAX_COLUMNS);
    pdist_status status = PDIST_OK;
    for (size_t i = 0; status == PDIST_OK && i < frame->width; i++)
        status = check_column(&frame->columns[i], frame->rows, builder);
    if (status == PDIST_OK && (frame->width == 0 || frame->rows == 0))
        return pdist_builder_refuse_empty(builder, "there are no samples; give at least one");
    return status;
}

void pdist_append_frame_text(struct buffer *text, const char *cell)
{
    size_t plain = strcspn(cell, "\",#\r\n");
    if (cell[plain])
        pdist_append_quoted(text, span_of(cell));
    else
        pdist_append_bytes(text, cell, plain);
}

/* Runs, counts and statuses are integers in every row, and printf is several times slower. */
static void append_integer(struct buffer *text, int64_t integer)
{
    char digits[sizeof "-9223372036854775807"], *end = digits + sizeof digits, *at = end;
    for (int64_t rest = integer < 0 ? -integer : integer; at == end || rest > 0; rest /= 10)
        *--at = (char)('0' + rest % 10);
    if (integer < 0)
        *--at = '-';
    pdist_append_bytes(text, at, (size_t)(end - at));
}

/* In UTC, and as short as it can be: a date alone stands for its midnight. */
static void append_time(struct buffer *text, double seconds)
{
    enum { MICROSECONDS = 1000000 };
    long micro = lround((seconds - floor(seconds)) * MICROSECONDS);
    time_t whole = (time_t)floor(seconds) + micro / MICROSECONDS;
    micro %= MICROSECONDS;
    struct tm date = {0};
    gmtime_r(&whole, &date);
    pdist_append(text, "%04d-%02d-%02d", date.tm_year + 1900, date.tm_mon + 1, date.tm_mday);
    if (date.tm_hour || date.tm_min || date.tm_sec || micro)
        pdist_append(text, " %02d:%02d:%02d", date.tm_hour, date.tm_min, date.tm_sec);
    if (micro)
        pdist_append(text, ".%06ld", micro);
}

void pdist_append_frame_cell(struct buffer *text, const pdist_column *column, size_t row)
{
    if (column->type == PDIST_COLUMN_TEXTS) {
        int32_t index = ((const int32_t *)column->cells)[row];
        if (index >= 0)
            pdist_append_frame_text(text, column->texts[index]);
        return;
    }
    double number = number_in(column, row);
    if (isnan(number))
        return;
    if (column->type == PDIST_COLUMN_INTEGERS)
        append_integer(text, ((const int64_t *)column->cells)[row]);
    else if (column->type == PDIST_COLUMN_TIMES)
        append_time(text, number);
    else if (fabs(number) < 0x1p53 && number == floor(number))
        append_integer(text, (int64_t)number);
    else
        pdist_append(text, "%s", pdist_say_exactly(number).text);
}
