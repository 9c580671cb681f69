#include "report/layout/capacity.h"

#include <math.h>

#include "report/layout/curves.h"
#include "report/layout/layout.h"
#include "result/keys.h"
#include "result/words.h"

static struct phrase say_throughput(json_object *series, json_object *owner, const char *key)
{
    return pdist_say_value(pdist_get_number(owner, key),
                           pdist_get_text(series, KEY_THROUGHPUT_UNIT));
}

static struct phrase say_figure(json_object *owner, const char *key)
{
    return pdist_get(owner, key) ? pdist_say_value(pdist_get_number(owner, key), NULL)
                                 : (struct phrase){"-"};
}

static void add_answer(struct document *document, json_object *root, json_object *series)
{
    (void)root;
    json_object *usl = pdist_get(series, KEY_USL), *amdahl = pdist_get(series, KEY_AMDAHL);
    if (pdist_get_note(series, NOTE_POOR_FIT))
        pdist_add_span(document, CAUTION, "No law fits these loads well enough to tell");
    else if (pdist_get(usl, PATH(KEY_INTERVALS, KEY_PEAK_LOAD)))
        pdist_add_span(document, STRONG, "Throughput peaks at %s, at a load of %s",
                       say_throughput(series, usl, KEY_PEAK_THROUGHPUT).text,
                       say_figure(usl, KEY_PEAK_LOAD).text);
    else if (pdist_get_number(amdahl, KEY_SERIAL_FRACTION) == 1)
        pdist_add_span(document, STRONG, "Throughput does not grow with the load");
    else if (pdist_get(amdahl, KEY_LIMIT) &&
             !(pdist_get_number(amdahl, PATH(KEY_INTERVALS, KEY_SERIAL_FRACTION, "0")) > 0))
        pdist_add_span(document, CAUTION,
                       "Perhaps %s of the work is serial, but no limit is proven",
                       pdist_say_share(pdist_get_number(amdahl, KEY_SERIAL_FRACTION)).text);
    else if (pdist_get(amdahl, KEY_LIMIT))
        pdist_add_span(document, STRONG,
                       "%s of the work is serial, which limits the speed-up to %s",
                       pdist_say_share(pdist_get_number(amdahl, KEY_SERIAL_FRACTION)).text,
                       say_figure(amdahl, KEY_LIMIT).text);
    else
        pdist_add_span(document, amdahl ? STRONG : CAUTION,
                       amdahl ? "Throughput keeps up with the load, with no limit in sight"
                              : "Too few loads to tell");
}

static void add_range(struct document *document, json_object *law, const char *key)
{
    json_object *interval = pdist_get(pdist_get(law, KEY_INTERVALS), key);
    pdist_extend_span(document, "%s", say_figure(law, key).text);
    if (interval)
        pdist_extend_span(document, " (%s to %s)", say_figure(interval, "0").text,
                          say_figure(interval, "1").text);
}

static void add_laws(struct document *document, json_object *series)
{
    static const struct {
        const char *title, *key;
    } terms[] = {{"USL: contention α ", KEY_ALPHA},
                 {", crosstalk β ", KEY_BETA},
                 {", one alone γ ", KEY_GAMMA},
                 {"; peak at ", KEY_PEAK_LOAD}};
    json_object *usl = pdist_get(series, KEY_USL), *amdahl = pdist_get(series, KEY_AMDAHL);
    size_t shown = COUNT_OF(terms) - !pdist_get(usl, PATH(KEY_INTERVALS, KEY_PEAK_LOAD));
    for (size_t i = 0; i < shown && usl; i++) {
        if (i == 0)
            pdist_add_block(document, BLOCK_CAPTION);
        pdist_add_span(document, DIM, "%s", terms[i].title);
        add_range(document, usl, terms[i].key);
    }
    if (!amdahl)
        return;
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_add_span(document, DIM, "Amdahl: serial fraction ");
    add_range(document, amdahl, KEY_SERIAL_FRACTION);
    if (pdist_get(amdahl, KEY_LIMIT))
        pdist_extend_span(
            document,
            "; at most %s times its own %s for one alone; half the time is serial past %s",
            say_figure(amdahl, KEY_LIMIT).text, say_figure(amdahl, KEY_GAMMA).text,
            say_figure(amdahl, KEY_HALF_SERIAL_LOAD).text);
}

static void add_arrival(struct document *document, json_object *series, json_object *arrival)
{
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, PLAIN, "With arrivals at %s",
                   say_throughput(series, arrival, KEY_RATE).text);
    if (pdist_get(arrival, KEY_BURST))
        pdist_extend_span(document, " in groups of %s",
                          pdist_say_plain(pdist_get_number(arrival, KEY_BURST)).text);
    if (pdist_text_is(arrival, KEY_STATE, WORD_COLLAPSE)) {
        pdist_add_span(document, BAD, " it collapses");
        pdist_add_span(document, PLAIN,
                       pdist_text_is(arrival, KEY_STATE_IF_EVEN, WORD_COLLAPSE)
                           ? ": that is more than it can ever serve."
                           : ", though it could serve that rate if it came evenly: each group "
                             "drives it past its peak.");
        return;
    }
    /* The response time is in whatever unit of time the throughput is per. */
    const char *per = strrchr(pdist_text_or_empty(series, KEY_THROUGHPUT_UNIT), '/');
    pdist_add_span(document, GOOD, " it settles");
    pdist_add_span(
        document, PLAIN, ", at a load of %s and a response time of %s.",
        say_figure(arrival, KEY_USERS).text,
        pdist_say_value(pdist_get_number(arrival, KEY_RESPONSE_TIME), per ? per + 1 : NULL).text);
    if (pdist_get(arrival, KEY_RECOVERY_LIMIT))
        pdist_extend_span(document, " Past a load of %s it cannot recover.",
                          say_figure(arrival, KEY_RECOVERY_LIMIT).text);
}

static void add_points(struct document *document, json_object *root, json_object *series)
{
    size_t count = pdist_get_length(series, KEY_POINTS), skip = pdist_rows_to_skip(document, count);
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NUMBER, pdist_text_or_empty(root, PATH(KEY_PARAMS, "0")));
    pdist_add_column(document, COLUMN_NUMBER, "throughput");
    pdist_add_column(document, COLUMN_NUMBER, "speed-up");
    pdist_add_column(document, COLUMN_NUMBER, "serial (Karp-Flatt)");
    for (size_t i = 0; i < count; i = pdist_next_row(i, skip, count)) {
        json_object *point = pdist_get_item(series, KEY_POINTS, i);
        pdist_add_span(document, PLAIN, "%s",
                       pdist_say_plain(pdist_get_number(point, KEY_LOAD)).text);
        pdist_add_span(document, PLAIN, "%s", say_throughput(series, point, KEY_THROUGHPUT).text);
        pdist_add_span(document, PLAIN, "%s", say_figure(point, KEY_SPEEDUP).text);
        pdist_add_span(document, PLAIN, "%s",
                       pdist_get(point, KEY_KARP_FLATT)
                           ? pdist_say_share(pdist_get_number(point, KEY_KARP_FLATT)).text
                           : "-");
    }
    pdist_add_skipped_rows(document, skip, count);
}

static void add_report(struct document *document, json_object *root, json_object *series)
{
    size_t count = pdist_get_length(series, KEY_POINTS);
    pdist_add_span(document, PLAIN, " · %s load%s", pdist_say_count(count).text,
                   pdist_plural(count));
    pdist_add_block(document, BLOCK_SENTENCE);
    add_answer(document, root, series);
    pdist_extend_span(document, ".");
    if (pdist_get(series, KEY_ARRIVAL))
        add_arrival(document, series, pdist_get(series, KEY_ARRIVAL));
    add_laws(document, series);
    double peak = pdist_get_number(series, PATH(KEY_USL, KEY_PEAK_LOAD));
    bool shown = count > 0 &&
                 peak <= pdist_get_number(pdist_get_item(series, KEY_POINTS, count - 1), KEY_LOAD);
    pdist_add_curve_plot(
        document, series,
        &(struct curve_plot){KEY_LOAD, KEY_THROUGHPUT, pdist_get_text(series, KEY_THROUGHPUT_UNIT),
                             pdist_text_or_empty(root, PATH(KEY_PARAMS, "0")),
                             pdist_get(series, KEY_USL) ? "USL" : "Amdahl", "peak", &peak, shown});
    if (count > 0)
        add_points(document, root, series);
}

static void add_row(struct document *document, json_object *root, json_object *series)
{
    add_answer(document, root, series);
    if (pdist_get(series, KEY_ARRIVAL))
        pdist_extend_span(document, "; by the law it %s",
                          pdist_text_is(series, PATH(KEY_ARRIVAL, KEY_STATE), WORD_COLLAPSE)
                              ? "collapses"
                              : "settles");
}

void pdist_lay_out_capacity(struct document *document, json_object *root)
{
    pdist_add_each_curve(document, root, &(struct curve_report){"curves", add_row, add_report});
}
