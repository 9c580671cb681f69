/* What `check` finds. */
#include <string.h>

#include "base/statistic.h"
#include "report/wording/wording.h"

/* The key of a figure as a sentence has it: "p99.9", "share of failed attempts". */
static void say_stat(struct buffer *out, const struct finding *finding, const char *key)
{
    const char *stat = pdist_name_in(finding, key);
    if (!stat)
        pdist_append(out, "figure");
    else if (strcmp(stat, "failed") == 0)
        pdist_append(out, "number of failed attempts");
    else if (strcmp(stat, "failed_share") == 0)
        pdist_append(out, "share of failed attempts");
    else
        pdist_append(out, "%s", pdist_quantile_title(stat).text);
}

static bool has_stat(const struct finding *finding, const char *wanted)
{
    const char *stat = pdist_name_in(finding, "stat");
    return stat && strcmp(stat, wanted) == 0;
}

/* Unlike pdist_number_in it keeps an infinity, which the maximum of an open bucket is. */
static double amount_in(const struct finding *finding, const char *key)
{
    const struct value *value = pdist_value_in(finding, key);
    return value && value->type == VALUE_NUMBER ? value->number : pdist_number_in(finding, key);
}

/* The figure or its bound, with enough digits to tell the two apart. */
static void say_amount(struct buffer *out, const struct finding *finding, const char *key)
{
    double amount = amount_in(finding, key),
           gap = fabs(amount_in(finding, "value") - amount_in(finding, "bound"));
    struct phrase phrase;
    if (has_stat(finding, "failed_share"))
        phrase = pdist_say_share(amount);
    else if (has_stat(finding, "failed") || has_stat(finding, "n"))
        phrase = pdist_say_exactly(amount);
    else
        phrase =
            pdist_say_measured(pdist_notation(pdist_name_in(finding, "unit"), amount, gap), amount);
    pdist_append(out, "%s", phrase.text);
}

/* A value among the samples, with digits that resolve a quarter of their spread. */
static void say_place(struct buffer *out, const struct finding *finding, const char *key)
{
    double at = amount_in(finding, key), detail = amount_in(finding, "p10_to_p90") / 4;
    pdist_append(
        out, "%s",
        pdist_say_measured(pdist_notation(pdist_name_in(finding, "unit"), at, detail), at).text);
}

/* An excess over the median, to stand before "the median". */
static void say_slowness(struct buffer *out, const struct finding *finding, const char *key)
{
    double excess = amount_in(finding, key);
    if (excess < 1)
        pdist_append(out, "%s slower than", pdist_say_share(excess).text);
    else
        pdist_append(out, "%s times as slow as", pdist_say_roughly(1 + excess).text);
}

#define WITHIN_BOUND_BUT "{>figure_of_series} is within its bound, but "
#define SPANS                                                                                      \
    ": p{from_percentile} to p{to_percentile} spans {span:value}, against the model's "            \
    "{model_span:value}."

const struct wording pdist_check_wording[] = {
    /* The gate's reasons, which quote a check's own. The first row is only a part of others. */
    {"figure_of_series", .seen = "The {stat:own} of {subject}", .own_style = say_stat},
    {"figure_past_bound",
     .seen = "{>figure_of_series} is {value:own}, {is_below?below|above} the bound of {bound:own}.",
     .more = "{why:say}", .own_style = say_amount},
    {"figure_not_judged", .seen = "{>figure_of_series} cannot be judged.", .more = "{why:say}"},
    {"checked_job_is_broken",
     .seen = "Every attempt of {subject} failed, so the job counts as broken."},
    {"objective_missed", .seen = "{subject} misses {stat}.", .more = "{why:say}"},
    {"objective_not_shown", .seen = "{subject} is not shown to meet {stat}.", .more = "{why:say}",
     .advice = "{why=error_budget_tied?Make it faster, or choose a looser "
               "objective.|{why=error_budget_undecided?Measure more attempts, and try again.}}"},
    {"wrong_shape", .seen = "The noise of {subject} is not {model}.", .more = "{why:say}"},
    {"no_series_to_check", .seen = "There are no series to check."},

    /* The gate's doubts. */
    {"pass_beyond_samples",
     .seen = WITHIN_BOUND_BUT
     "it takes {needed:whole} samples to reach that percentile, and there {n#is|are} only {n}."},
    {"pass_may_be_chance",
     .seen =
         WITHIN_BOUND_BUT "{n} sample{n# is|s are} too few, or too much alike, to rule out chance.",
     .advice = "Take more samples before you rely on it."},
    {"pass_by_estimate", .seen = WITHIN_BOUND_BUT
                         "only if the {stopped} attempt{stopped:s} that {stopped#was|were} "
                         "stopped early would have gone on like the others."},
    {"pass_with_unrecorded_failures",
     .seen = WITHIN_BOUND_BUT "the file omits some kinds of failure."},
    {"pass_with_attempts_left_out",
     .seen =
         WITHIN_BOUND_BUT "it leaves out {left_out} "
                          "{missing?{failed?failed attempts and empty cells|empty cell{missing:s}}|"
                          "failed attempt{failed:s}}. It would miss if those counted as too slow.",
     .advice = "Find out why {missing?samples are missing|attempts fail} before you rely on it."},
    {"objective_met_with_unrecorded_failures",
     .seen = "{subject} meets {stat}, but the file does not show every failure."},
    {"objective_met_unless_bursts",
     .seen = "{subject} meets {stat}, but only if slow attempts come one at a time, which samples "
             "without their order cannot show."},
    {"failures_not_bounded",
     .seen = "{share:share} of the attempts of {subject} failed, and no reference bounds that.",
     .advice = "Bound the failures, as with {--ref 'failed<=1%'}."},

    /* The reasons of any check. */
    {"no_such_series", .seen = "The input has no such series."},
    {"input_not_valid", .seen = "The input is not valid."},
    {"all_samples_failed", .seen = "Every sample failed."},

    /* The reasons of a figure. */
    {"too_few_for_figure", .seen = "There are too few samples for this figure."},
    {"file_records_no_failures", .seen = "This file does not say which attempts failed."},
    {"percentile_beyond_sketch", .seen = "This sketch cannot place a percentile so far out.",
     .advice = "Check max, or the samples themselves."},
    {"bound_within_sketch_error",
     .seen = "It is too near the bound for a sketch, which is good to 0.1% in value.",
     .advice = "Check the samples themselves."},
    {"checked_job_failed", .seen = "The last job failed."},
    {"figure_of_last_job", .seen = "That is the last job's figure."},
    {"slow_failures_counted", .seen = "That counts {slow_failures} failed attempt{slow_failures:s} "
                                      "that took longer than the bound."},
    {"figure_is_lower_bound",
     .seen = "{censored} attempt{censored:s} {censored#was|were} stopped early, so it is only "
             "known to {is_open?be at least {low:value}|lie {low:bounds:high}}.",
     .advice = "{is_decided?|Raise the time limit, or bound a lower percentile.}"},
    {"lower_bounds_counted", .seen = "That counts {stopped} attempt{stopped:s} that "
                                     "{stopped#was|were} stopped early."},
    {"bucket_range", .seen = "The buckets show only that it lies {low:bounds:high}.",
     .advice = "{is_decided?|Put the bound on an edge, or record with an edge at the bound.}"},
    {"slow_failures_and_bucket_range", .seen = "{>slow_failures_counted}",
     .more = "{>bucket_range}"},
    {"figure_rests_on_negative_times", .seen = "Times below zero could turn this figure.",
     .advice = "Remove them{?, or add {--allow-negative} if they are real}."},

    /* The reasons of an objective. */
    {"no_attempts_for_objective", .seen = "There are no attempts."},
    {"error_budget_used", .seen = "{is_exact?|Perhaps }{bad} of {attempts} attempts {bad#is|are} "
                                  "bad, which is {budget_used:share} of the error budget."},
    {"error_budget_inexact", .seen = "{>error_budget_used}",
     .more = "From {fewest_bad} to {most_bad} attempts may be bad, since not all values are known "
             "exactly."},
    {"error_budget_undecided", .seen = "{>error_budget_used}",
     .more = "About {samples_needed:about} more would decide it."},
    {"error_budget_tied", .seen = "{>error_budget_used}",
     .more = "It is so near the limit that more are unlikely to decide it."},

    /* The reasons of a shape. */
    {"too_few_for_shape", .seen = "There are too few samples or distinct values to test a shape."},
    {"shape_test_too_weak",
     .seen = "The distance is past the tolerance, but the test is too weak to tell.",
     .advice = "Take more samples."},
    {"misfit", .seen = "The model misplaces {distance:share} of the samples, at {at:own}.",
     .own_style = say_place},
    {"misfit_from_modes", .seen = "The samples have {modes:digits} modes.", .more = "{>misfit}"},
    {"misfit_from_outliers", .seen = "Far outliers are {outlier_share:share} of the samples.",
     .more = "{>misfit}"},
    {"misfit_in_body",
     .seen =
         "The samples {is_wider?rise more slowly from their floor|crowd their floor more}" SPANS,
     .more = "{>misfit}"},
    {"misfit_in_tail", .seen = "The tail is {is_wider?longer|shorter}" SPANS, .more = "{>misfit}"},

    /* A shape against a baseline. The first five rows are only parts of others. */
    {"spread_name", .seen = "{spread=jitter?jitter|{spread=slow_path?tail|far tail}}"},
    {"spread_end", .seen = "{spread=slow_path?p90|{spread=stalls?p99|p99.9}}"},
    {"spread_then_and_now", .seen = "{spread=jitter?the bulk of the samples "
                                    "spans|{>spread_end} exceeds the median by} "
                                    "{today:share}{spread=jitter? of the median}, against "
                                    "{baseline_runs#{least:share} in the baseline|{least:share} "
                                    "{most?to {most:share}|or more} in the baseline's runs}"},
    {"slow_samples",
     .seen = "{slow_share:share} of the samples are over {slow_excess:own} the median. In the "
             "baseline, {>spread_end} was at most {most:own} the median.",
     .own_style = say_slowness},
    {"some_series", .seen = "{first}{others? and {others} more}"},
    {"noisier_than_baseline", .seen = "The noise of {subject} is worse than its baseline allows.",
     .more = "{why:say}"},
    {"more_jitter",
     .seen = "It has {times?{times:rough} times the|more} jitter: {>spread_then_and_now}."},
    {"new_slow_path", .seen = "It has a new slow path: {>slow_samples}"},
    {"new_stalls", .seen = "It has new stalls: {>slow_samples}"},
    {"quieter_noise", .seen = "The noise is quieter than it was: {>spread_then_and_now}.",
     .advice = "If it stays so, save a new baseline."},
    {"noisier_by_chance",
     .seen =
         "{subject} is noisier than its baseline, but in a suite of this size that may be chance.",
     .more = "{how:say}", .advice = "A second run would help to decide."},
    {"one_noisy_run",
     .seen = "{runs#The only run|One of the {runs} runs} of {subject} has a {>spread_name} "
             "{times:rough} times as wide as any in the baseline."},
    {"like_disturbed_run",
     .seen = "The {>spread_name} of {subject} is {times:rough} times as wide as in a typical run "
             "of the "
             "baseline, and passes only because some run there was far noisier than the rest.",
     .advice = "If that run was disturbed, save the baseline without it."},
    {"change_may_be_hidden",
     .seen =
         "Ticks, buckets or a time limit may hide a change in the {>spread_name} of {subject}."},
    {"baseline_of_one_run",
     .seen = "The baseline of {>some_series} has one run, so it cannot know how much runs differ, "
             "and only far worse noise misses.",
     .advice = "Save a baseline of about eight runs."},
    {"too_few_for_stalls",
     .seen = "Stalls were not looked for in {>some_series}, since that takes runs of {needed} "
             "samples, today and in the baseline."},
    {"not_in_baseline", .seen = "The baseline lacks {>some_series}, whose noise was not checked."},
    {"only_in_baseline", .seen = "The baseline has {>some_series}, which this input lacks."},
    {"baseline_of_other_series",
     .seen =
         "No series of the input is in {file}: that begins with {saved}, and the input with {new}.",
     .advice = "Read both with the same options."},
    {"too_few_for_profile", .seen = "It takes {needed} samples, and there {n#is|are} {n}."},
    {"median_not_positive",
     .seen = "Noise is measured as a fraction of the median, which is not above zero here."},
    {"baseline_lacks_profile",
     .seen = "In the baseline it had under {needed} samples, or a median that was not above zero."},
    {"baseline_too_coarse",
     .seen = "The baseline's buckets or time limit leave even its jitter unknown."},

    /* Notes. */
    {"no_reference_applies",
     .seen = "No entry of {file} applies here, so nothing was checked against it.",
     .advice = "Compare {--system} with its entries, letter for letter."},
    {0},
};
