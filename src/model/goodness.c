/* A parametric bootstrap. A replicate is drawn from the fitted model, with the samples' dependence
 * and ticks or buckets; the model is fitted to it again; and p is the share of replicates that end
 * as far from their model as the samples did. All models share each replicate's sorted normal
 * scores. */
#include "model/goodness.h"

#include <math.h>
#include <stdlib.h>

#include "base/threads.h"
#include "model/draw.h"
#include "model/estimate.h"
#include "sample/moments.h"
#include "sample/sort.h"
#include "stats/copula.h"

/* These are choices that trade time for the accuracy of p. bench/calibration.py measures how often
 * true models are rejected under them. */
enum {
    LARGEST_REPLICATE = 2500,
    WORTH_OF_A_REPLICATE = 50, /* independent samples that a dependent replicate should hold */
    MOST_ROUNDS = 4
};
/* Replicates + 1 at the end of each round, in units of 1 / alpha: 99, 199, 399 and 999 replicates
 * at USUAL_ALPHA. A larger alpha gets no fewer. */
static const double ROUND_ENDS[MOST_ROUNDS] = {5, 10, 20, 50}, USUAL_ALPHA = 0.05;
/* A verdict is plain this many standard deviations from what p = alpha would give. At USUAL_ALPHA,
 * no exceedance in 99 replicates is 2.28 away, so a clear rejection takes one round. */
static const double PLAIN_VERDICT_SCORE = 2.25;
/* No bootstrap is run where a bound puts p this many times below alpha: under the least p that the
 * last round could give. */
static const double BOUND_MARGIN = 50;
/* A sketch's error in rank may be this much of 1 / sqrt(n), the scale of chance distances. A
 * choice: under a third of their mean, which is 0.87 of that scale. */
static const double TOLERATED_RANK_ERROR = 0.25;
static const double LEAST_P = 1e-300; /* so that a bound never underflows to a p of 0 */

/* Choices that change no result: more threads would have only three replicates each at first. */
enum { MOST_BOOTSTRAP_THREADS = 32, REPLICATES_A_REPORT = 64 };

/* One model under test. Its replicates are in its standard form, which loses no digits. */
struct tested_model {
    struct ks_test *test;
    struct model standard;
    struct ticks ticks;
    const struct sorted *layout; /* the samples, if they are in buckets */
    struct quantile_table quantiles;
    bool settled;
};

struct tally {
    size_t as_far, as_far_as_weak;
};

struct workspace {
    double scores[LARGEST_REPLICATE], values[LARGEST_REPLICATE];
    uint64_t cumulative[LARGEST_REPLICATE];
    struct bucket *buckets; /* for a replicate, if the samples are in buckets */
    struct sorter *sorter;
    struct tally tallies[FAMILY_COUNT];
};

struct bootstrap {
    const struct analysis_options *options;
    struct copula copula;
    size_t size;      /* of a replicate */
    double stand_for; /* the number of samples whose distance a replicate's is scaled to */
    size_t done, target;
    struct tested_model models[FAMILY_COUNT];
    size_t model_count;
    struct workspace workspaces[];
};

double pdist_testable_size(const struct sorted *sorted)
{
    return floor(
        lesser((double)sorted->n,
               greater(square(TOLERATED_RANK_ERROR / pdist_rank_error(sorted)), REFERENCE_SIZE)));
}

/* sqrt(n) * d settles as n grows, so a replicate need only be long enough to hold the dependence.
 * Where even the largest is not, it stands for every stride-th sample, which overstates p. */
static void plan_replicates(struct bootstrap *bootstrap, const struct conditions *conditions)
{
    double n = pdist_testable_size(&conditions->evidence->sorted);
    double wanted = greater(WORTH_OF_A_REPLICATE * conditions->dependence, REFERENCE_SIZE);
    double stride = ceil(lesser(wanted, n) / LARGEST_REPLICATE);
    bootstrap->stand_for = floor(n / stride);
    bootstrap->size = (size_t)lesser(lesser(wanted, LARGEST_REPLICATE), bootstrap->stand_for);
    if (conditions->dependence > 1)
        pdist_fit_copula(conditions->evidence, (size_t)stride, &bootstrap->copula);
}

static void start_tested_model(struct tested_model *tested, struct ks_test *test,
                               const struct conditions *conditions)
{
    struct ticks ticks = conditions->ticks;
    const struct component *fitted = test->model.components;
    tested->test = test;
    tested->layout = conditions->evidence->buckets ? &conditions->evidence->sorted : NULL;
    tested->standard =
        (struct model){{pdist_standard_form(fitted->family, fitted->shape.value)}, 1};
    tested->ticks = (struct ticks){ticks.size / fitted->scale,
                                   (ticks.origin - fitted->location) / fitted->scale};
    pdist_tabulate_quantiles(fitted, &tested->quantiles);
}

/* The bucket for `x`, of which `next` is the first entry that does not end below it. Empty buckets
 * are not kept, so where there are no samples they are taken to be as wide as their neighbour. */
static struct bucket bucket_for(const struct sorted *layout, size_t next, double x)
{
    double limit = next < layout->length ? layout->buckets[next].low : INFINITY;
    if (x >= limit)
        return layout->buckets[next];
    struct bucket neighbour = layout->buckets[next > 0 ? next - 1 : 0];
    double width = neighbour.high - neighbour.low, from = next > 0 ? neighbour.high : neighbour.low;
    double low = from + width * floor((x - from) / width);
    return isfinite(low) ? (struct bucket){low, lesser(low + width, limit)} : (struct bucket){x, x};
}

static struct sorted put_in_buckets(const struct tested_model *tested, struct workspace *workspace,
                                    size_t size)
{
    const struct component *fitted = tested->test->model.components;
    const struct sorted *layout = tested->layout;
    double *values = workspace->values;
    struct sorted replicate = {values, workspace->cumulative, .n = size,
                               .buckets = workspace->buckets};
    for (size_t i = 0, next = 0; i < size;) {
        double x = fitted->location + fitted->scale * values[i++];
        while (next < layout->length && layout->buckets[next].high < x)
            next++;
        struct bucket bucket = bucket_for(layout, next, x);
        bucket = (struct bucket){(bucket.low - fitted->location) / fitted->scale,
                                 (bucket.high - fitted->location) / fitted->scale};
        while (i < size && values[i] <= bucket.high)
            i++;
        values[replicate.length] = value_of_bucket(bucket);
        replicate.buckets[replicate.length] = bucket;
        replicate.cumulative[replicate.length++] = i;
    }
    return replicate;
}

static struct sorted draw_replicate(const struct tested_model *tested, struct workspace *workspace,
                                    size_t size)
{
    double *values = workspace->values;
    pdist_values_of_scores(&tested->quantiles, workspace->scores, values, size);
    if (tested->layout)
        return put_in_buckets(tested, workspace, size);
    struct sorted replicate = plain_sorted(values, size);
    replicate.tick = tested->ticks.size;
    if (replicate.tick == 0)
        return replicate;
    replicate.cumulative = workspace->cumulative;
    replicate.length = 0;
    for (size_t i = 0; i < size;) {
        double tick = nearest_tick(tested->ticks, values[i++]);
        while (i < size && values[i] < tick + replicate.tick / 2)
            i++;
        values[replicate.length] = tick;
        replicate.cumulative[replicate.length++] = i;
    }
    return replicate;
}

static double refitted_distance(const struct tested_model *tested, const struct sorted *replicate)
{
    const struct fences none = {-INFINITY, INFINITY};
    struct model model = tested->standard;
    if (model.components->family->has_closed_form && !is_grouped(replicate)) {
        double excess = pdist_sum_of_ranks(replicate, 0, replicate->n, replicate->values[0]);
        model = pdist_estimate_exponential(replicate, none, excess / (double)replicate->n);
    } else {
        struct cells cells;
        pdist_cut_cells(replicate, none, COARSE_EDGES, &cells);
        pdist_refine(&cells, &model, STEPS_TO_CONVERGE);
    }
    return pdist_largest_gap(&model, replicate).size;
}

/* A replicate's distance as that of `stand_for` samples. For continuous values, Bolshev's (1963)
 * d + 1 / (6 n) takes out most of what still depends on n. */
static double scaled_distance(const struct bootstrap *bootstrap, double distance, bool grouped)
{
    double size = (double)bootstrap->size, bias = grouped ? 0 : 1.0 / 6;
    return (distance + bias / size) * sqrt(size / bootstrap->stand_for) -
           bias / bootstrap->stand_for;
}

static void run_replicate(void *shared, size_t index, size_t worker)
{
    struct bootstrap *bootstrap = shared;
    if (is_cancelled(&bootstrap->options->workers))
        return;
    struct workspace *workspace = &bootstrap->workspaces[worker];
    struct random random = pdist_random_start(bootstrap->options->seed, bootstrap->done + index);
    pdist_draw_scores(&bootstrap->copula, &random, workspace->scores, bootstrap->size);
    pdist_sort_in_place(workspace->sorter, workspace->scores, bootstrap->size);
    for (size_t i = 0; i < bootstrap->model_count; i++) {
        const struct tested_model *tested = &bootstrap->models[i];
        if (tested->settled)
            continue;
        struct sorted replicate = draw_replicate(tested, workspace, bootstrap->size);
        double distance = scaled_distance(bootstrap, refitted_distance(tested, &replicate),
                                          is_grouped(&replicate));
        workspace->tallies[i].as_far += distance >= tested->test->gap.size;
        workspace->tallies[i].as_far_as_weak += distance >= WEAK_DISTANCE;
    }
    if (worker == 0 && (index + 1) % REPLICATES_A_REPORT == 0)
        pdist_report_progress(&bootstrap->options->workers, "testing",
                              (double)(bootstrap->done + index) / (double)bootstrap->target);
}

/* Updates each test after a round, and returns whether all their verdicts are plain. */
static bool update_tests(struct bootstrap *bootstrap, size_t threads)
{
    double done = (double)bootstrap->done, alpha = bootstrap->options->alpha;
    bool all_settled = true;
    for (size_t i = 0; i < bootstrap->model_count; i++) {
        struct tested_model *tested = &bootstrap->models[i];
        if (tested->settled)
            continue;
        double as_far = 0, as_far_as_weak = 0;
        for (size_t worker = 0; worker < threads; worker++) {
            as_far += (double)bootstrap->workspaces[worker].tallies[i].as_far;
            as_far_as_weak += (double)bootstrap->workspaces[worker].tallies[i].as_far_as_weak;
        }
        tested->test->p = (1 + as_far) / (1 + done);
        tested->test->weak = (1 + as_far_as_weak) / (1 + done) >= alpha;
        tested->test->replicates = bootstrap->done;
        tested->settled =
            fabs(as_far - alpha * done) > PLAIN_VERDICT_SCORE * sqrt(alpha * (1 - alpha) * done);
        all_settled &= tested->settled;
    }
    return all_settled;
}

static void run_rounds(struct bootstrap *bootstrap, size_t threads)
{
    const struct analysis_options *options = bootstrap->options;
    for (size_t i = 0; i < MOST_ROUNDS; i++) {
        bootstrap->target =
            options->replicates > 0
                ? options->replicates
                : (size_t)round(ROUND_ENDS[i] / lesser(options->alpha, USUAL_ALPHA)) - 1;
        pdist_parallel(threads, bootstrap->target - bootstrap->done, run_replicate, bootstrap);
        bootstrap->done = bootstrap->target;
        if (update_tests(bootstrap, threads) || options->replicates > 0)
            break;
    }
}

/* The Dvoretzky-Kiefer-Wolfowitz bound, for a model that was not fitted. Fitting only shrinks the
 * distance, and so do ticks and buckets. */
static double bound_on_p(double distance, double independent_samples)
{
    return clamp(2 * exp(-2 * independent_samples * distance * distance), LEAST_P, 1);
}

static bool run_bootstrap(struct ks_test *const *tests, size_t count,
                          const struct conditions *conditions,
                          const struct analysis_options *options)
{
    size_t threads = min_size(options->workers.threads, MOST_BOOTSTRAP_THREADS);
    struct bootstrap *bootstrap = calloc(1, sizeof *bootstrap + threads * sizeof(struct workspace));
    if (!bootstrap)
        return false;
    bootstrap->options = options;
    plan_replicates(bootstrap, conditions);
    bootstrap->model_count = count;
    for (size_t i = 0; i < count; i++)
        start_tested_model(&bootstrap->models[i], tests[i], conditions);
    bool ready = true;
    for (size_t i = 0; i < threads; i++) {
        struct workspace *workspace = &bootstrap->workspaces[i];
        workspace->sorter = pdist_sorter_new(bootstrap->size);
        if (conditions->evidence->buckets)
            workspace->buckets = calloc(bootstrap->size, sizeof *workspace->buckets);
        ready =
            ready && workspace->sorter && (workspace->buckets || !conditions->evidence->buckets);
    }
    if (ready)
        run_rounds(bootstrap, threads);
    for (size_t i = 0; i < threads; i++) {
        free(bootstrap->workspaces[i].sorter);
        free(bootstrap->workspaces[i].buckets);
    }
    free(bootstrap);
    return ready && !is_cancelled(&options->workers);
}

bool pdist_test_models(struct ks_test *const *tests, size_t count,
                       const struct conditions *conditions, const struct analysis_options *options)
{
    double worth = pdist_testable_size(&conditions->evidence->sorted) / conditions->dependence;
    struct ks_test *undecided[FAMILY_COUNT];
    size_t undecided_count = 0;
    for (size_t i = 0; i < count; i++) {
        tests[i]->p = bound_on_p(tests[i]->gap.size, worth);
        tests[i]->replicates = 0;
        tests[i]->weak = false;
        if (options->replicates > 0 || tests[i]->p > options->alpha / BOUND_MARGIN)
            undecided[undecided_count++] = tests[i];
    }
    return undecided_count == 0 || run_bootstrap(undecided, undecided_count, conditions, options);
}
