#include "report/layout/capacity.h"

#include <math.h>

#include "report/layout/curves.h"
#include "report/layout/layout.h"
#include "report/layout/series.h"
#include "result/keys.h"
#include "result/words.h"

static struct phrase say_throughput(const struct datum *series, const struct datum *owner,
                                    const char *key)
{
    return pdist_say_value(pdist_get_number(owner, key),
                           pdist_get_text(series, KEY_THROUGHPUT_UNIT));
}

static struct phrase say_figure(const struct datum *owner, const char *key)
{
    return pdist_get(owner, key) ? pdist_say_value(pdist_get_number(owner, key), NULL)
                                 : (struct phrase){"-"};
}

static void add_peak(struct document *document, const struct datum *series, const struct datum *usl)
{
    struct phrase throughput = say_throughput(series, usl, KEY_PEAK_THROUGHPUT),
                  load = say_figure(usl, KEY_PEAK_LOAD);
    if (pdist_text_is(usl, KEY_PEAK_BASIS, WORD_MEASURED))
        pdist_add_span(document, STRONG, "Throughput peaks at %s, at a load of %s", throughput.text,
                       load.text);
    else
        pdist_add_span(document, STRONG,
                       "Throughput reached %s, at a load of %s; the %s peak, %s at %s, was not "
                       "measured",
                       say_throughput(series, series, KEY_BEST_THROUGHPUT).text,
                       pdist_say_plain(pdist_get_number(series, KEY_BEST_LOAD)).text,
                       pdist_text_or_empty(usl, KEY_PEAK_BASIS), throughput.text, load.text);
}

static void add_answer(struct document *document, const struct datum *root,
                       const struct datum *series)
{
    (void)root;
    const struct datum *usl = pdist_get(series, KEY_USL), *amdahl = pdist_get(series, KEY_AMDAHL);
    if (pdist_get_note(series, NOTE_POOR_FIT))
        pdist_add_span(document, CAUTION, "No law fits these loads well enough to tell");
    else if (pdist_get(usl, PATH(KEY_INTERVALS, KEY_PEAK_LOAD)))
        add_peak(document, series, usl);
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
    else if (amdahl)
        pdist_add_span(document, STRONG,
                       "Throughput keeps up with the load as far as measured, to %s",
                       say_throughput(series, series, KEY_BEST_THROUGHPUT).text);
    else
        pdist_add_span(document, CAUTION, "Too few loads to tell");
    if (pdist_get(series, KEY_FAILING_LOAD))
        pdist_extend_span(document, "; many attempts fail at a load of %s",
                          pdist_say_plain(pdist_get_number(series, KEY_FAILING_LOAD)).text);
}

static void add_range(struct document *document, const struct datum *law, const char *key)
{
    const struct datum *interval = pdist_get(pdist_get(law, KEY_INTERVALS), key);
    pdist_extend_span(document, "%s", say_figure(law, key).text);
    if (interval)
        pdist_extend_span(document, " (%s to %s)", say_figure(interval, "0").text,
                          say_figure(interval, "1").text);
}

static void add_laws(struct document *document, const struct datum *series)
{
    static const struct {
        const char *title, *key;
    } terms[] = {{"USL: contention α ", KEY_ALPHA},
                 {", crosstalk β ", KEY_BETA},
                 {", one alone γ ", KEY_GAMMA},
                 {"; peak at ", KEY_PEAK_LOAD}};
    const struct datum *usl = pdist_get(series, KEY_USL), *amdahl = pdist_get(series, KEY_AMDAHL);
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

static void add_basis(struct document *document, const struct datum *series)
{
    if (!pdist_text_is(series, KEY_THROUGHPUT_BASIS, WORD_COUNTED))
        return;
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_add_span(document, DIM,
                   "Throughput is counted by the log's time stamps. Users pause for %s between "
                   "requests, on average, and the laws count that as parallel work.",
                   pdist_say_value(pdist_get_number(series, KEY_PAUSE), "s").text);
}

static void add_collapse(struct document *document, const struct datum *series,
                         const struct datum *arrival)
{
    bool was_served =
        pdist_get_number(arrival, KEY_RATE) <= pdist_get_number(series, KEY_BEST_THROUGHPUT);
    pdist_add_span(document, BAD, " it collapses");
    if (!pdist_text_is(arrival, KEY_STATE_IF_EVEN, WORD_COLLAPSE))
        pdist_add_span(document, PLAIN,
                       ", though it %s serve that rate if it came evenly: each group drives it "
                       "past its peak.",
                       was_served ? "could" : "might");
    else if (was_served)
        pdist_add_span(document, PLAIN, " by the law, though one load did reach %s.",
                       say_throughput(series, series, KEY_BEST_THROUGHPUT).text);
    else
        pdist_add_span(document, PLAIN, " by the law; the most measured is %s.",
                       say_throughput(series, series, KEY_BEST_THROUGHPUT).text);
}

/* Begins the sentence that add_settled ends. */
static void add_doubt(struct document *document, const struct datum *series,
                      const struct datum *arrival)
{
    pdist_add_span(document, CAUTION, " it is not known to keep up");
    if (pdist_text_is(arrival, KEY_STATE_IF_EVEN, WORD_EXTRAPOLATED))
        pdist_add_span(document, PLAIN, ": the most measured is %s.",
                       say_throughput(series, series, KEY_BEST_THROUGHPUT).text);
    else
        pdist_add_span(document, PLAIN, ": no load had that many waiting at once.");
    pdist_extend_span(document, " Only by extrapolation does it settle");
}

static void add_settled(struct document *document, const struct datum *series,
                        const struct datum *arrival)
{
    /* The response time is in whatever unit of time the throughput is per. */
    const char *per = strrchr(pdist_text_or_empty(series, KEY_THROUGHPUT_UNIT), '/');
    pdist_add_span(document, PLAIN, "%s", "");
    if (pdist_get(arrival, KEY_USERS))
        pdist_extend_span(
            document, ", at a load of %s and a response time of %s",
            say_figure(arrival, KEY_USERS).text,
            pdist_say_value(pdist_get_number(arrival, KEY_RESPONSE_TIME), per ? per + 1 : NULL)
                .text);
    pdist_extend_span(document, ".");
    if (pdist_get_number(arrival, KEY_IN_FLIGHT) < pdist_get_number(arrival, KEY_USERS))
        pdist_extend_span(document, " The requests in flight average %s.",
                          say_figure(arrival, KEY_IN_FLIGHT).text);
    if (pdist_get(arrival, KEY_RECOVERY_LIMIT))
        pdist_extend_span(document, " By the law, it cannot recover past a load of %s.",
                          say_figure(arrival, KEY_RECOVERY_LIMIT).text);
}

static void add_arrival(struct document *document, const struct datum *series,
                        const struct datum *arrival)
{
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, PLAIN, "With arrivals at %s",
                   say_throughput(series, arrival, KEY_RATE).text);
    if (pdist_get(arrival, KEY_BURST))
        pdist_extend_span(document, " in groups of %s",
                          pdist_say_plain(pdist_get_number(arrival, KEY_BURST)).text);
    if (pdist_text_is(arrival, KEY_STATE, WORD_COLLAPSE)) {
        add_collapse(document, series, arrival);
        return;
    }
    if (pdist_text_is(arrival, KEY_STATE, WORD_EXTRAPOLATED))
        add_doubt(document, series, arrival);
    else
        pdist_add_span(document, GOOD, " it settles");
    add_settled(document, series, arrival);
}

static void add_points(struct document *document, const struct datum *root,
                       const struct datum *series)
{
    size_t count = pdist_get_length(series, KEY_POINTS), skip = pdist_rows_to_skip(document, count);
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NUMBER, pdist_text_or_empty(root, PATH(KEY_PARAMS, "0")));
    pdist_add_column(document, COLUMN_NUMBER, "throughput");
    struct notation responses =
        pdist_notation_of_column(pdist_get(series, KEY_POINTS), KEY_RESPONSE_TIME, "s");
    bool has_times = pdist_text_is(series, KEY_THROUGHPUT_BASIS, WORD_COUNTED),
         has_failures = false;
    for (size_t i = 0; i < count; i++)
        has_failures |= pdist_get_count(pdist_get_item(series, KEY_POINTS, i), KEY_FAILED) > 0;
    if (has_times)
        pdist_add_column(document, COLUMN_NUMBER, "response");
    if (has_failures)
        pdist_add_column(document, COLUMN_NUMBER, "failed");
    pdist_add_column(document, COLUMN_NUMBER, "speed-up");
    pdist_add_column(document, COLUMN_NUMBER, "serial (Karp-Flatt)");
    for (size_t i = 0; i < count; i = pdist_next_row(i, skip, count)) {
        const struct datum *point = pdist_get_item(series, KEY_POINTS, i);
        pdist_add_span(document, PLAIN, "%s",
                       pdist_say_plain(pdist_get_number(point, KEY_LOAD)).text);
        pdist_add_span(document, PLAIN, "%s%s",
                       has_times && !pdist_get(point, KEY_SECONDS) ? "about " : "",
                       say_throughput(series, point, KEY_THROUGHPUT).text);
        if (has_times)
            pdist_add_span(
                document, PLAIN, "%s",
                pdist_say_in_column(pdist_get_number(point, KEY_RESPONSE_TIME), "s", responses)
                    .text);
        if (has_failures)
            pdist_add_span(document, PLAIN, "%s",
                           pdist_say_share(pdist_get_number(point, KEY_FAILED_SHARE)).text);
        pdist_add_span(document, PLAIN, "%s", say_figure(point, KEY_SPEEDUP).text);
        pdist_add_span(document, PLAIN, "%s",
                       pdist_get(point, KEY_KARP_FLATT)
                           ? pdist_say_share(pdist_get_number(point, KEY_KARP_FLATT)).text
                           : "-");
    }
    pdist_add_skipped_rows(document, skip, count);
}

static void add_report(struct document *document, const struct datum *root,
                       const struct datum *series)
{
    size_t count = pdist_get_length(series, KEY_POINTS);
    pdist_add_span(document, PLAIN, " · %s load%s", pdist_say_count(count).text,
                   pdist_plural(count));
    pdist_add_block(document, BLOCK_SENTENCE);
    add_answer(document, root, series);
    pdist_extend_span(document, ".");
    if (pdist_get(series, KEY_ARRIVAL))
        add_arrival(document, series, pdist_get(series, KEY_ARRIVAL));
    add_basis(document, series);
    add_laws(document, series);
    double peak = pdist_get_number(series, PATH(KEY_USL, KEY_PEAK_LOAD));
    bool shown = count > 0 &&
                 peak <= pdist_get_number(pdist_get_item(series, KEY_POINTS, count - 1), KEY_LOAD);
    pdist_add_curve_plot(document, series,
                         &(struct curve_plot){KEY_LOAD, KEY_THROUGHPUT,
                                              pdist_get_text(series, KEY_THROUGHPUT_UNIT),
                                              pdist_text_or_empty(root, PATH(KEY_PARAMS, "0")),
                                              pdist_get(series, KEY_USL) ? "USL" : "Amdahl",
                                              "fitted peak", &peak, shown, "throughput"});
    if (count > 0)
        add_points(document, root, series);
}

static void add_row(struct document *document, const struct datum *root, const struct datum *series)
{
    add_answer(document, root, series);
    const struct datum *arrival = pdist_get(series, KEY_ARRIVAL);
    if (pdist_text_is(arrival, KEY_STATE, WORD_EXTRAPOLATED))
        pdist_extend_span(document, "; it settles only by extrapolation");
    else if (arrival)
        pdist_extend_span(document, "; by the law it %s",
                          pdist_text_is(arrival, KEY_STATE, WORD_COLLAPSE) ? "collapses"
                                                                           : "settles");
}

void pdist_lay_out_capacity(struct document *document, const struct datum *root)
{
    pdist_add_each_curve(document, root,
                         &(struct curve_report){"curves", add_row, add_report, NULL});
}
