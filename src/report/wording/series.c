/* What any command may find in one series. */
#include "report/wording/wording.h"

#include <stdio.h>

#include "base/phrase.h"

void pdist_say_moment(struct buffer *out, const struct finding *finding, const char *key)
{
    struct phrase time_key;
    snprintf(time_key.text, sizeof time_key.text, "%s_seconds", key);
    double seconds = pdist_number_in(finding, time_key.text),
           origin = pdist_number_in(finding, "origin");
    if (isnan(seconds))
        pdist_append(out, "sample %s", pdist_say_whole(pdist_number_in(finding, key)).text);
    else if (pdist_is_date(origin))
        pdist_append(out, "%s UTC (%s in)", pdist_say_clock(origin + seconds, origin).text,
                     pdist_say_value(seconds, "s").text);
    else
        pdist_append(out, "%s into the run", pdist_say_value(seconds, "s").text);
}

const struct wording pdist_series_wording[] = {
    /* ---- Too few samples ---- */
    {"no_samples_left", .seen = "No samples are left, so there are no figures.",
     .advice = "See what was left out, and why."},
    {"all_attempts_failed",
     .seen = "Every attempt failed{median?, after {differ?a median of {median:value} (from "
             "{min:value} to {max:value})|{median:value}}}.",
     .advice = "Find out why, and measure again."},
    {"one_sample", .seen = "One sample has no spread and no shape.",
     .advice = "Take at least {needed} samples."},
    {"few_samples", .seen = "{n} samples say little about the shape of the noise.",
     .more = "It takes some hundreds to tell models apart.", .advice = "Take at least {needed}."},
    {"all_equal", .seen = "All {n} samples are equal, so there is no noise to describe.",
     .advice = "If they are timings, the timer is too coarse: time more work in each."},
    {"percentile_beyond_samples",
     .seen = "{n} sample{n:s} cannot show p{percentile:exact}: the figure is only about their "
             "{is_upper?maximum|minimum}.",
     .advice = "Take at least {needed:whole}, and ten times that to know it well."},

    /* ---- Skipping the warm-up ---- */
    {"warmup_skipped", .seen = "Left out as warm-up: {count} sample{count:s} ({share:share}) at "
                               "the start{runs#| of the runs}."},
    {"no_warmup_to_skip", .seen = "{--skip auto} found no warm-up, and removed nothing."},
    {"too_short_for_warmup",
     .seen =
         "{--skip auto} removed nothing: it cannot see warm-up in a run of under {needed} samples.",
     .advice = "Give {--skip} a number."},
    {"no_warmup_if_independent",
     .seen = "{--skip auto} removed nothing: under {--independent} there is no warm-up."},
    {"cannot_skip_in_sketch",
     .seen = "{--skip} removed nothing: a sketch does not know which samples came first.",
     .advice = "Leave out {--stream}, or remove them before sketching."},
    {"cannot_skip_without_order",
     .seen = "{--skip} removed nothing: the values are sorted or counted, so the first ones are "
             "not the earliest.",
     .advice = "Save them in the order measured."},

    /* ---- What the figures hide ---- */
    {"samples_at_cap",
     .seen = "{count} sample{count:s} ({share:share}) {is_given?{count#is|are} at or above the cap "
             "of|pile up at} {cap:value}{is_given?|, as at a timeout}, and {count#counts|count} "
             "only as at least that.",
     .more = "The samples do not show what lies beyond the cap.",
     .advice = "{is_given?|Raise it, or give {--cap none} if those at it are exact.}"},
    {"censored_rows",
     .seen =
         "{count} row{count:s} ({share:share}) {count#was|were} stopped early, so {count#its value "
         "counts only as a lower bound|their values count only as lower bounds}."},
    {"failed_at_limit",
     .seen = "{share:share} of the attempts failed at {highest_limit?time limits from "
             "{limit:value} to {highest_limit:value}|a time limit of {limit:value}}."},
    {"timeouts_left_out", .seen = "{>failed_at_limit}", .more = "The percentiles leave them out."},
    {"timeouts", .seen = "{>failed_at_limit}",
     .more = "They count as having taken at least that long{?; {--cap none} leaves them out}.",
     .advice = "Find out why, and raise the limit to see how long they take."},
    {"failures_besides_timeouts",
     .seen = "{count} attempt{count:s} failed{others?, and {others} of them {others#is|are} left "
             "out, since they met no time limit and would distort the figures|, all at a time "
             "limit}.",
     .advice = "{others?{--keep-failed} counts those that have a value.}"},
    {"slow_failures",
     .seen =
         "{share:share} of the attempts failed, and slowly: in {failed_median:value}, against a "
         "median of {median:value}.",
     .more = "{are_kept?They may be timeouts.|The figures look too good without them.}"},
    {"negative_times",
     .seen = "{count} time{count# is|s are} below zero, down to {min:value}, and in the figures.",
     .more = "A clock may have been set back, or the harness may mark errors so.",
     .advice = "Remove such rows{?, or add {--allow-negative} if they are real}."},
    {"run_stands_apart",
     .seen =
         "Run {run?'{run:cut:100}'|{number} of {runs}} stands apart{others?, as {others#does|do} "
         "{others} more}: its median is {median:value}, where the usual run's is about "
         "{usual:value}.",
     .more = "The figures include {others?them|it}.",
     .advice = "See what else the machine was doing then."},
    {"changed_in_assumed_direction",
     .seen = "{subject} changed, and it is only assumed that this way is the better one.",
     .advice = "Give {--higher-is-better} or {--lower-is-better}."},

    /* ---- Sketches and buckets ---- */
    {"from_sketch",
     .seen = "This is from a sketch: n, min, max, mean and variance are exact, and quantiles good "
             "to {rank_error:share} in rank{is_all_bounded? and 0.1% in value|{bounded_from?, and "
             "from p{bounded_from:.0f} up to 0.1% in value| only, so far percentiles may be far "
             "off in value: some of it is from a version 1 file, or its values span too wide a "
             "range}}.",
     .more = "Order and runs are lost, so intervals and tests take the samples for independent, "
             "and may be far too sure."},
    {"from_buckets",
     .seen = "This is from buckets, so a figure is sure only to lie within its bounds.",
     .more = "Its value takes each bucket's samples to be spread evenly from edge to edge."
             "{sd_low? The sd lies {sd_low:bounds:sd_high}.}"},
    {"open_bucket",
     .seen = "{count} sample{count:s} ({share:share}) {count#is|are} in an open bucket "
             "{is_top?above|below} {edge:value}, so the {is_top?max|min}{has_mean?|, mean} and sd "
             "are unknown, and a percentile there is shown as that edge.",
     .advice = "Record with a wider range."},

    /* ---- Steps and drifts ---- */
    {"level_moves", .seen = "{>greatest_move}",
     .more = "Beside the whole run, that is slight or brief."},
    {"greatest_move",
     .seen = "{direction?The level {is_step?steps|drifts} {direction} from {from:beside:to} to "
             "{to:beside:from}|The samples shift, though their median stays at {to:beside:from},} "
             "{is_step?at {start:own}|{is_first_phase?{end?until {end:own}|over the whole run}|"
             "between {start:own} and {end?{end:own}|the end}}}"
             "{back?, and is back at {back:own}|"
             "{other_moves?, and makes {other_moves} other move{other_moves:s}}}.",
     .own_style = pdist_say_moment},
    {"cause_of_move",
     .seen = "Possible causes are {then_drifts?data that grows or leaks, heat, and a changing load|"
             "a change of load or of clock speed, and another job that began or ended}."},
    {0},
};
