/* Gatling's simulation.log. As text it has a record a line, with tabs between the fields. A request
 * is REQUEST, its groups, name, start and end in ms since 1970, OK or KO, and a message. Older
 * versions put the user's number, or the scenario and that, before the groups. */
#include <stdlib.h>

#include "base/number.h"
#include "input/events.h"
#include "input/formats/logs.h"
#include "input/lines.h"

enum { GROUP, REQUEST, START, END, STATUS, MESSAGE, FIELDS };
enum { MAX_LEADING_FIELDS = 2 };

static const char *const field_names[FIELDS] = {"group", "request", "start",
                                                "end",   "status",  "message"};

struct gatling_log {
    struct event_log events;
    struct buffer name;
};

static const char *find_field(void *fields, struct span name)
{
    for (size_t i = 0; i < FIELDS; i++)
        if (is_same_word(name, span_of(field_names[i])))
            return ((const char **)fields)[i];
    return NULL;
}

static bool list_fields(struct event_log *log, void *fields)
{
    static const size_t told[] = {GROUP, STATUS, MESSAGE};
    for (size_t i = 0; i < COUNT_OF(told); i++)
        pdist_offer_field(log, field_names[told[i]], ((const char **)fields)[told[i]]);
    /* Without --by, the request names the series. */
    if (log->builder->options->by.count > 0)
        pdist_offer_field(log, field_names[REQUEST], ((const char **)fields)[REQUEST]);
    return true;
}

static bool read_stamp(const char *text, double *milliseconds)
{
    return is_all_digits(span_of(text)) && pdist_scan_number(text, milliseconds);
}

/* Splits `text` in place, and returns the first of the request's FIELDS in `cells`, or NULL. */
static const char **find_request(char *text, const char **cells, struct record *record)
{
    for (size_t i = 0; i < MAX_LEADING_FIELDS + FIELDS; i++)
        cells[i] = text ? strsep(&text, "\t") : "";
    for (const char **fields = cells; fields <= cells + MAX_LEADING_FIELDS; fields++) {
        double start, end;
        if (is_one_of(span_of(fields[STATUS]), "OK|KO|") && read_stamp(fields[START], &start) &&
            read_stamp(fields[END], &end)) {
            *record = (struct record){.value = end - start,
                                      .time = start / 1000,
                                      .failed = is_one_of(span_of(fields[STATUS]), "KO|")};
            return fields;
        }
    }
    return NULL;
}

/* Requests of one name in different groups stay apart, as they do in Gatling's report. */
static pdist_status add_request(struct gatling_log *log, const char **fields, struct record record)
{
    struct builder *builder = log->events.builder;
    log->name.length = 0;
    pdist_append(&log->name, "%s%s%s", fields[GROUP], *fields[GROUP] ? " / " : "", fields[REQUEST]);
    if (log->name.failed)
        return pdist_fail_memory(builder->failure);
    record.has_time = builder->options->time || wants_any_times(builder);
    struct series_facts facts = {.name = log->name.length > 0 ? log->name.text : "(blank)",
                                 .metric = "response_time",
                                 .unit = "ms"};
    return pdist_add_event(&log->events, (void *)fields, facts, record);
}

static pdist_status visit(void *self, struct line *line)
{
    struct gatling_log *log = self;
    struct builder *builder = log->events.builder;
    struct span rest = {line->text, line->length}, kind = trimmed(take_until(&rest, '\t'));
    if (is_one_of(kind, "|RUN|USER|GROUP|ERROR|ASSERTION|"))
        return PDIST_OK;
    const char *cells[MAX_LEADING_FIELDS + FIELDS], **fields = NULL;
    struct record record;
    if (is_one_of(kind, "REQUEST|"))
        fields = find_request(line->text + (rest.text - line->text), cells, &record);
    else if (!line->unfinished && !strstr(line->text, "REQUEST\t"))
        return PDIST_OK; /* the rest of an error's message, which may have several lines */
    if (fields)
        return add_request(log, fields, record);
    if (!line->unfinished)
        return pdist_builder_bad_row(builder, line->number,
                                     "a request in Gatling's log should have a name, a start, an "
                                     "end and OK or KO; correct or remove the line");
    pdist_builder_cut_short(builder, line->number);
    return PDIST_OK;
}

static pdist_status read_log(const struct format *format, struct source *source,
                             struct builder *builder)
{
    (void)format;
    struct gatling_log log = {0};
    pdist_status status = pdist_events_start(&log.events, builder, find_field, list_fields);
    if (status == PDIST_OK)
        status = pdist_read_lines(source, builder, visit, &log);
    free(log.name.text);
    status = pdist_events_end(&log.events, status);
    if (status == PDIST_OK && pdist_builder_saw_nothing(builder))
        return pdist_builder_refuse_empty(
            builder, "this Gatling log has no requests; see why the simulation sent none");
    return status;
}

/* By a record of a run or a request, with a time stamp in it. A table's header has none. */
static bool recognises(const struct format *format, struct span head)
{
    (void)format;
    enum { SEARCHED_LINES = 1000, STAMP_DIGITS = 13 }; /* the assertions come first */
    struct span line;
    for (size_t i = 0; i < SEARCHED_LINES && pdist_take_line(&head, &line); i++) {
        if (!starts_with(line, "RUN\t") && !starts_with(line, "REQUEST\t"))
            continue;
        bool has_stamp = false, has_status = starts_with(line, "RUN\t");
        while (line.length > 0) {
            struct span field = take_until(&line, '\t');
            has_stamp |= field.length == STAMP_DIGITS && is_all_digits(field);
            has_status |= is_one_of(field, "OK|KO|");
        }
        return has_stamp && has_status;
    }
    return false;
}

const struct format pdist_gatling_format = {
    .name = "gatling", .recognises = recognises, .read = read_log, .has_columns = true};

/* The run's record: its kind, 0; a length in four bytes; and Gatling's version, such as 3.13.5. */
static bool recognises_binary(const struct format *format, struct span head)
{
    (void)format;
    return head.length > 8 && memcmp(head.text, "\0\0\0\0", 4) == 0 && head.text[4] != 0 &&
           is_digit(head.text[5]) && head.text[6] == '.' && is_digit(head.text[7]);
}

static pdist_status refuse_binary(const struct format *format, struct source *source,
                                  struct builder *builder)
{
    (void)format, (void)source;
    return pdist_builder_refuse(builder,
                                "this looks like the binary log of Gatling 3.12 or later, which no "
                                "setting turns into text; convert it to CSV, or use Gatling 3.11");
}

const struct format pdist_gatling_binary_format = {
    .name = "gatling", .recognises = recognises_binary, .read = refuse_binary, .has_columns = true};
