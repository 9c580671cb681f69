/* What `fit` finds. */
#include "report/wording/wording.h"

#include <stdio.h>

#include "base/phrase.h"

/* "62% peak at 1.20 ms, 38% peak at 3.40 ms", or for many modes "from 1.20 ms to 9.10 ms". */
static void say_modes(struct buffer *out, const struct finding *modes, const char *key)
{
    double lowest = pdist_number_in(modes, "lowest");
    struct notation notation =
        pdist_notation(pdist_name_in(modes, "unit"), lowest, pdist_number_in(modes, "least_gap"));
    if (!pdist_value_in(modes, "at_1")) {
        pdist_append(out, "from %s to %s", pdist_say_measured(notation, lowest).text,
                     pdist_say_measured(notation, pdist_number_in(modes, "highest")).text);
        return;
    }
    for (unsigned i = 1; i <= pdist_number_in(modes, key); i++) {
        struct phrase at, share;
        snprintf(at.text, sizeof at.text, "at_%u", i);
        snprintf(share.text, sizeof share.text, "share_%u", i);
        pdist_append(out, "%s%s peak at %s", i > 1 ? ", " : "",
                     pdist_say_share(pdist_number_in(modes, share.text)).text,
                     pdist_say_measured(notation, pdist_number_in(modes, at.text)).text);
    }
}

static void say_limit(struct buffer *out, const struct finding *finding, const char *key)
{
    static const char *const limits[][2] = {
        {"exponential", "an exponential"},          {"gamma", "a gamma or its mirror image"},
        {"gumbel", "a left-skewed Gumbel"},         {"levy", "a Lévy distribution"},
        {"spike_at_floor", "a spike at the floor"}, {"spike_at_end", "a spike at one end"},
    };
    const char *name = pdist_name_in(finding, key);
    size_t i = 0;
    while (name && i < COUNT_OF(limits) && strcmp(limits[i][0], name) != 0)
        i++;
    if (name && i < COUNT_OF(limits))
        pdist_append(out, "%s", limits[i][1]);
    else
        pdist_append(out, "a %s", name ? name : "?");
}

const struct wording pdist_fit_wording[] = {
    /* ---- The shape of the noise ---- */
    {"modes", .seen = "{count} modes: {count:own}.",
     .more = "{is_capped?{>capped}|The work or the machine may switch between states, such as "
             "cache hits, clock speeds or cores.}",
     .advice = "{is_capped?|See what marks them with {pdist explain}.}", .own_style = say_modes},
    {"far_outliers",
     .seen =
         "{count} far outlier{count:s}, {low?down to {min?{min:value}|the open bucket}{high? and }}"
         "{high?up to {max?{max:value}|the open bucket}}: {share:share} of the samples"
         "{high?{share_of_total?, and {share_of_total:share} of the total}}.",
     .more = "{is_capped?{>capped}|{any_is_worse?Other processes, I/O or timeouts may cause such "
             "pauses. They sway the mean, so trust the percentiles.|Work that ends so early has "
             "often failed or been skipped.}}",
     .advice =
         "{is_capped?|{any_is_worse?See when they came with {pdist explain}.|Check that they did "
         "their work.}}"},
    {"capped", .seen = "The highest samples are held at a cap."},
    {"coarse_timer",
     .seen = "The timer ticks every {tick:value}, and half the samples lie within {ticks} "
             "tick{ticks:s}, which hides the shape of the noise.",
     .advice = "Use a finer clock, or time more work at once."},
    {"floor_in_bucket",
     .seen = "The {is_top?ceiling|floor} lies {low:bounds:high}, so the scale is unsure too.",
     .more =
         "{share:share} of the samples are in one wide bucket at the {is_top?ceiling|floor}, so "
         "a model's shift and scale are only guesses.",
     .advice = "Record with narrower buckets."},
    {"pile_at_minimum",
     .seen =
         "{share:share} of the samples are exactly {min:value}, which no smooth model can follow.",
     .more = "They were too short to measure, or did no work: time more at once, or fit the rest "
             "alone."},

    /* ---- The order of the samples ---- */
    {"warmup",
     .seen = "The first {count#sample|{count} samples}{runs#| of a run} {count#is|are} "
             "{higher_is_better?worse|slower} than the rest.",
     .more = "Caches, compilers or clocks may be warming up.", .advice = "Add {--skip auto}."},
    {"levels_are_mixed", .seen = "{>greatest_move}",
     .more = "The figures mix those levels. {>cause_of_move}", .advice = "See {pdist explain}."},
    {"serial_dependence", .seen = "Neighbouring samples are alike, which widens the intervals.",
     .more = "These {n} say no more than {effective_n:whole} unrelated ones would. {runs#The "
             "machine's state lingers.|Each run may have a level of its own.}",
     .advice = "More runs help more than {runs#a longer one|longer ones}."},
    {"buckets_have_no_order", .seen = "Buckets keep no order, so warm-up, drift and dependence "
                                      "cannot be seen, and tests and intervals assume none."},
    {"values_have_no_order",
     .seen = "The values are sorted or counted, so warm-up, drift and dependence cannot be seen, "
             "and tests and intervals assume none.",
     .advice = "Save them in the order measured."},

    /* ---- Intervals ---- */
    {"single_run",
     .seen = "The intervals are for this run only; another run often falls outside them.",
     .advice = "To allow for how runs differ, give several with {--pool} or {--run}."},
    {"no_quantile_interval", .seen = "No interval for {percentiles}: too few samples lie beyond.",
     .advice = "{has_extremes?More samples help, except for p0 and p100.|Take more.}"},
    {"mean_of_heavy_tail",
     .seen = "The mean's interval has no upper end, because the tail is so heavy that samples not "
             "yet seen could raise it by any amount.",
     .more = "The percentiles are not affected."},
    {"intervals_of_lower_bounds",
     .seen = "The intervals of the mean, and of percentiles that reach the lower bounds, have no "
             "upper end."},
    {"precision_below_tick",
     .seen = "No number of samples gives the median to within {precision:share}: {is_zero?it is "
             "0|that is "
             "less than half a tick}.",
     .advice = "Use a finer clock, or time more work at once."},
    {"precision_below_bucket", .seen = "No number of samples gives the median to within "
                                       "{precision:share}: its bucket is too wide."},

    /* ---- Models ---- */
    {"too_few_buckets_to_test",
     .seen = "The samples fill too few buckets to test {any_was_tested?every|any} model.",
     .advice = "Record with narrower buckets."},
    {"too_few_values_to_test",
     .seen = "The samples have too few distinct values to test {any_was_tested?every|any} model.",
     .advice = "Use a finer clock, or time more work at once."},
    {"weak_test", .seen = "These samples say so little that even a poor model would pass the test.",
     .more = "A distance of {distance} would, so 'consistent' means only 'not ruled out'.",
     .advice = "Take more samples."},
    {"model_at_limit",
     .seen = "The {model} model is at a limit of its shape, where it is practically {limit:own}.",
     .more = "Do not read its parameters one by one.", .own_style = say_limit},
    {"unseen_part",
     .seen =
         "The {model} model puts {share:share} of all attempts below the limit, where no sample "
         "can confirm it.",
     .advice = "{shift_is_free?If they cannot be below zero, {--shift 0} helps to pin that down.}"},
    {"likelihood_is_unbounded",
     .seen = "The likelihood of the {model} model has no maximum: it grows without bound as an end "
             "of the model nears a sample.",
     .more = "Its parameters are those of the robust estimator.",
     .advice = "To get a maximum, hold the shift with {--shift}."},
    {"held_model_excludes_samples",
     .seen = "With the parameters that are held, the {model} model gives some samples no chance.",
     .more = "{is_fitted?So its other parameters are those of the robust estimator.|So it was not "
             "fitted.}",
     .advice = "Hold its shift below the minimum."},
    {"strays",
     .seen = "The {model} model leaves out {count} stray sample{count:s}, {low?down to "
             "{min?{min:value}|the open bucket}{high? and }}"
             "{high?up to {max?{max:value}|the open bucket}}.",
     .more = "{count#It is|They are} too far from the rest to belong with them, but still in the "
             "figures."},
    {"moments_differ",
     .seen = "The {model} model has {model_mean?a mean of {model_mean:value} and {model_sd?an sd "
             "of {model_sd:value}|no finite sd}|no finite mean or sd}, "
             "where the samples have {mean:value} and {sd:value}.",
     .advice = "Do not take its mean or variance for a model of a queue."},
    {"tail_beyond_model",
     .seen = "{count:whole} samples lie beyond {beyond:value}, where the {model} model expects "
             "{expected?{expected}|none}.",
     .more = "{has_tail_model?A second model follows the tail.}",
     .advice = "For the tail use {pdist tail}."},
    {0},
};
