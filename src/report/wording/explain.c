/* What `explain` finds. A cause's `message` is its `seen` and `more`, and its `advice` says in one
 * line what to do, and what may lie behind it. */
#include "report/wording/wording.h"

#include <stdio.h>

#include "base/phrase.h"

/* "field_2" for the stem "field" and the second condition. */
static struct phrase key_of_condition(const char *stem, unsigned number)
{
    struct phrase key;
    snprintf(key.text, sizeof key.text, "%s_%u", stem, number);
    return key;
}

/* "path=/search and size above 4096". */
static void say_conditions(struct buffer *out, const struct finding *finding, const char *key)
{
    for (unsigned i = 1; i <= pdist_number_in(finding, key); i++) {
        const char *field = pdist_name_in(finding, key_of_condition("field", i).text),
                   *value = pdist_name_in(finding, key_of_condition("value", i).text);
        double above = pdist_number_in(finding, key_of_condition("above", i).text),
               below = pdist_number_in(finding, key_of_condition("below", i).text);
        if (!field)
            return;
        pdist_append(out, "%s%s", i > 1 ? " and " : "",
                     is_all_digits(span_of(field)) ? "column " : "");
        if (!value)
            pdist_append(out, "%.100s %s %s", field, isnan(above) ? "below" : "above",
                         pdist_say_exactly(isnan(above) ? below : above).text);
        else if (*value)
            pdist_append(out, "%.100s=%.200s", field, value);
        else
            pdist_append(out, "no %.100s", field);
    }
}

static void say_worst_moment(struct buffer *out, const struct finding *finding, const char *key)
{
    pdist_say_moment(
        out,
        &FINDING_UPON(finding, finding->kind, NUMBER("stall", pdist_number_in(finding, key)),
                      NUMBER("stall_seconds", pdist_number_in(finding, "worst_seconds"))),
        "stall");
}

#define SLOWER "{higher_is_better?worse|slower}"
#define IT_STALLS "It {higher_is_better?drops|stalls}"
#define TYPICALLY "typically {higher_is_better?to|for} {typical:value}"
#define EVERY_PERIOD "every {has_times?{every:seconds}|{every:whole} samples}"
#define WORST_AND_WHEN "{worst:value}, at {worst_index:own}"
#define CAUSES_OF_STALLS                                                                           \
    "{has_times?See what ran then|Record times to see what ran}: perhaps other jobs, I/O or "      \
    "garbage collection."
#define WARMING_UP "caches or a compiler may be warming up."
#define SKIP_THEM "Leave {count#it|those} out{can_skip?{? with {--skip auto}}}: " WARMING_UP
#define NOT_SOUGHT "Stalls, rhythms and phases were not sought."

const struct wording pdist_explain_wording[] = {
    /* ---- Stalls ---- */
    {"periodic_stalls", .seen = IT_STALLS " " EVERY_PERIOD ", " TYPICALLY ".",
     .more = "{>worst_of_stalls}",
     .advice =
         "{has_times?Look for a timer, a job, a flush or garbage collection with that period.|"
         "Look for garbage collection, a buffer that fills, or a job on a timer.}"},
    {"irregular_stalls", .seen = IT_STALLS " {count} times, " TYPICALLY ".",
     .more = "{>worst_of_stalls}", .advice = CAUSES_OF_STALLS},
    {"one_or_two_stalls",
     .seen = IT_STALLS " {count#once,|twice, at worst} "
                       "{higher_is_better?to|{overlap_seconds?with samples of up to|for}}"
                       " " WORST_AND_WHEN ".",
     .more = "{>cost_of_stalls}", .advice = CAUSES_OF_STALLS, .own_style = say_worst_moment},
    {"worst_of_stalls",
     .seen =
         "{every?Of {count} stalls in all, on that beat or not, the|The} worst was " WORST_AND_WHEN
         ".",
     .more = "{>cost_of_stalls}", .own_style = say_worst_moment},
    {"cost_of_stalls",
     .seen = "{overlap_seconds?One slow sample overlaps the next there for "
             "{overlap_seconds:seconds}.}",
     .more = "{share_of_time?{count#It|They} took {share_of_time:share} of the time"
             "{any_caught_several?, and caught {samples} {failed?attempts|samples}}.}"
             "{failed?{share_of_time? }{failed} of the slow attempts also failed.}"},

    /* ---- Warm-up ---- */
    {"start_is_slow",
     .seen = "The first {count#sample is " SLOWER ", at|{count} samples are " SLOWER
             ", with a median of} {during:beside:after} against {after:beside:during} afterwards.",
     .advice = SKIP_THEM},
    {"start_has_peaks",
     .seen = "The first {count} samples have more peaks than the rest, though their median is "
             "no " SLOWER ".",
     .advice = SKIP_THEM},
    {"runs_start_cold",
     .seen =
         "{cold_runs} of the {runs} runs start " SLOWER ", for {count} sample{count:s} on average.",
     .advice = "Leave those out{? with {--skip auto}}: " WARMING_UP},

    /* ---- Steps, drifts and cycles ---- */
    {"level_moves_within_run", .seen = "{>greatest_move}",
     .advice = "{is_step?See what changed then: perhaps the code, the load, the clock or another "
               "job.|Look for data that grows or leaks, for heat, or for a changing load.}"},
    {"level_moves_over_runs", .seen = "{>greatest_move}",
     .advice = "See how the runs differ, since they are laid end to end here."},
    {"level_moves_with_load", .seen = "{>greatest_move}",
     .advice = "Hold the load steady and measure again, since it may be behind this."},
    {"level_cycles",
     .seen = "The level rises and falls " EVERY_PERIOD
             ", between {low:beside:high} and {high:beside:low}.",
     .advice = "Look for a scheduled job, a store that fills and empties, or waves of load."},

    /* ---- The load and other fields. The cause's `options` follow the advice. ---- */
    {"follows_load",
     .seen = "It follows the load: the median goes from {at_low_load:value} at "
             "{field}={low_load:exact} to {at_high_load:value} at {field}={high_load:exact}.",
     .advice = "To see where requests may begin to queue, run {pdist capacity} with:"},
    {"fields_mark_slow_samples",
     .seen = "{is_first?Samples|Of the rest, samples} with {conditions:own} are "
             "{moves_median?" SLOWER
             "|more often {higher_is_better?low|slow}}: they are {share_of_samples:share} of the "
             "samples but {share_of_slow:share} of "
             "those from {threshold:value} {higher_is_better?down|up}.",
     .more = "{moves_median?Their median is {median:beside:median_of_others}, against "
             "{median_of_others:beside:median} for the others.|Their median is no " SLOWER ".}",
     .advice = "Find out what slows those. To see them alone, add this to any command:",
     .own_style = say_conditions},

    /* ---- What could not be seen of the order ---- */
    {"order_lost_by_sorting", .seen = NOT_SOUGHT,
     .more = "The values are sorted, so their order is lost.",
     .advice = "Save them in the order measured."},
    {"order_lost_by_grouping", .seen = NOT_SOUGHT,
     .more = "The rows are grouped by '{field:cut:100}', so they may not be in the order measured.",
     .advice = "Record when each sample was taken."},
    {"order_lost_in_histogram", .seen = NOT_SOUGHT,
     .more = "A histogram does not keep the order of its samples.",
     .advice = "Save each sample, in the order measured."},
    {"order_lost_in_sketch", .seen = NOT_SOUGHT,
     .more = "A sketch keeps no order, runs, times or fields.",
     .advice = "Give the samples themselves."},
    {"too_short_for_phases",
     .seen = "Stalls, rhythms and phases take at least {needed} "
             "{is_of_intervals?intervals|samples} to find.",
     .advice = "Measure for longer."},
    {"no_times_read", .seen = "No time stamps were read.",
     .advice = "Record when each sample was taken{?, and name that column with {--time}}."},
    {"too_few_times", .seen = "Only some of the samples have a time.",
     .advice = "Record one for each, in every input."},
    {"times_filled_in",
     .seen = "For {count} sample{count:s} without a time, that of the row beside it stands in."},
    {"renumbered_by_time",
     .seen = "The rows are not in the order of their times, so samples are numbered here by time."},

    /* ---- What could not be seen of the fields ---- */
    {"no_fields_read", .seen = "The samples have no other columns or tags.",
     .advice = "Record beside each what may matter, such as its path, thread or size."},
    {"histogram_has_no_fields",
     .seen = "A histogram says nothing else of its samples, so no factors were sought.",
     .advice = "Log each sample with its path, thread or size."},
    {"field_too_varied", .seen = "'{field:cut:100}' was not looked at.",
     .more = "The field has too many distinct values to keep.",
     .advice = "Record a coarser one, such as a path without its identifiers."},
    {"later_fields_unseen", .seen = "Only the first {count} fields were looked at.",
     .advice = "Leave the others out of the file, or put those that matter first."},
    {"factors_from_subsample",
     .seen = "Factors and their shares come from {count} samples, spread evenly over the run."},
    {0},
};
