/* `pdist capacity`: how does throughput grow with the load, and when does it collapse? */
#include <math.h>

#include "report/layout/layout.h"

static struct phrase say_throughput(json_object *series, json_object *owner, const char *key)
{
    return pdist_say_value(pdist_get_number(owner, key), pdist_get_text(series, "throughput_unit"));
}

static struct phrase say_figure(json_object *owner, const char *key)
{
    return pdist_get(owner, key) ? pdist_say_value(pdist_get_number(owner, key), NULL)
                                 : (struct phrase){"-"};
}

static void add_answer(struct document *document, json_object *root, json_object *series)
{
    (void)root;
    json_object *usl = pdist_get(series, "usl"), *amdahl = pdist_get(series, "amdahl");
    if (pdist_get(series, "notes/poor_fit"))
        pdist_add_span(document, CAUTION, "No law fits these loads well enough to tell");
    else if (pdist_get(usl, "intervals/peak_load"))
        pdist_add_span(document, STRONG, "Throughput peaks at %s, at a load of %s",
                       say_throughput(series, usl, "peak_throughput").text,
                       say_figure(usl, "peak_load").text);
    else if (pdist_get_number(amdahl, "serial_fraction") == 1)
        pdist_add_span(document, STRONG, "Throughput does not grow with the load");
    else if (pdist_get(amdahl, "limit") &&
             !(pdist_get_number(amdahl, "intervals/serial_fraction/0") > 0))
        pdist_add_span(document, CAUTION,
                       "Perhaps %s of the work is serial, but no limit is proven",
                       pdist_say_share(pdist_get_number(amdahl, "serial_fraction")).text);
    else if (pdist_get(amdahl, "limit"))
        pdist_add_span(document, STRONG,
                       "%s of the work is serial, which limits the speed-up to %s",
                       pdist_say_share(pdist_get_number(amdahl, "serial_fraction")).text,
                       say_figure(amdahl, "limit").text);
    else
        pdist_add_span(document, amdahl ? STRONG : CAUTION,
                       amdahl ? "Throughput keeps up with the load, with no limit in sight"
                              : "Too few loads to tell");
}

static void add_range(struct document *document, json_object *law, const char *key)
{
    json_object *interval = pdist_get(pdist_get(law, "intervals"), key);
    pdist_extend_span(document, "%s", say_figure(law, key).text);
    if (interval)
        pdist_extend_span(document, " (%s to %s)", say_figure(interval, "0").text,
                          say_figure(interval, "1").text);
}

static void add_laws(struct document *document, json_object *series)
{
    static const struct {
        const char *title, *key;
    } terms[] = {{"USL: contention α ", "alpha"},
                 {", crosstalk β ", "beta"},
                 {", one alone γ ", "gamma"},
                 {"; peak at ", "peak_load"}};
    json_object *usl = pdist_get(series, "usl"), *amdahl = pdist_get(series, "amdahl");
    size_t shown = COUNT_OF(terms) - !pdist_get(usl, "intervals/peak_load");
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
    add_range(document, amdahl, "serial_fraction");
    if (pdist_get(amdahl, "limit"))
        pdist_extend_span(
            document,
            "; at most %s times its own %s for one alone; half the time is serial past %s",
            say_figure(amdahl, "limit").text, say_figure(amdahl, "gamma").text,
            say_figure(amdahl, "half_serial_load").text);
}

static void add_arrival(struct document *document, json_object *series, json_object *arrival)
{
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, PLAIN, "With arrivals at %s",
                   say_throughput(series, arrival, "rate").text);
    if (pdist_get(arrival, "burst"))
        pdist_extend_span(document, " in groups of %s",
                          pdist_say_plain(pdist_get_number(arrival, "burst")).text);
    if (pdist_text_is(arrival, "state", "collapse")) {
        pdist_add_span(document, BAD, " it collapses");
        pdist_add_span(document, PLAIN,
                       pdist_text_is(arrival, "state_if_even", "collapse")
                           ? ": that is more than it can ever serve."
                           : ", though it could serve that rate if it came evenly: each group "
                             "drives it past its peak.");
        return;
    }
    /* The response time is in whatever unit of time the throughput is per. */
    const char *per = strrchr(pdist_text_or_empty(series, "throughput_unit"), '/');
    pdist_add_span(document, GOOD, " it settles");
    pdist_add_span(
        document, PLAIN, ", at a load of %s and a response time of %s.",
        say_figure(arrival, "users").text,
        pdist_say_value(pdist_get_number(arrival, "response_time"), per ? per + 1 : NULL).text);
    if (pdist_get(arrival, "recovery_limit"))
        pdist_extend_span(document, " Past a load of %s it cannot recover.",
                          say_figure(arrival, "recovery_limit").text);
}

static void add_points(struct document *document, json_object *root, json_object *series)
{
    size_t count = pdist_get_length(series, "points"), skip = pdist_rows_to_skip(document, count);
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NUMBER, pdist_text_or_empty(root, "params/0"));
    pdist_add_column(document, COLUMN_NUMBER, "throughput");
    pdist_add_column(document, COLUMN_NUMBER, "speed-up");
    pdist_add_column(document, COLUMN_NUMBER, "serial (Karp-Flatt)");
    for (size_t i = 0; i < count; i = pdist_next_row(i, skip, count)) {
        json_object *point = pdist_get_item(series, "points", i);
        pdist_add_span(document, PLAIN, "%s",
                       pdist_say_plain(pdist_get_number(point, "load")).text);
        pdist_add_span(document, PLAIN, "%s", say_throughput(series, point, "throughput").text);
        pdist_add_span(document, PLAIN, "%s", say_figure(point, "speedup").text);
        pdist_add_span(document, PLAIN, "%s",
                       pdist_get(point, "karp_flatt")
                           ? pdist_say_share(pdist_get_number(point, "karp_flatt")).text
                           : "-");
    }
    pdist_add_skipped_rows(document, skip, count);
}

static void add_report(struct document *document, json_object *root, json_object *series)
{
    size_t count = pdist_get_length(series, "points");
    pdist_add_span(document, PLAIN, " · %s load%s", pdist_say_count(count).text,
                   pdist_plural(count));
    pdist_add_block(document, BLOCK_SENTENCE);
    add_answer(document, root, series);
    pdist_extend_span(document, ".");
    if (pdist_get(series, "arrival"))
        add_arrival(document, series, pdist_get(series, "arrival"));
    add_laws(document, series);
    double peak = pdist_get_number(series, "usl/peak_load");
    bool shown =
        count > 0 && peak <= pdist_get_number(pdist_get_item(series, "points", count - 1), "load");
    pdist_add_curve_plot(
        document, series,
        &(struct curve_plot){"load", "throughput", pdist_get_text(series, "throughput_unit"),
                             pdist_text_or_empty(root, "params/0"),
                             pdist_get(series, "usl") ? "USL" : "Amdahl", "peak", &peak, shown});
    if (count > 0)
        add_points(document, root, series);
}

static void add_row(struct document *document, json_object *root, json_object *series)
{
    add_answer(document, root, series);
    if (pdist_get(series, "arrival"))
        pdist_extend_span(document, "; by the law it %s",
                          pdist_text_is(series, "arrival/state", "collapse") ? "collapses"
                                                                             : "settles");
}

void pdist_lay_out_capacity(struct document *document, json_object *root)
{
    pdist_add_each_curve(document, root, &(struct curve_report){"curves", add_row, add_report});
}
