#include "report/layout/capacity.h"

#include <math.h>

#include "report/layout/curves.h"
#include "report/layout/layout.h"
#include "report/layout/notes.h"
#include "report/layout/series.h"

#define LIMIT_ARRIVALS "Limit the arrivals, or add capacity."

static struct phrase say_throughput(const struct datum *series, const struct datum *owner,
                                    const char *key)
{
    return pdist_say_value(pdist_get_number(owner, key), pdist_get_text(series, "throughput_unit"));
}

static struct phrase say_figure(const struct datum *owner, const char *key)
{
    return pdist_get(owner, key) ? pdist_say_value(pdist_get_number(owner, key), NULL)
                                 : (struct phrase){"-"};
}

static void add_peak(struct document *document, const struct datum *series, const struct datum *usl)
{
    struct phrase throughput = say_throughput(series, usl, "peak_throughput"),
                  load = say_figure(usl, "peak_load");
    if (pdist_text_is(usl, "peak_basis", "measured"))
        pdist_add_span(document, STRONG, "Throughput peaks at %s, at a load of %s", throughput.text,
                       load.text);
    else
        pdist_add_span(document, STRONG,
                       "Throughput reached %s, at a load of %s; the %s peak, %s at %s, was not "
                       "measured",
                       say_throughput(series, series, "best_throughput").text,
                       pdist_say_plain(pdist_get_number(series, "best_load")).text,
                       pdist_text_or_empty(usl, "peak_basis"), throughput.text, load.text);
}

static void add_plateau(struct document *document, const struct datum *series)
{
    const double visibly_less = 0.95; /* a fall that the plot shows must be in the sentence too */
    const struct datum *last = last_item(series, "points");
    pdist_add_span(document, STRONG,
                   "Throughput levels off from a load of %s, and reaches %s at most",
                   pdist_say_plain(pdist_get_number(series, "plots/level_from")).text,
                   say_throughput(series, series, "best_throughput").text);
    if (pdist_get_number(last, "throughput") <
        visibly_less * pdist_get_number(series, "best_throughput"))
        pdist_extend_span(document, "; at a load of %s it is back at %s",
                          pdist_say_plain(pdist_get_number(last, "load")).text,
                          say_throughput(series, last, "throughput").text);
}

static bool answer_is(const struct datum *series, const char *answer)
{
    return pdist_text_is(series, "plots/answer", answer);
}

static void add_answer(struct document *document, const struct datum *root,
                       const struct datum *series)
{
    (void)root;
    const struct datum *amdahl = pdist_get(series, "amdahl");
    if (answer_is(series, "poor_fit"))
        pdist_add_span(document, CAUTION, "No law of scaling fits, so its capacity is unknown");
    else if (answer_is(series, "peak"))
        add_peak(document, series, pdist_get(series, "usl"));
    else if (answer_is(series, "plateau"))
        add_plateau(document, series);
    else if (answer_is(series, "flat"))
        pdist_add_span(document, STRONG, "Throughput does not grow with the load");
    else if (answer_is(series, "unproven_limit"))
        pdist_add_span(document, CAUTION,
                       "Perhaps %s of the work is serial, but no limit is proven",
                       pdist_say_share(pdist_get_number(amdahl, "serial_fraction")).text);
    else if (answer_is(series, "limit"))
        pdist_add_span(document, STRONG,
                       "%s of the work is serial, which limits the speed-up to %s",
                       pdist_say_share(pdist_get_number(amdahl, "serial_fraction")).text,
                       say_figure(amdahl, "limit").text);
    else if (answer_is(series, "linear"))
        pdist_add_span(document, STRONG,
                       "Throughput keeps up with the load as far as measured, to %s",
                       say_throughput(series, series, "best_throughput").text);
    else
        pdist_add_span(document, CAUTION, "Too few loads to tell");
}

static void add_advice(struct document *document, const struct datum *series)
{
    static const char *const advice[][2] = {
        {"peak", "Keep the load below the peak, since more gives less."},
        {"plateau", "Keep the load near where it levels off, since more gains little or nothing."},
        {"flat", "Look for a lock or another resource that all the work shares."},
        {"limit", "To go faster, shrink the serial part; more workers gain ever less."},
    };
    pdist_advise_by_finding(document, pdist_doubt_of_curve(series));
    if (answer_is(series, "peak") && pdist_text_is(series, "usl/peak_basis", "extrapolated"))
        pdist_advise(document, "Measure around that load before you rely on it.");
    for (size_t i = 0; i < COUNT_OF(advice); i++)
        if (answer_is(series, advice[i][0]))
            pdist_advise(document, advice[i][1]);
    pdist_advise(document, "Measure higher loads to find its limit.");
}

static void add_term(struct document *document, const char *title, const struct datum *law,
                     const char *key)
{
    const struct datum *interval = pdist_get(pdist_get(law, "intervals"), key);
    if (!pdist_get(law, key))
        return;
    pdist_add_span(document, PLAIN, "%s", title);
    pdist_add_span(document, PLAIN, "%s", say_figure(law, key).text);
    if (interval)
        pdist_add_span(document, DIM, "%s to %s", say_figure(interval, "0").text,
                       say_figure(interval, "1").text);
    else
        pdist_add_span(document, DIM, "-");
}

static void add_laws(struct document *document, const struct datum *root,
                     const struct datum *series)
{
    const struct datum *usl = pdist_get(series, "usl"), *amdahl = pdist_get(series, "amdahl");
    if (!usl && !amdahl)
        return;
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NAME, usl ? "Universal Scalability Law" : "");
    pdist_add_column(document, COLUMN_NUMBER, "value");
    pdist_add_column(document, COLUMN_NUMBER, "");
    pdist_extend_span(document, "%g%% interval", 100 * (1 - pdist_get_number(root, "alpha")));
    add_term(document, "throughput of one alone (γ)", usl, "gamma");
    add_term(document, "waiting for a turn (α)", usl, "alpha");
    add_term(document, "slowing each other down (β)", usl, "beta");
    if (pdist_get(usl, "intervals/peak_load"))
        add_term(document, "load at the law's own peak", usl, "peak_load");
    add_term(document, "serial fraction, by Amdahl's law", amdahl, "serial_fraction");
    if (!document->details || !pdist_get(amdahl, "limit"))
        return;
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_add_span(document, DIM,
                   "By Amdahl's law, one alone gets %s, the speed-up ends at %s, and half the time "
                   "is serial past a load of %s.",
                   say_figure(amdahl, "gamma").text, say_figure(amdahl, "limit").text,
                   say_figure(amdahl, "half_serial_load").text);
}

static void add_basis(struct document *document, const struct datum *series)
{
    if (!pdist_text_is(series, "throughput_basis", "counted"))
        return;
    pdist_add_block(document, BLOCK_CAPTION);
    pdist_add_span(document, DIM,
                   "Throughput is counted by the log's time stamps. Users pause for %s between "
                   "requests, on average, and the laws count that as parallel work.",
                   pdist_say_value(pdist_get_number(series, "pause"), "s").text);
}

static void add_collapse(struct document *document, const struct datum *series,
                         const struct datum *arrival)
{
    bool was_served = pdist_get_flag(series, "plots/rate_was_served");
    pdist_add_span(document, BAD, " it collapses");
    if (!pdist_text_is(arrival, "state_if_even", "collapse"))
        pdist_add_span(document, PLAIN,
                       ", though it %s serve that rate if it came evenly: each group drives it "
                       "past its peak.",
                       was_served ? "could" : "might");
    else if (was_served)
        pdist_add_span(document, PLAIN, " by the law, though one load did reach %s.",
                       say_throughput(series, series, "best_throughput").text);
    else
        pdist_add_span(document, PLAIN, " by the law; the most measured is %s.",
                       say_throughput(series, series, "best_throughput").text);
}

/* Begins the sentence that add_settled ends. */
static void add_doubt(struct document *document, const struct datum *series,
                      const struct datum *arrival)
{
    pdist_add_span(document, CAUTION, " it is not known to keep up");
    if (pdist_text_is(arrival, "state_if_even", "extrapolated"))
        pdist_add_span(document, PLAIN, ": the most measured is %s.",
                       say_throughput(series, series, "best_throughput").text);
    else
        pdist_add_span(document, PLAIN, ": no load had that many waiting at once.");
    pdist_extend_span(document, " Only by extrapolation does it settle");
}

static void add_settled(struct document *document, const struct datum *series,
                        const struct datum *arrival)
{
    /* A throughput in "ops/ms" gives a response time in "ms". */
    const char *per = strrchr(pdist_text_or_empty(series, "throughput_unit"), '/');
    pdist_add_span(document, PLAIN, "%s", "");
    if (pdist_get(arrival, "users"))
        pdist_extend_span(
            document, ", at a load of %s and a response time of %s",
            say_figure(arrival, "users").text,
            pdist_say_value(pdist_get_number(arrival, "response_time"), per ? per + 1 : NULL).text);
    pdist_extend_span(document, ".");
    if (pdist_text_is(arrival, "state", "extrapolated"))
        pdist_advise(document, "Measure at that rate before you rely on it.");
    size_t second = document->block_count;
    if (pdist_get_number(arrival, "in_flight") < pdist_get_number(arrival, "users")) {
        pdist_add_block(document, BLOCK_SENTENCE);
        pdist_add_span(document, PLAIN, "The requests in flight average %s.",
                       say_figure(arrival, "in_flight").text);
    }
    if (pdist_get(arrival, "recovery_limit")) {
        pdist_add_block(document, BLOCK_SENTENCE);
        pdist_add_span(document, PLAIN, "By the law, it cannot recover past a load of %s.",
                       say_figure(arrival, "recovery_limit").text);
    }
    pdist_yield_from(document, second);
}

static void add_arrival(struct document *document, const struct datum *series,
                        const struct datum *arrival)
{
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, PLAIN, "With arrivals at %s",
                   say_throughput(series, arrival, "rate").text);
    if (pdist_get(arrival, "burst"))
        pdist_extend_span(document, " in groups of %s",
                          pdist_say_plain(pdist_get_number(arrival, "burst")).text);
    if (pdist_text_is(arrival, "state", "collapse")) {
        add_collapse(document, series, arrival);
        pdist_advise(document, LIMIT_ARRIVALS);
        return;
    }
    if (pdist_text_is(arrival, "state", "extrapolated"))
        add_doubt(document, series, arrival);
    else
        pdist_add_span(document, GOOD, " it settles");
    add_settled(document, series, arrival);
}

static void add_points(struct document *document, const struct datum *root,
                       const struct datum *series)
{
    size_t count = pdist_get_length(series, "points"), skip = pdist_rows_to_skip(document, count);
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NUMBER, pdist_text_or_empty(root, "params/0"));
    pdist_add_column(document, COLUMN_NUMBER, "throughput");
    struct notation responses =
        pdist_notation_of_column(pdist_get(series, "points"), "response_time", "s");
    bool has_times = pdist_text_is(series, "throughput_basis", "counted"), has_failures = false;
    for (size_t i = 0; i < count; i++)
        has_failures |= pdist_get_count(pdist_get_item(series, "points", i), "failed") > 0;
    if (has_times)
        pdist_add_column(document, COLUMN_NUMBER, "response");
    if (has_failures)
        pdist_add_column(document, COLUMN_NUMBER, "failed");
    pdist_add_column(document, COLUMN_NUMBER, "speed-up");
    pdist_add_column(document, COLUMN_NUMBER, "serial share");
    for (size_t i = 0; i < count; i = pdist_next_row(i, skip, count)) {
        const struct datum *point = pdist_get_item(series, "points", i);
        pdist_add_span(document, PLAIN, "%s",
                       pdist_say_plain(pdist_get_number(point, "load")).text);
        pdist_add_span(document, PLAIN, "%s%s",
                       has_times && !pdist_get(point, "seconds") ? "about " : "",
                       say_throughput(series, point, "throughput").text);
        if (has_times)
            pdist_add_span(
                document, PLAIN, "%s",
                pdist_say_in_column(pdist_get_number(point, "response_time"), "s", responses).text);
        if (has_failures)
            pdist_add_span(document, PLAIN, "%s",
                           pdist_say_share(pdist_get_number(point, "failed_share")).text);
        pdist_add_span(document, PLAIN, "%s", say_figure(point, "speedup").text);
        pdist_add_span(document, PLAIN, "%s",
                       pdist_get(point, "karp_flatt")
                           ? pdist_say_share(pdist_get_number(point, "karp_flatt")).text
                           : "-");
    }
    pdist_add_skipped_rows(document, skip, count);
}

static void add_report(struct document *document, const struct datum *root,
                       const struct datum *series)
{
    size_t count = pdist_get_length(series, "points");
    pdist_add_span(document, PLAIN, " · %s load%s", pdist_say_count(count).text,
                   pdist_plural(count));
    pdist_lead_with_note(document, series, NOTE_FAILING_LOAD, BAD);
    if (pdist_get(series, "arrival"))
        add_arrival(document, series, pdist_get(series, "arrival"));
    pdist_add_block(document, BLOCK_SENTENCE);
    if (pdist_get(series, "arrival"))
        pdist_yield_to_advice(document);
    add_answer(document, root, series);
    pdist_extend_span(document, ".");
    if (!pdist_lead_with_doubt(document, series))
        add_advice(document, series);
    add_basis(document, series);
    double peak = pdist_get_number(series, "usl/peak_load");
    bool shown = count > 0 && !answer_is(series, "poor_fit") &&
                 peak <= pdist_get_number(pdist_get_item(series, "points", count - 1), "load");
    pdist_add_curve_plot(document, series,
                         &(struct curve_plot){"load", "throughput",
                                              pdist_get_text(series, "throughput_unit"),
                                              pdist_text_or_empty(root, "params/0"), "fitted law",
                                              "fitted peak", &peak, shown, "throughput"});
    if (count > 0)
        add_points(document, root, series);
    add_laws(document, root, series);
}

static void add_row(struct document *document, const struct datum *root, const struct datum *series)
{
    add_answer(document, root, series);
    if (pdist_get(series, "failing_load"))
        pdist_extend_span(document, "; many attempts fail at a load of %s",
                          pdist_say_plain(pdist_get_number(series, "failing_load")).text);
    const struct datum *arrival = pdist_get(series, "arrival");
    if (pdist_text_is(arrival, "state", "extrapolated"))
        pdist_extend_span(document, "; it settles only by extrapolation");
    else if (arrival)
        pdist_extend_span(document, "; by the law it %s",
                          pdist_text_is(arrival, "state", "collapse") ? "collapses" : "settles");
}

/* A collapse is worse news than a poor fit, and less so than failures that were measured. */
static double weight_of_news(const struct datum *root, const struct datum *series)
{
    bool collapses = pdist_text_is(pdist_get(series, "arrival"), "state", "collapse");
    return greater(pdist_weight_of_curve(root, series), collapses ? 1.5 : 0);
}

static void add_opening(struct document *document, const struct datum *root,
                        const struct ranked *rows)
{
    const struct datum *failing = pdist_get_note(rows->item, NOTE_FAILING_LOAD);
    if (failing) {
        pdist_add_block(document, BLOCK_SENTENCE);
        pdist_add_span(document, BAD, "%s", "");
        pdist_extend_by_name(document, rows->item, false);
        pdist_extend_span(document, ": ");
        pdist_extend_by_finding(document, failing, PART_SEEN);
        pdist_advise_by_finding(document, failing);
        return;
    }
    pdist_add_first_curve(document, root, rows, add_row);
    if (pdist_text_is(pdist_get(rows->item, "arrival"), "state", "collapse"))
        pdist_advise(document, LIMIT_ARRIVALS);
    add_advice(document, rows->item);
}

void pdist_lay_out_capacity(struct document *document, const struct datum *root)
{
    pdist_add_each_curve(
        document, root,
        &(struct curve_report){"curves", add_row, add_report, weight_of_news, add_opening});
}
