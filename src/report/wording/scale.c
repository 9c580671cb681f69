/* What `scale` finds, and what is said of the points of any curve or history. */
#include "report/wording/wording.h"

#include <string.h>

/* A list of names with commas between, as "n log n or power". */
static void say_alternatives(struct buffer *out, const struct finding *finding, const char *key)
{
    const char *rest = pdist_name_in(finding, key);
    for (const char *comma; rest && (comma = strstr(rest, ", ")); rest = comma + strlen(", "))
        pdist_append(out, "%.*s or ", (int)(comma - rest), rest);
    pdist_append(out, "%s", rest ? rest : "?");
}

const struct wording pdist_scale_wording[] = {
    /* ---- The points ---- */
    {"series_without_param",
     .seen = "Left out {count} series without a number for {param}, such as {example}."},
    {"points_in_open_bucket",
     .seen = "Some values rest on an open bucket, whose samples are taken to lie on its edge.",
     .advice = "The truth may be far beyond: record with a wider range."},
    {"points_from_buckets",
     .seen = "The values are from buckets, and may be off by up to {error:share}.",
     .more = "A change within a bucket cannot be seen."},
    {"points_from_exact_histograms",
     .seen = "The values are from histograms that state them exactly."},
    {"points_without_warmup", .seen = "Left out {count} sample{count:s} as warm-up."},

    /* ---- The straight line ---- */
    {"residuals_bend", .seen = "The points bend away from a straight line (p {p:p}).",
     .advice = "Do not extend the line beyond them."},
    {"residuals_not_normal",
     .seen = "The line's residuals are not normal (p {p:p}), so its standard errors are rough.",
     .advice = "Look for a stray point, or noise that grows with size."},
    {"negative_line_overhead",
     .seen = "The line's overhead is {overhead:value}, which no job can have: "
             "{is_clear?the cost grows faster than a line|within its error, take it as zero}."},

    /* ---- The class of growth ---- */
    {"too_few_sizes", .seen = "With {count} size{count:s} there is no telling how the cost grows.",
     .advice = "Measure at least {needed}, and better eight or more, each double the last."},
    {"ambiguous_growth", .seen = "These points cannot tell {best} from {rivals:own}.",
     .advice = "Measure a wider range of sizes.", .own_style = say_alternatives},
    {"cost_falls",
     .seen = "The cost falls from {first:value} to {last:value} as {param} grows from {from:exact} "
             "to {to:exact}.",
     .advice = "If that counts cores or threads, use {pdist capacity --fixed-work}."},
    {"poor_growth_fit",
     .seen = "The best law misses the points by {error:share} on average, so trust it little.",
     .advice = "Measure more sizes, over a wider range, before you use any law."},

    /* ---- Two parameters ---- */
    {"confounded_params",
     .seen = "These points cannot tell the effects of {first} and {second} apart.",
     .advice = "Measure a grid, with at least two values of each."},
    {"exact_bilinear_fit",
     .seen = "Four points always fit exactly, so there are no errors or intervals.",
     .advice = "Measure more."},
    {"poor_bilinear_fit", .seen = "The best law misses the points by {error:share} on average.",
     .advice =
         "Hold one parameter still with {--where}, and see how the cost grows with the other."},
    {"negative_bilinear_overhead",
     .seen =
         "The overhead is negative, which no job can have: the cost grows faster than this law."},

    /* ---- Predictions ---- */
    {"prediction_beyond_sizes",
     .seen = "{param} = {at:exact} lies outside the measured {low:exact} to {high:exact}.",
     .more = "The interval assumes that the law holds there, and caches and memory may break it.",
     .advice = "Measure nearer to it."},
    {"impossible_prediction", .seen = "The law gives no possible value at {at}.",
     .advice = "Measure there."},
    {0},
};
