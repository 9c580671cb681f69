#include "analysis/compare/quantities.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"

static const char SEPARATORS[] = " _-.()[]";
static const char *const KINDS[] = {[DIMENSION_TIME] = "a time",
                                    [DIMENSION_BYTES] = "a size",
                                    [DIMENSION_BYTE_RATE] = "a byte rate",
                                    [DIMENSION_RATE] = "a rate"};

struct renamed_series {
    struct series series;
    struct phrase metric;
};

/* Where the run of separators, or of other characters, that ends at `end` begins. */
static size_t back_over(const char *text, size_t end, bool separators)
{
    while (end > 0 && (strchr(SEPARATORS, text[end - 1]) != NULL) == separators)
        end--;
    return end;
}

char *pdist_quantity_of(const struct series *series, struct phrase *room)
{
    char *metric = series->metric;
    size_t end = back_over(metric, strlen(metric), true), start = back_over(metric, end, false);
    const struct unit *unit = pdist_unit_find(metric + start, end - start);
    double factor;
    if (!unit || !pdist_unit_factor(unit->name, series->unit, &factor) ||
        snprintf(room->text, sizeof room->text, "%.*s (%s)", (int)back_over(metric, start, true),
                 metric, KINDS[unit->dimension]) >= (int)sizeof room->text)
        return metric;
    for (char *c = room->text; *c; c++)
        if (*c >= 'A' && *c <= 'Z')
            *c += 'a' - 'A';
    return room->text;
}

/* One file that gives a quantity twice is still one build. */
static bool is_second_spelling(const struct series *earlier, const struct series *series)
{
    return earlier && earlier->file && series->file && strcmp(earlier->file, series->file) == 0 &&
           strcmp(earlier->metric, series->metric) != 0;
}

bool pdist_name_quantities(const pdist_data *data, struct quantities *quantities)
{
    *quantities = (struct quantities){
        {.series = calloc(data->count + 1, sizeof(struct series *)), .count = data->count},
        calloc(data->count + 1, sizeof *quantities->copies)};
    const struct series **latest = calloc(data->count + 1, sizeof(const struct series *));
    struct dictionary identities = {0};
    bool done = quantities->data.series && quantities->copies && latest;
    for (size_t i = 0, number; done && i < data->count; i++) {
        struct renamed_series *copy = &quantities->copies[i];
        copy->series = *data->series[i];
        copy->series.metric = pdist_quantity_of(data->series[i], &copy->metric);
        quantities->data.series[i] = &copy->series;
        done = pdist_number_identity(&identities, &copy->series, &number);
        if (done && is_second_spelling(latest[number], data->series[i]))
            copy->series.metric = data->series[i]->metric;
        else if (done)
            latest[number] = data->series[i];
    }
    pdist_dictionary_free(&identities);
    free(latest);
    return done;
}

void pdist_quantities_free(struct quantities *quantities)
{
    free(quantities->data.series);
    free(quantities->copies);
}
