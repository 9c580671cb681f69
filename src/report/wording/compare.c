/* What `compare` finds, and `run` too where it compares. */
#include "report/wording/wording.h"

const struct wording pdist_compare_wording[] = {
    /* ---- One comparison ---- */
    {"side_skipped", .seen = "left out {count} sample{count:s} as warm-up."},
    {"side_is_empty", .seen = "no samples are left, so nothing can be compared."},
    {"too_few_to_compare",
     .seen = "So few samples cannot show how much they vary, so there is no interval.",
     .advice = "Take at least {needed} {is_paired?pairs|runs a side}."},
    {"one_run_a_side",
     .seen = "One run a side cannot show how much runs differ, so the verdict rests on an assumed "
             "noise between them.",
     .advice = "Give earlier builds with {--history}, or {needed} or more runs a side{?, or "
               "interleave them with {pdist run}}."},
    {"no_ratio_to_zero",
     .seen = "There is no ratio to a value of zero or less, so the verdict is on the difference."},
    {"compared_in_buckets",
     .seen = "The old {stat:stat} lies {old_low:bounds:old_high}, and the new one "
             "{new_low:bounds:new_high}; the interval allows for that.",
     .more = "{edge?The share of samples above {edge:value} went from {old_share:share} to "
             "{new_share:share}.}",
     .advice = "{are_too_wide?Record with narrower buckets{?, or choose another {--stat}}.}"},
    {"no_sd_of_buckets", .seen = "Buckets do not show the sd of their samples.",
     .advice = "Compare a percentile instead."},
    {"odd_runs_left_out",
     .seen = "{count} of the {side} runs {count#stands|stand} far from the others, and "
             "{count#is|are} left out.",
     .advice = "To count every run, give {--stat mean}."},
    {"decided_by_fastest",
     .seen = "The median varies too much to tell, but the fastest samples bear its change out."},
    {"ratio_of_fastest",
     .seen = "The median varies far more from build to build than the fastest samples do, so the "
             "fastest are compared instead."},
    {"first_control_taken",
     .seen = "Several series of the control fit equally well, and the first was subtracted.",
     .advice = "Keep one, or give one this benchmark's name or parameters."},
    {"within_noise_of_control",
     .seen = "Only {remainder:value} remains after an overhead of {overhead:value}, whose own "
             "noise is {noise:value}.",
     .advice = "Put more work in each sample."},

    /* ---- The suite ---- */
    {"on_one_side_only",
     .seen = "{count} series {count#is|are} on one side only, and not compared.",
     .more = "Series match by name, metric and parameters."},
    {"compared_running_totals", .seen = "The counts of a scrape are running totals.",
     .more = "If both are of one process, the later has all the samples of the earlier, and a "
             "change looks far smaller than it is."},
    {"threshold_names_nothing",
     .seen = "{--threshold} names '{name:cut:100}', which no benchmark or metric is called.",
     .advice = "Check its spelling."},

    /* ---- The history ---- */
    {"in_history", .seen = "In the history: {quoted:say}"},
    {"history_unused_for_pairs",
     .seen = "The history was not used, as paired samples show their own noise."},
    {"history_too_short_to_use",
     .seen = "The history was not used: it has {builds} build{builds:s}, and needs {needed}.",
     .more = "The verdicts rest on these runs alone."},
    {"history_may_be_one_build",
     .seen = "The history was not used, as its rows may be the samples of one build.",
     .advice = "Give a file for each build{?, or name their column with {--run}}."},
    {"history_is_unrelated",
     .seen = "The history was not used, as it has none of the benchmarks that are compared.",
     .advice = "Check that it is of this suite."},
    {"noise_is_borrowed", .seen = "The history has {builds} build{builds:s} of it, so it is taken "
                                  "to be as noisy as the noisier benchmarks of the suite."},
    {"suite_is_slower",
     .seen = "The whole suite is {slowdown:share} slower, and the machine can account for only "
             "{usual_slowdown:share}.",
     .more = "Either the change slows everything, or this machine is unlike the earlier ones."},
    {"machine_is_slower", .seen = "The whole suite is {slowdown:share} slower.",
     .more = "That may be the machine or the change.",
     .advice = "Run it again, and give all the runs."},

    /* ---- The gate, on the statistic ---- */
    {"statistic_moved",
     .seen =
         "its {stat:stat} went from {old:apart:new} to {new:apart:old}{expected?, where earlier "
         "builds lead one to expect {expected:value}}"},
    {"new_is_worse", .seen = "{subject} is worse: {>statistic_moved}."},
    {"new_looks_worse", .seen = "{subject} looks worse: {>statistic_moved}.",
     .more = "Unchanged code can differ as much.",
     .advice = "{is_paired?Run it again, with more pairs|Run it again, and give all the runs}."},
    {"new_is_too_good", .seen = "{subject} may be too good to be true: {>statistic_moved}.",
     .advice = "Check that the work was not optimised away, and that the timer runs."},
    {"undecided_by_buckets",
     .seen =
         "{subject} is undecided: its buckets are too wide to tell whether its {stat:stat} moved."},
    {"compared_beyond_samples", .seen = "{subject} has too few samples to reach its {stat:stat}."},
    {"negative_times_could_decide",
     .seen = "{subject} has times below zero that could turn its verdict.",
     .advice = "Remove the times below zero{?, or add {--allow-negative} if they are real}."},
    {"overhead_is_guessed",
     .seen = "Several series of the control fit {subject}, so its overhead is a guess."},
    {"ungated_tail_grew",
     .seen = "The tail of {subject} grew from {old:value} to {new:value} beyond the median.",
     .advice = "To gate on the tail, give {--stat {advised_stat}}."},
    {"ungated_slow_mode_grew",
     .seen = "{new_share:share} of the samples of {subject} are in its slow mode, up from "
             "{old_share:share}.",
     .advice = "To gate on the slow mode, give {--stat {advised_stat}}."},

    /* ---- The gate, on what is missing ---- */
    {"new_fails_more", .seen = "{subject} fails more often: {new_share:share} of its attempts, up "
                               "from {old_share:share}."},
    {"new_may_fail_more",
     .seen = "{new_share:share} of the attempts of {subject} failed, up from {old_share:share}.",
     .more = "That may be chance, such as one burst; measure again."},
    {"new_run_failed_wholly", .seen = "In one of the new runs, every attempt of {subject} failed."},
    {"new_has_more_empty_cells",
     .seen = "{new_share:share} of the cells of {subject} are empty, up from {old_share:share}.",
     .more = "If they stand for timeouts, it is worse."},
    {"no_valid_new_sample", .seen = "No new sample of {subject} is valid."},
    {"no_valid_old_sample", .seen = "No old sample of {subject} is valid."},
    {"gone_from_new_side", .seen = "The new side lacks {subject}."},
    {"nothing_compared", .seen = "No series has samples on both sides, so nothing was compared."},
    {0},
};
