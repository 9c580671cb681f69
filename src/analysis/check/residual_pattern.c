#include "analysis/check/residual_pattern.h"

#include "analysis/fit/model_keys.h"

struct stretch {
    const char *from_key, *to_key;
    double from, to;
    const char *longer, *shorter;
};

static const struct stretch stretches[] = {
    {"quantiles/p10", "quantiles/p50", 0.1, 0.5, "The samples rise more slowly from their floor",
     "The samples crowd their floor more"},
    {"quantiles/p50", "quantiles/p95", 0.5, 0.95, "The tail is longer", "The tail is shorter"},
};

/* The stretch between quantiles that the model gets most wrong, by ratio. */
static void say_worst_stretch(json_object *series, const struct model *model, struct buffer *words)
{
    const struct stretch *worst = stretches;
    double seen = 0, expected = 0, most = -1;
    for (const struct stretch *s = stretches; s < stretches + COUNT_OF(stretches); s++) {
        double length = pdist_get_number(series, s->to_key) - pdist_get_number(series, s->from_key);
        double modelled = pdist_quantile(model, s->to) - pdist_quantile(model, s->from);
        if (fabs(log(length / modelled)) > most) {
            most = fabs(log(length / modelled));
            worst = s;
            seen = length;
            expected = modelled;
        }
    }
    const char *unit = pdist_get_text(series, "unit");
    pdist_append(words, "%s: p%g to p%g spans %s, against the model's %s.",
                 seen > expected ? worst->longer : worst->shorter, 100 * worst->from,
                 100 * worst->to, pdist_say_value(seen, unit).text,
                 pdist_say_value(expected, unit).text);
}

void pdist_say_residual_pattern(json_object *series, json_object *fitted, struct buffer *words)
{
    double at = pdist_get_number(fitted, "ks/at"), d = pdist_get_number(fitted, "ks/d");
    double spread =
        pdist_get_number(series, "quantiles/p90") - pdist_get_number(series, "quantiles/p10");
    struct model model;
    if (pdist_get_number(series, "modes") > 1)
        pdist_append(words, "The samples have %g modes.", pdist_get_number(series, "modes"));
    else if (pdist_get_number(series, "outliers/share") > d / 2)
        pdist_append(words, "Far outliers are %s of the samples.",
                     pdist_say_share(pdist_get_number(series, "outliers/share")).text);
    else if (pdist_get_model(fitted, &model) == PDIST_OK)
        say_worst_stretch(series, &model, words);
    pdist_append(
        words, " The model misplaces %s of the samples, at %s.", pdist_say_share(d).text,
        pdist_say_measured(pdist_notation(pdist_get_text(series, "unit"), at, spread / 4), at)
            .text);
}
