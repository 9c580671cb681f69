#include "input/table/cell.h"

#include <math.h>

#include "base/number.h"

/* Enough for the exact decimal expansion of any double. */
enum { MAX_NUMBER_BYTES = 1100 };

/* The length of the space at `text`, which may be one that does not break; else 0. */
static size_t space_length(const char *text)
{
    if (strncmp(text, "\u00a0", 2) == 0)
        return 2;
    return strncmp(text, "\u202f", 3) == 0 ? 3 : *text == ' ';
}

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

/* Whether `text` starts with one to three digits, a separator, and exactly three more. */
static bool starts_grouped(const char *text)
{
    text += *text == '-' || *text == '+';
    size_t leading = count_digits(text);
    if (leading < 1 || leading > 3 || *text == '0' || !text[leading])
        return false;
    text += leading;
    size_t separator = strchr(",.'_", *text) ? 1 : space_length(text);
    return separator > 0 && count_digits(text + separator) == 3;
}

/* Whether `text` is only digits, separators and perhaps a unit, and so no address or date. */
static bool is_all_groups(const char *text)
{
    size_t points = 0;
    for (text++; *text && (strchr("0123456789,.'_", *text) || space_length(text));) {
        points += *text == '.';
        text += max_size(space_length(text), 1);
    }
    return points < 3 && (!*text || pdist_unit_find(text, strlen(text)));
}

/* `text` is a padded copy, which this changes. */
static struct cell read_number(char *text)
{
    struct cell cell = {.kind = CELL_NUMBER, .may_be_grouped = starts_grouped(text)};
    char *mark = strpbrk(text, ".,");
    if (mark) {
        cell.mark = *mark;
        *mark = '.';
    }
    const char *end = pdist_scan_number(text, &cell.value);
    if (end && *end) {
        while (space_length(end))
            end += space_length(end);
        cell.unit = is_digit(*end) ? NULL : pdist_unit_find(end, strlen(end));
    }
    if (!end || (*end && !cell.unit))
        cell.kind = cell.may_be_grouped && is_all_groups(text) ? CELL_GROUPED : CELL_TEXT;
    return cell;
}

struct cell pdist_read_cell(struct span content)
{
    if (content.length == 0 || !is_digit(content.text[0])) {
        if (means_missing(content))
            return (struct cell){.kind = CELL_MISSING};
        if (is_one_of(content, "inf|+inf|-inf|infinity|+infinity|-infinity|"))
            return (struct cell){.kind = CELL_NUMBER, .value = INFINITY};
    }
    if (content.length > MAX_NUMBER_BYTES || memchr(content.text, '\0', content.length))
        return (struct cell){.kind = CELL_TEXT};
    char text[MAX_NUMBER_BYTES + PADDING];
    memcpy(text, content.text, content.length);
    memset(text + content.length, 0, PADDING);
    return read_number(text);
}
