/* The perflog that `pdist check --log` appends to. Each row is a job, and so a run. */
#include "base/perflog.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "input/formats/logs.h"
#include "input/lines.h"
#include "input/number.h"
#include "input/parameters.h"
#include "input/stamp.h"

struct perflog {
    struct builder *builder;
    struct parameter_list parameters;
    struct buffer words;
};

static bool recognises(const struct format *format, struct span head)
{
    (void)format;
    return starts_with(head, "pdist_perflog,");
}

/* Undoes %XX in place. */
static struct span unescaped(struct span cell)
{
    char *out = (char *)cell.text;
    for (const char *at = cell.text, *end = span_end(cell); at < end; at++) {
        bool escape = *at == '%' && end - at > 2 && isxdigit((unsigned char)at[1]) &&
                      isxdigit((unsigned char)at[2]);
        *out++ = (char)(escape ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
        at += escape ? 2 : 0;
    }
    return span_between(cell.text, out);
}

static pdist_status find_series(struct perflog *log, const struct span *cells, size_t *series)
{
    pdist_parameters_clear(&log->parameters);
    pdist_add_parameter(&log->parameters, span_of("stat"), unescaped(cells[LOG_STAT]));
    if (cells[LOG_SYSTEM].length > 0)
        pdist_add_parameter(&log->parameters, span_of("system"), unescaped(cells[LOG_SYSTEM]));
    for (struct span rest = cells[LOG_PARAMETERS]; rest.length > 0;) {
        struct span value = take_until(&rest, ';'), name = take_until(&value, '=');
        pdist_add_parameter(&log->parameters, unescaped(name), unescaped(value));
    }
    const struct span words[] = {unescaped(cells[LOG_NAME]), unescaped(cells[LOG_METRIC]),
                                 unescaped(cells[LOG_UNIT])};
    const char *texts[COUNT_OF(words)];
    if (!pdist_terminate_all(&log->words, words, COUNT_OF(words), texts))
        return pdist_fail_memory(log->builder->failure);
    struct series_facts facts = {.name = texts[0],
                                 .metric = texts[1],
                                 .unit = texts[2],
                                 .higher_is_better = is_one_of(cells[LOG_BETTER], "higher|")};
    return pdist_series_with_parameters(log->builder, facts, &log->parameters, series);
}

static pdist_status add_row(struct perflog *log, const struct span *cells, uint64_t line)
{
    struct record record = {.value = NAN,
                            .run = {(const char *)&line, sizeof line},
                            .has_time = true,
                            .failed = is_one_of(cells[LOG_STATUS], "invalid|")};
    enum date_order order = ORDER_UNKNOWN;
    struct span value = cells[LOG_VALUE];
    if (pdist_read_stamp(cells[LOG_TIME], &order, &record.time) != STAMP ||
        (value.length > 0 && pdist_scan_number(value.text, &record.value) != span_end(value)))
        return pdist_builder_bad_row(
            log->builder, line, "the time or the value cannot be read; correct or remove the row");
    size_t series = UNWANTED;
    pdist_status status = find_series(log, cells, &series);
    return status == PDIST_OK ? pdist_builder_add(log->builder, series, &record) : status;
}

static pdist_status visit(void *shared, struct line *line)
{
    struct perflog *log = shared;
    struct span rest = trimmed((struct span){line->text, line->length}), cells[LOG_COLUMNS];
    if (rest.length == 0 || recognises(NULL, rest))
        return PDIST_OK;
    for (size_t i = 0; i < LOG_COLUMNS; i++)
        cells[i] = take_until(&rest, ',');
    if (!is_one_of(cells[LOG_VERSION], PERFLOG_VERSION "|") && is_all_digits(cells[LOG_VERSION]))
        return pdist_builder_refuse(
            log->builder, "line %" PRIu64 " is of perflog version %.*s; read it with a newer pdist",
            line->number, SHOWN(cells[LOG_VERSION]));
    if (rest.length > 0 || !is_all_digits(cells[LOG_VERSION]))
        return pdist_builder_bad_row(log->builder, line->number,
                                     "this is no row of a perflog; remove it");
    if (is_one_of(cells[LOG_STATUS], "pass|miss|recorded|invalid|"))
        return add_row(log, cells, line->number);
    pdist_builder_cut_short(log->builder, line->number);
    return PDIST_OK;
}

static pdist_status read_log(const struct format *format, struct source *source,
                             struct builder *builder)
{
    (void)format;
    struct perflog log = {.builder = builder};
    pdist_status status = pdist_read_lines(source, builder, visit, &log);
    pdist_parameters_free(&log.parameters);
    free(log.words.text);
    return status;
}

const struct format pdist_perflog_format = {
    .name = "perflog", .recognises = recognises, .read = read_log};
