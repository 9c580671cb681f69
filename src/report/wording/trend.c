/* What `trend` finds. */
#include "report/wording/wording.h"

const struct wording pdist_trend_wording[] = {
    /* ---- One history ---- */
    {"too_few_builds",
     .seen = "A history of {builds} build{builds:s} is too short to show a change.",
     .more = "It takes at least {needed}."},
    {"history_ends_broken",
     .seen = "The latest build has no valid sample, so this describes only earlier ones.",
     .advice = "See why it failed."},
    {"history_ends_early",
     .seen = "It is missing from the latest build, so this describes only earlier ones."},
    {"build_times_step_back",
     .seen = "The times step back on {date}, as local times do when the clocks go back, so the "
             "builds keep the order of the input.",
     .advice = "Record times in UTC, or with their offset."},
    {"builds_ordered_by_name",
     .seen =
         "The files are taken in the order of the numbers in their names, as ls -v lists them."},
    {"builds_lack_order",
     .seen =
         "The files are in the order of their names, which does not seem to be that of the builds.",
     .advice =
         "Give them oldest first with {--in-order}, or start each name with a number or a date."},
    {"runners_of_two_kinds",
     .seen = "The builds take turns between two levels, {difference:share} apart, as runners of "
             "two kinds would.",
     .more = "Each build is judged beside those of its own kind."},
    {"accept_names_nothing",
     .seen = "{--accept} names '{name:cut:100}', which is no build of these histories.",
     .advice = "Check its spelling."},
    {"builds_partly_dated",
     .seen = "Only {dated} of the builds have a time, so all are taken in the order of the input."},

    /* ---- The gate, on changes ---- */
    {"latest_builds", .seen = "the last {builds#build|{builds} builds}"},
    {"history_got_worse",
     .seen = "{subject} {is_drift?drifted steadily worse from {before:apart:after} to "
             "{after:apart:before} within {>latest_builds}|got worse: {is_intermittent?a third or "
             "more of }{>latest_builds} {builds#lies|lie} near {after:apart:before}, and earlier "
             "ones near {before:apart:after}}."},
    {"history_got_worse_with_suite", .seen = "{>history_got_worse}",
     .more = "The whole suite got slower."},
    {"history_looks_worse", .seen = "{>history_got_worse}",
     .more = "Unchanged code can differ as much, so further builds will tell."},
    {"suite_looks_slower",
     .seen = "The whole suite has become {slowdown:share} slower, but no single benchmark shows it "
             "clearly.",
     .more = "That may be the machine or the code."},
    {"history_is_too_good",
     .seen = "{subject} may be too good to be true: it went from {before:value} to {after:value}.",
     .advice = "Check that the work was not optimised away, and that the timer runs."},
    {"builds_fail_more", .seen = "{subject} fails more often: {new_share:share} of its attempts in "
                                 "{>latest_builds}, up from {old_share:share}."},
    {"builds_may_fail_more", .seen = "{>builds_fail_more}",
     .more = "Among so many histories, that may be chance."},

    /* ---- The gate, on what could not be judged ---- */
    {"builds_have_negative_times",
     .seen = "{subject} has times below zero in {builds:digits} of its latest builds.",
     .advice = "Remove the times below zero{?, or add {--allow-negative} if they are real}."},
    {"latest_build_is_broken", .seen = "The latest build of {subject} has no valid sample."},
    {"gone_from_latest_build",
     .seen = "The latest build lacks {subject}, which was last measured at {last_build}."},
    {"history_not_judged", .seen = "{subject} was not judged: it has {builds} build{builds:s}, and "
                                   "it takes {needed} to show a change."},
    {"undated_empty_cells",
     .seen = "{subject} has empty cells, and without dates it is not known whether they are its "
             "latest builds.",
     .advice = "Name a column with {--time}."},
    {"latest_build_is_empty", .seen = "The latest build, {file}, has no samples.",
     .advice = "See why that build failed."},
    {"earlier_build_is_empty",
     .seen = "{file} has no samples, and was taken for an earlier build that failed."},
    {"no_history_is_long_enough",
     .seen = "No history has the {needed} builds that it takes to show a change."},
    {0},
};
