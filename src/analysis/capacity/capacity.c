#include "analysis/capacity/capacity.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/shared/curves.h"
#include "analysis/shared/plot_data.h"
#include "analysis/shared/reduction.h"
#include "base/units.h"
#include "result/keys.h"
#include "result/words.h"
#include "stats/scalability.h"

/* A response time may fall by a third from noise and warm caches; one that falls more is something
 * else. */
static const double SUSPECT_SPEEDUP = 1.5;

/* A choice: a law that misses its points by more than this cannot place a peak to a useful
 * accuracy. */
static const double POOR_CAPACITY_FIT = 0.15;

struct capacity {
    const struct analysis_options *options;
    const struct curve_options *asked;
    const struct curve *curve;
    bool from_times;
    double seconds; /* of one unit of those times */
    struct point *points;
    uint64_t *sample_counts;
    size_t count;
    struct usl amdahl, usl;
    bool has_amdahl, has_usl;
    struct notes notes;
};

/* N users who each wait R for an answer get N / R answers a second. */
static pdist_status take_points(struct capacity *c, struct failure *failure)
{
    const struct series *first = c->curve->first;
    c->from_times = !first->higher_is_better;
    if (c->from_times && !pdist_unit_factor(first->unit, "s", &c->seconds))
        return pdist_fail(
            failure, PDIST_BAD_INPUT,
            "'%.100s' (%.60s) is neither a time nor a throughput; add --unit ms or the like, or "
            "--higher-is-better, or choose another with --column",
            first->name, first->metric);
    struct statistic statistic =
        c->options->stat.given ? c->options->stat : (struct statistic){.kind = STATISTIC_MEAN};
    struct caveats caveats = {0};
    uint64_t unusable = 0;
    for (const struct member *m = c->curve->members; m < c->curve->members + c->curve->count; m++) {
        struct reduction r;
        if (!pdist_reduce(m->series, statistic, c->options, &r, &caveats))
            return pdist_fail_memory(failure);
        double load = m->x[0], value = r.value * m->factor;
        double throughput =
            c->from_times ? (c->asked->fixed_work ? 1 : load) / (value * c->seconds) : value;

        if (load > 0 && throughput >= 0 && throughput <= MAX_MAGNITUDE) {
            c->sample_counts[c->count] = r.n;
            c->points[c->count++] = (struct point){load, throughput};
        } else {
            unusable++;
        }
    }
    pdist_note_caveats(&c->notes, caveats);
    if (unusable > 0)
        pdist_note(&c->notes, NOTE_SKIPPED,
                   "Left out %s load%s with no samples, or with a load or a time of zero or less.",
                   pdist_say_count(unusable).text, pdist_plural(unusable));
    return PDIST_OK;
}

/* Speed-up is over the throughput at a load of 1: measured if it was, and else the law's. */
static void put_points(struct node node, const struct capacity *c)
{
    double alone = c->has_usl ? c->usl.at[GAMMA] : c->has_amdahl ? c->amdahl.at[GAMMA] : NAN;
    for (size_t i = 0; i < c->count; i++)
        alone = c->points[i].x == 1 ? c->points[i].y : alone;
    struct node list = pdist_put_list(node, KEY_POINTS);
    for (size_t i = 0; i < c->count; i++) {
        double load = c->points[i].x, speedup = c->points[i].y / alone;
        struct node point = pdist_put_object(list, NULL);
        pdist_put_number(point, KEY_LOAD, load);
        pdist_put_number(point, KEY_THROUGHPUT, c->points[i].y);
        pdist_put_number(point, KEY_SPEEDUP, speedup);
        pdist_put_number(point, KEY_KARP_FLATT,
                         load > 1 ? (1 / speedup - 1 / load) / (1 - 1 / load) : NAN);
        pdist_put_count(point, KEY_N, c->sample_counts[i]);
    }
}

static void put_range(struct node intervals, const char *key, struct interval interval)
{
    pdist_put_interval(intervals, key, interval.low, interval.high);
}

static void put_amdahl(struct node node, const struct usl *amdahl)
{
    double serial = amdahl->at[ALPHA];
    pdist_put_number(node, KEY_SERIAL_FRACTION, serial);
    pdist_put_number(node, KEY_LIMIT, 1 / serial);
    /* The time is serial + (1 - serial) / N. */
    pdist_put_number(node, KEY_HALF_SERIAL_LOAD, (1 - serial) / serial);
    pdist_put_number(node, KEY_GAMMA, amdahl->at[GAMMA]);
    pdist_put_number(node, KEY_ERROR, amdahl->relative_error);
    put_range(pdist_put_object(node, KEY_INTERVALS), KEY_SERIAL_FRACTION, amdahl->intervals[ALPHA]);
}

static void put_usl(struct node node, const struct usl *usl)
{
    static const char *const keys[USL_TERMS] = {
        [GAMMA] = KEY_GAMMA, [ALPHA] = KEY_ALPHA, [BETA] = KEY_BETA};
    for (size_t k = 0; k < USL_TERMS; k++)
        pdist_put_number(node, keys[k], usl->at[k]);
    pdist_put_number(node, KEY_PEAK_LOAD, usl->peak_load);
    pdist_put_number(node, KEY_PEAK_THROUGHPUT, usl->peak_throughput);
    pdist_put_number(node, KEY_ERROR, usl->relative_error);
    struct node intervals = pdist_put_object(node, KEY_INTERVALS);
    for (size_t k = 0; k < USL_TERMS; k++)
        put_range(intervals, keys[k], usl->intervals[k]);
    put_range(intervals, KEY_PEAK_LOAD, usl->peak_load_interval);
    put_range(intervals, KEY_PEAK_THROUGHPUT, usl->peak_throughput_interval);
}

static void put_arrival(struct node node, struct capacity *c)
{
    const struct curve_options *asked = c->asked;
    struct arrival arrival = pdist_usl_arrival(&c->usl, asked->arrival, asked->burst);
    pdist_put_number(node, KEY_RATE, asked->arrival);
    pdist_put_number(node, KEY_BURST, asked->burst > 0 ? asked->burst : NAN);
    pdist_put_text(node, KEY_STATE, arrival.settles ? WORD_STATIONARY : WORD_COLLAPSE);
    pdist_put_text(node, KEY_STATE_IF_EVEN,
                   pdist_usl_arrival(&c->usl, asked->arrival, 0).settles ? WORD_STATIONARY
                                                                         : WORD_COLLAPSE);
    pdist_put_number(node, KEY_USERS, arrival.users);
    pdist_put_number(node, KEY_RESPONSE_TIME, arrival.response_time);
    pdist_put_number(node, KEY_RECOVERY_LIMIT, arrival.recovery_limit);
    if (fmax(fmax(arrival.users, arrival.recovery_limit), asked->burst) > c->points[c->count - 1].x)
        pdist_note(&c->notes, NOTE_EXTRAPOLATION,
                   "What is said of arrivals reaches past the highest load measured, %s. It "
                   "assumes that the law holds there.",
                   pdist_say_exactly(c->points[c->count - 1].x).text);
}

static void note_fit(struct capacity *c)
{
    const struct usl *usl = &c->usl;
    if (!c->has_usl && c->count > USL_TERMS)
        pdist_note(&c->notes, NOTE_POOR_FIT,
                   "These points do not determine the law. Check that --param is the load and "
                   "--column a time or a throughput.");
    else if (c->count <= USL_TERMS)
        pdist_note(&c->notes, NOTE_TOO_FEW_SAMPLES,
                   "%zu load%s too few to fit and test the law. Measure six or more, from 1 to "
                   "past the peak.",
                   c->count, c->count == 1 ? " is" : "s are");
    if (!c->has_usl)
        return;
    const struct point *first = c->points, *last = first + c->count - 1;
    if (c->from_times && !c->asked->fixed_work &&
        last->y / last->x > SUSPECT_SPEEDUP * first->y / first->x)
        pdist_note(&c->notes, NOTE_POOR_FIT,
                   "The times fall as the load grows, as response times do not. If they are of one "
                   "job that cores share, add --fixed-work; if the system was cold, warm it up.");
    else if (usl->relative_error > POOR_CAPACITY_FIT)
        pdist_note(&c->notes, NOTE_POOR_FIT,
                   "The law misses the points by %s of their size, so trust it little. Hold each "
                   "load steady for longer.",
                   pdist_say_share(usl->relative_error).text);
    if (usl->peak_load > last->x && isfinite(usl->peak_load_interval.high))
        pdist_note(
            &c->notes, NOTE_EXTRAPOLATION,
            "The peak lies past the highest load measured, %s. Measure beyond it to confirm it.",
            pdist_say_exactly(last->x).text);
    if (c->count > USL_TERMS && isnan(usl->peak_load_interval.high))
        pdist_note(
            &c->notes, NOTE_NO_INTERVAL,
            "The points do not show that there is a peak: beta may be 0, as in Amdahl's law.");
}

static double throughput_at(const void *usl, double load)
{
    return pdist_usl_at(((const struct usl *)usl)->at, load);
}

static void put_laws(struct node node, struct capacity *c)
{
    pdist_put_text(node, KEY_THROUGHPUT_UNIT, c->from_times ? "ops/s" : c->curve->first->unit);
    put_points(node, c);
    if (c->has_amdahl)
        put_amdahl(pdist_put_object(node, KEY_AMDAHL), &c->amdahl);
    else
        pdist_put_null(node, KEY_AMDAHL);
    if (c->has_usl)
        put_usl(pdist_put_object(node, KEY_USL), &c->usl);
    else
        pdist_put_null(node, KEY_USL);
    if (c->has_usl && c->asked->arrival > 0)
        put_arrival(pdist_put_object(node, KEY_ARRIVAL), c);
    else
        pdist_put_null(node, KEY_ARRIVAL);
    note_fit(c);
    if (c->has_usl || c->has_amdahl)
        pdist_put_curve_plot(node, c->points, c->count, throughput_at,
                             c->has_usl ? &c->usl : &c->amdahl);
    else
        pdist_put_null(pdist_put_object(node, KEY_PLOTS), KEY_CURVE);
}

static pdist_status put_curve(struct node node, struct curves *curves, const struct curve *curve,
                              const struct analysis_options *options,
                              const struct curve_options *asked, struct failure *failure)
{
    struct capacity c = {options, asked, curve,
                         .points = calloc(curve->count, sizeof(struct point)),
                         .sample_counts = calloc(curve->count, sizeof(uint64_t))};
    struct regression *workspace = pdist_regression_new(curve->count);
    pdist_status status = c.points && c.sample_counts && workspace ? take_points(&c, failure)
                                                                   : pdist_fail_memory(failure);
    if (status == PDIST_OK) {
        c.has_amdahl = c.count >= 2 &&
                       pdist_fit_usl(c.points, c.count, 2, options->alpha, workspace, &c.amdahl);
        c.has_usl = c.count >= USL_TERMS &&
                    pdist_fit_usl(c.points, c.count, USL_TERMS, options->alpha, workspace, &c.usl);
        pdist_put_identity(node, pdist_facts_of(curve->identity));
        pdist_note_curve(curve, &c.notes);
        put_laws(node, &c);
        pdist_put_notes(node, &c.notes);
        pdist_put_label(node, &curves->labels, pdist_facts_of(curve->identity));
    }
    pdist_notes_free(&c.notes);
    free(c.points);
    free(c.sample_counts);
    free(workspace);
    return status;
}

static bool is_usable(const struct curve *curve)
{
    double seconds;
    return curve->first->higher_is_better || pdist_unit_factor(curve->first->unit, "s", &seconds);
}

pdist_status pdist_analyse_capacity(const pdist_data *data, const struct analysis_options *options,
                                    const struct curve_options *asked, pdist_result **result,
                                    struct failure *failure)
{
    if (asked->burst > 0 && asked->arrival == 0)
        return pdist_fail(failure, PDIST_BAD_ARGUMENT, "--burst needs --arrival, the mean rate");
    struct curves curves = {0};
    pdist_status status = pdist_gather_curves(data, asked, 1, &curves, failure);
    struct node root = pdist_result_start(WORD_CAPACITY);
    pdist_put_number(root, KEY_ALPHA, options->alpha);
    pdist_put_text(pdist_put_list(root, KEY_PARAMS), NULL, curves.axes[0]);
    struct node list = pdist_put_list(root, KEY_SERIES);
    /* A harness may report bytes or counts beside its times. Alone, such a curve is refused. */
    size_t usable = 0;
    for (size_t i = 0; i < curves.count; i++)
        usable += is_usable(&curves.items[i]);
    for (size_t i = 0; i < curves.count && status == PDIST_OK; i++)
        if (usable == 0 || is_usable(&curves.items[i]))
            status = put_curve(pdist_put_object(list, NULL), &curves, &curves.items[i], options,
                               asked, failure);
    if (usable < curves.count)
        pdist_note(&curves.notes, NOTE_UNMATCHED,
                   "Left out %zu of the curves, which are neither times nor throughputs.",
                   curves.count - usable);

    pdist_put_notes(root, &curves.notes);
    pdist_curves_free(&curves);
    return pdist_result_finish(root, status, result);
}
