#include "input/table/field_cells.h"

#include <endian.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/digits.h"
#include "input/chunks.h"

enum { WORD = sizeof(uint64_t) };

/* As a column's `length`, before its first cell. */
#define NO_CELL SIZE_MAX

/* Up to eight bytes of padded text, the first in the lowest place; zeros stand for the rest. */
static inline uint64_t load_word(const char *text, size_t length)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return le64toh(word) & (length < WORD ? (UINT64_C(1) << 8 * length) - 1 : UINT64_MAX);
}

/* Of texts of at least a word. The last word overlaps the one before it. */
static inline bool are_equal_words(const char *a, const char *b, size_t length)
{
    uint64_t difference = load_word(a + length - WORD, WORD) ^ load_word(b + length - WORD, WORD);
    for (size_t at = 0; at + WORD < length; at += WORD)
        difference |= load_word(a + at, WORD) ^ load_word(b + at, WORD);
    return difference == 0;
}

static inline bool is_text(const struct field_cells *fields, cell_token token, struct span cell,
                           uint64_t head)
{
    const struct cell_text *text = &fields->texts[token];
    const char *bytes = fields->bytes + text->start;
    return text->length == cell.length &&
           (cell.length <= WORD ? load_word(bytes, cell.length) == head
                                : are_equal_words(bytes, cell.text, cell.length));
}

static inline size_t first_slot(struct span cell, uint64_t head)
{
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15); /* 2^64 over the golden ratio */
    uint64_t hash = head * odd;
    for (size_t at = WORD; at < cell.length; at += WORD)
        hash = (hash ^ hash >> 32 ^ load_word(cell.text + min_size(at, cell.length - WORD), WORD)) *
               odd;
    return (size_t)(hash / (UINT64_MAX / TEXT_SLOTS + 1));
}

/* Up to eight digits without a leading zero, so that the number gives the text back. */
static inline bool read_whole(uint64_t head, size_t length, cell_token *token)
{
    if (length == 0 || length > WORD || (length > 1 && (head & UINT8_MAX) == '0'))
        return false;
    uint64_t digits = (head ^ EACH_BYTE('0')) << 8 * (WORD - length);
    if (mark_non_digits(digits))
        return false;
    *token = WHOLE_TOKEN + (cell_token)join_digits(digits);
    return true;
}

static bool add_text(struct field_cells *fields, struct span cell, cell_token *token)
{
    size_t start = fields->byte_count;
    struct cell_text *texts =
        with_capacity(fields->texts, &fields->text_capacity, fields->text_count + 1, sizeof *texts);
    if (!texts)
        return false;
    fields->texts = texts;
    char *bytes =
        with_capacity(fields->bytes, &fields->byte_capacity, start + cell.length + WORD, 1);
    if (!bytes)
        return false;
    fields->bytes = bytes;
    memcpy(bytes + start, cell.text, cell.length);
    memset(bytes + start + cell.length, 0, WORD);
    fields->byte_count += cell.length + 1;
    *token = (cell_token)fields->text_count++;
    texts[*token] = (struct cell_text){.start = (uint32_t)start, .length = (uint32_t)cell.length};
    return true;
}

/* Sets column->token for a cell that is no whole number. */
static inline bool find_text(struct field_cells *fields, struct field_column *column,
                             struct span cell, uint64_t head)
{
    if (column->shared == MAX_SHARED_TEXTS)
        return add_text(fields, cell, &column->token);
    size_t slot = first_slot(cell, head);
    for (; column->slots[slot]; slot = (slot + 1) % TEXT_SLOTS) {
        column->token = column->slots[slot] - 1;
        if (is_text(fields, column->token, cell, head))
            return true;
    }
    if (!add_text(fields, cell, &column->token))
        return false;
    column->slots[slot] = column->token + 1;
    column->shared++;
    return true;
}

static inline void fill_tokens(struct field_column *column, size_t count)
{
    for (size_t i = column->filled; i < count; i++)
        column->tokens[i] = column->token;
    column->filled = count;
}

bool pdist_take_field_cells(const struct plan *plan, const struct span *cells, size_t number,
                            struct field_cells *fields)
{
    struct field_column *column = fields->columns;
    for (size_t i = 0, count = plan->field_count; i < count; i++, column++) {
        struct span cell = cells[plan->fields[i]];
        uint64_t head = load_word(cell.text, cell.length);
        if (head == column->head && cell.length == column->length &&
            (cell.length <= WORD || is_text(fields, column->token, cell, head)))
            continue;
        if (column->length != NO_CELL)
            fill_tokens(column, number);
        column->head = head;
        column->length = cell.length;
        if (!read_whole(head, cell.length, &column->token) &&
            !find_text(fields, column, cell, head))
            return false;
    }
    return true;
}

void pdist_end_field_cells(struct field_cells *fields, size_t count)
{
    for (size_t i = 0; i < fields->column_count; i++)
        if (fields->columns[i].filled > 0)
            fill_tokens(&fields->columns[i], count);
}

static bool add_columns(struct field_cells *fields, size_t count, size_t most)
{
    if (!fields->memos)
        fields->memos = calloc(MEMOS, sizeof *fields->memos);
    struct field_column *columns =
        fields->memos ? reallocarray(fields->columns, count, sizeof *columns) : NULL;
    if (!columns)
        return false;
    fields->columns = columns;
    for (; fields->column_count < count; fields->column_count++) {
        struct field_column *column = &columns[fields->column_count];
        memset(column, 0, sizeof *column);
        column->tokens = malloc(most * sizeof *column->tokens);
        if (!column->tokens)
            return false;
    }
    return true;
}

static void forget_texts(struct field_cells *fields)
{
    fields->text_count = fields->byte_count = 0;
    for (size_t i = 0; i < MEMOS; i++)
        fields->memos[i].length = 0;
    for (size_t i = 0; i < fields->column_count; i++) {
        memset(fields->columns[i].slots, 0, sizeof fields->columns[i].slots);
        fields->columns[i].shared = 0;
    }
}

bool pdist_start_field_cells(const struct plan *plan, size_t most, struct field_cells *fields)
{
    if (plan->field_count > fields->column_count && !add_columns(fields, plan->field_count, most))
        return false;
    bool has_many = fields->text_count > MEMO_TEXTS || fields->byte_count > CHUNK_BYTES;
    for (size_t i = 0; i < fields->column_count; i++) {
        has_many |= fields->columns[i].shared == MAX_SHARED_TEXTS;
        fields->columns[i].length = NO_CELL;
        fields->columns[i].filled = 0;
    }
    if (has_many)
        forget_texts(fields);
    return true;
}

void pdist_field_cells_free(struct field_cells *fields)
{
    for (size_t i = 0; i < fields->column_count; i++)
        free(fields->columns[i].tokens);
    free(fields->columns);
    free(fields->texts);
    free(fields->bytes);
    free(fields->memos);
}
