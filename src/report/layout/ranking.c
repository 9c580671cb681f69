#include "report/layout/ranking.h"

#include <stdlib.h>

#include "report/layout/layout.h"

#define ELLIPSIS "\u2026"

static int heaviest_first(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight)
                                  : (a->place > b->place) - (a->place < b->place);
}

static int heaviest_then_by_name(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    int by_name = a->weight != b->weight ? 0
                                         : strverscmp(pdist_text_or_empty(a->item, "label"),
                                                      pdist_text_or_empty(b->item, "label"));
    return by_name ? by_name : heaviest_first(a, b);
}

struct ranked *pdist_rank_items(struct document *document, const struct datum *root,
                                const struct datum *list,
                                double (*weigh)(const struct datum *root, const struct datum *item))
{
    size_t count = pdist_get_length(list, "");
    struct ranked *ranked = calloc(count + 1, sizeof *ranked);
    document->failed |= !ranked;
    if (!ranked)
        return NULL;
    for (size_t i = 0; i < count; i++)
        ranked[i] = (struct ranked){pdist_get_item(list, "", i),
                                    weigh(root, pdist_get_item(list, "", i)), i};
    qsort(ranked, count, sizeof *ranked,
          count > MOST_UNSORTED ? heaviest_then_by_name : heaviest_first);
    return ranked;
}

static double weight_of_rank(const struct datum *root, const struct datum *series)
{
    return pdist_get_length(root, "series") > MOST_UNSORTED
               ? -(double)pdist_get_count(series, "plots/rank")
               : 0;
}

struct ranked *pdist_series_in_order(struct document *document, const struct datum *root)
{
    return pdist_rank_items(document, root, pdist_get(root, "series"), weight_of_rank);
}

/* In bytes. In a short report's sentence, a longer name keeps only its two ends. */
enum { LONGEST_WHOLE = 68, NAME_END = 28 };

static bool has_same_ends(const char *a, const char *b)
{
    return strlen(b) >= NAME_END && memcmp(a, b, NAME_END) == 0 &&
           strcmp(a + strlen(a) - NAME_END, b + strlen(b) - NAME_END) == 0;
}

/* A table has the name in full, so it may be cut wherever its ends tell it from all others. */
static bool may_cut(const struct document *document, const char *label)
{
    bool may = strlen(label) > LONGEST_WHOLE && pdist_is_in_short_prose(document);
    for (size_t i = 0; may && i < pdist_get_length(document->named, ""); i++) {
        const char *other = pdist_text_or_empty(pdist_get_item(document->named, "", i), "label");
        may = strcmp(other, label) == 0 || !has_same_ends(label, other);
    }
    return may;
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static void extend_by_label(struct document *document, const char *label)
{
    if (!may_cut(document, label)) {
        pdist_extend_span(document, "%s", label);
        return;
    }
    const char *head_end = label + NAME_END, *tail = label + strlen(label) - NAME_END;
    while (head_end < tail && continues_character(*head_end))
        head_end++;
    while (tail > head_end && continues_character(*tail))
        tail--;
    pdist_extend_span(document, "%.*s" ELLIPSIS "%s", (int)(head_end - label), label, tail);
}

size_t pdist_size_of_mention(const struct datum *item, bool metrics)
{
    const size_t figure = strlen(" is 1.23 times slower; and 12 more.");
    return strlen(pdist_text_or_empty(item, "label")) + figure +
           (metrics ? strlen(pdist_text_or_empty(item, "metric")) + strlen(" ()") : 0);
}

void pdist_extend_by_name(struct document *document, const struct datum *item, bool metrics)
{
    extend_by_label(document, pdist_text_or_empty(item, "label"));
    if (metrics && !pdist_text_is(item, "name", pdist_text_or_empty(item, "metric")))
        pdist_extend_span(document, " (%s)", pdist_text_or_empty(item, "metric"));
}

void pdist_name_among(struct document *document, const struct datum *item, bool metrics,
                      const char *opening, size_t place, size_t count)
{
    if (place < MOST_NAMED || count == MOST_NAMED + 1) {
        pdist_extend_span(document, "%s",
                          place == 0           ? opening
                          : place + 1 == count ? " and "
                                               : ", ");
        pdist_extend_by_name(document, item, metrics);
    } else if (place == MOST_NAMED) {
        pdist_extend_span(document, " and %s more", pdist_say_count(count - place).text);
    }
}

void pdist_name_items(struct document *document, const struct datum *list, item_test *is_named,
                      const char *opening)
{
    size_t count = pdist_count_items(list, is_named);
    bool metrics = pdist_items_differ(list, "metric");
    for (size_t i = 0, said = 0; said < count; i++)
        if (is_named(pdist_get_item(list, "", i)))
            pdist_name_among(document, pdist_get_item(list, "", i), metrics, opening, said++,
                             count);
}
