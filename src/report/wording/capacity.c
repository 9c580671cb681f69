/* What `capacity` finds. */
#include "report/wording/wording.h"

static const char NO_PAUSES[] = "Throughput is taken as load / response time, which is too high if "
                                "users pause or make other requests.";

const struct wording pdist_capacity_wording[] = {
    /* ---- How the throughput was found ---- */
    {"curves_without_throughput",
     .seen = "Left out {count:digits} of the curves, which are neither times nor throughputs."},
    {"unusable_loads", .seen = "Left out {count} load{count:s} with no samples, or with a load or "
                               "a time of zero or less."},
    {"no_pauses_as_asked", .seen = NO_PAUSES, .more = "That is what {--no-pauses} asks for."},
    {"no_pauses_without_times", .seen = NO_PAUSES,
     .advice =
         "No time stamps were read; if each row is a request, name their column with {--time}."},
    {"no_pauses_with_missing_times", .seen = NO_PAUSES,
     .advice = "Some time stamps are missing or unreadable; {--time auto} shows where."},
    {"no_pauses_without_requests", .seen = NO_PAUSES,
     .advice = "The rows have time stamps, but do not come faster with more load; if each is one "
               "request, add {--time auto}."},
    {"brief_loads",
     .seen = "{count:digits} of the {loads:digits} loads had too few requests to time, so the "
             "throughput there follows from the response time and the usual pause.",
     .advice = "Hold each load for longer."},
    {"overlapping_load_tests",
     .seen = "The files cover the same time, and each was taken as a test of its own.",
     .more = "If they drove one system together, its load and throughput are their sums."},
    {"failing_load", .seen = "At a load of {load:exact}, {share:share} of the attempts failed.",
     .advice = "{is_lowest?Mend the failures first: they come even at the lowest load.|Find out "
               "why they fail, and stay below that load until then.}"},

    /* ---- The law ---- */
    {"too_few_loads", .seen = "{count} load{count# is|s are} too few to fit and test the law.",
     .advice = "Measure six or more loads, from 1 to past the peak."},
    {"undetermined_capacity", .seen = "These points do not determine the law.",
     .advice = "Check that {--param} is the load and {--column} a time or a throughput."},
    {"times_fall_with_load", .seen = "The times fall as the load grows, as response times do not.",
     .advice = "If they are of one job that cores share, add {--fixed-work}; if the system was "
               "cold, warm it up."},
    {"poor_capacity_fit",
     .seen = "The best law misses the points by {error:share} of their size, so trust it little.",
     .advice = "Hold each load steady for longer."},
    {"peak_beyond_loads",
     .seen = "The peak lies past the highest load measured, {highest_load:exact}."},
    {"peak_not_shown",
     .seen = "The points do not show that there is a peak: beta may be 0, as in Amdahl's law."},
    {"arrivals_without_law",
     .seen = "Without a law that fits, there is no telling whether it keeps up with arrivals at "
             "{rate:value}.",
     .more = "{best_throughput?The most measured is {best_throughput:value}.}"},
    {"arrivals_beyond_loads",
     .seen =
         "What is said of arrivals reaches past the highest load measured, {highest_load:exact}.",
     .more = "It assumes that the law holds there."},
    {0},
};
