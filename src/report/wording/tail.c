/* What `tail` finds. */
#include "report/wording/wording.h"

#include "base/phrase.h"

static void say_period(struct buffer *out, const struct finding *finding, const char *key)
{
    pdist_append(out, "%s", pdist_say_period(pdist_number_in(finding, key)).text);
}

const struct wording pdist_tail_wording[] = {
    /* ---- Beyond the samples ---- */
    {"percentiles_extrapolated",
     .seen = "From p{percentile:exact} on, the figures assume that the tail goes on as it began.",
     .more = "A cause of stalls that this run never met is not in them."},
    {"percentiles_declined",
     .seen = "There is no estimate from p{percentile:exact} on, because {obstacle:say}.",
     .advice = "{>overcome_obstacle}"},
    {"worst_declined",
     .seen = "There is no telling the worst {seconds?in {seconds:own}|of {samples:whole} samples}, "
             "because {obstacle:say}.",
     .advice = "{>overcome_obstacle}", .own_style = say_period},
    {"horizon_needs_rate",
     .seen = "The samples have no times, so {--horizon} cannot be a duration.",
     .advice = "Give it a number of samples{?, or name a column with {--time}}."},
    {"bursts_unseen", .seen = "Without the order of the samples, bursts cannot be seen, and the "
                              "intervals assume that there are none."},

    {"overcome_obstacle",
     .seen = "{obstacle=tail_is_censored?Raise the time limit|{obstacle=tail_is_coarse?Record the "
             "slow samples more finely|Measure for longer}}."},

    /* ---- The obstacles, each a clause that follows "because" ---- */
    {"too_far_beyond_samples",
     .seen = "it lies over a thousand times further out than the samples reach"},
    {"tail_has_few_samples", .seen = "there are too few samples to show how the tail thins out"},
    {"tail_is_coarse", .seen = "ticks, buckets or a cap hide the shape of the tail"},
    {"tail_is_bursty",
     .seen = "the slow samples came in a few bursts, which say little about the next"},
    {"tail_has_stalls_apart",
     .seen = "the worst samples are far beyond what the others lead up to"},
    {"tail_gets_heavier", .seen = "the tail gets heavier further out"},
    {"tail_is_censored", .seen = "some attempts are only lower bounds"},
    {"tail_is_too_heavy", .seen = "the tail hardly thins out"},

    /* ---- Coordinated omission ---- */
    {"sender_waited",
     .seen = "The percentiles may be far too good: the log is almost silent during a stall of "
             "{stall:value}, when about {requests_due:whole} requests were due.",
     .more = "The sender seems to have waited.",
     .advice = "Give {--interval}, the time that a sender meant to leave between requests."},
    {"interval_needs_times", .seen = "{--interval} corrects only times.",
     .advice = "Name the unit of these with {--unit}, if they are."},
    {0},
};
