#include "report/layout/models.h"

#include <math.h>

#include "base/statistic.h"
#include "report/layout/layout.h"
#include "report/layout/series.h"

const struct datum *pdist_featured_model(const struct datum *series)
{
    const char *name = pdist_get_text(series, pdist_get(series, "best") ? "best" : "closest");
    return name ? pdist_get(pdist_get(series, "models"), name) : NULL;
}

struct judgement pdist_judgement_of(const struct datum *model)
{
    static const struct judgement judgements[] = {
        {FITS, GOOD, "good", "a good fit"},
        {FITS, GOOD, "close", "a close fit"},
        {MAY_FIT, CAUTION, "partial", ""},
        {MAY_FIT, CAUTION, "coarse", "it follows the buckets, but its shift is a guess"},
        {MAY_FIT, CAUTION, "distant", "a loose fit, but not ruled out"},
        {MAY_FIT, CAUTION, "weak", "not ruled out, but the samples say too little"},
        {DOES_NOT_FIT, BAD, "rejected", ""},
    };
    for (size_t i = 0; i < COUNT_OF(judgements); i++)
        if (pdist_text_is(model, "standing", judgements[i].standing))
            return judgements[i];
    return (struct judgement){NOT_TESTED, DIM, "untestable", ""};
}

static void add_p_value(struct document *document, const struct datum *ks)
{
    double p = pdist_get_number(ks, "p"), replicates = pdist_get_number(ks, "replicates");
    /* The least p of a bootstrap, 1 / (replicates + 1), means that no replicate was as far. */
    bool at_most = pdist_text_is(ks, "method", "bound") || p * (replicates + 1) < 1.5;
    /* A bound is rounded up at the last digit that pdist_say_p shows: the third below 0.1. */
    const double slack = 1e-9; /* keeps rounding error from raising a round p */
    double scale = p < 0.0995 ? 1000 : 100;
    bool rounds_up = at_most && p >= 0.001;
    pdist_add_span(document, isnan(p) ? DIM : PLAIN, "%s%s", rounds_up ? "≤" : "",
                   pdist_say_p(rounds_up ? ceil(p * scale - slack) / scale : p).text);
}

/* What takes a parameter to the unit that is shown. Shapes have no unit. */
static double factor_of(struct notation notation, const char *key)
{
    bool shape = strcmp(key, "a") == 0 || strcmp(key, "b") == 0 || strcmp(key, "shape") == 0;
    return shape ? 1 : notation.factor;
}

/* A location needs all the digits of the samples; anything else needs three. */
static struct phrase say_parameter(struct notation notation, const char *key, double value)
{
    if (strcmp(key, "shift") == 0 || strcmp(key, "mu") == 0)
        return pdist_say_bare(notation, value);
    return pdist_say_value(value * factor_of(notation, key), NULL);
}

static void add_parameters(struct document *document, struct notation notation,
                           const struct datum *model)
{
    size_t components = pdist_get_length(model, "params/components");
    if (components > 0) {
        pdist_add_span(document, PLAIN, "%zu components", components);
        return;
    }
    const struct datum *errors = document->details ? pdist_get(model, "standard_errors") : NULL;
    const char *separator = "";
    pdist_add_span(document, PLAIN, "%s", "");
    for (struct members at = pdist_members(model, "params"); pdist_next_member(&at);) {
        double value = pdist_get_number(at.value, ""), error = pdist_get_number(errors, at.key);
        if (isnan(value))
            continue;
        pdist_extend_span(document, "%s%s %s", separator, at.key,
                          say_parameter(notation, at.key, value).text);
        if (!isnan(error))
            pdist_extend_span(document, " ±%s",
                              pdist_say_roughly(error * factor_of(notation, at.key)).text);
        separator = ", ";
    }
    if (pdist_get_flag(model, "mirrored"))
        pdist_extend_span(document, ", mirrored");
}

static void add_parameters_column(struct document *document, struct notation notation)
{
    pdist_add_column(document, COLUMN_LIST, "parameters");
    if (*notation.unit)
        pdist_extend_span(document, " (%s)", notation.unit);
}

static struct phrase say_holds_to(const struct datum *model)
{
    double holds_to = pdist_get_number(model, "holds_to");
    return isnan(holds_to) ? (struct phrase){"-"}
                           : pdist_say_statistic((struct statistic){.percent = holds_to});
}

/* Three decimals, and a fourth where the distance is below 0.001 at four. */
static void add_distance(struct document *document, const struct datum *model)
{
    double distance = pdist_get_number(model, "ks/d");
    pdist_add_figure(document, (struct notation){1, "", distance < 0.00095 ? 4 : 3}, distance);
}

static void add_model_row(struct document *document, const struct datum *series,
                          const struct datum *model, bool by_ad)
{
    const char *name = pdist_text_or_empty(model, "name");
    bool best = pdist_text_is(series, "best", name);
    struct judgement judgement = pdist_judgement_of(model);
    if (best)
        pdist_mark_next_row(document);
    pdist_add_span(document, best ? STRONG : PLAIN, "%s", name);
    add_distance(document, model);
    if (by_ad)
        pdist_add_figure(document, (struct notation){1, "", 2}, pdist_get_number(model, "ad/a2"));
    add_p_value(document, pdist_get(model, by_ad ? "ad" : "ks"));
    pdist_add_span(document, judgement.emphasis, "%s", pdist_text_or_empty(model, "verdict"));
    if (document->details)
        pdist_add_span(document, PLAIN, "%s", say_holds_to(model).text);
    add_parameters(document, pdist_series_notation(series), model);
}

/* Models are listed from low to high. A distance is at most 1, so 2 puts a missing one last. */
static double precedence(const struct datum *series, const struct datum *model)
{
    return model == pdist_featured_model(series) ? -1 : lesser(pdist_get_number(model, "ks/d"), 2);
}

/* Where the model at `index` is listed, from 0. */
static size_t rank_of(const struct datum *series, size_t index)
{
    double own = precedence(series, pdist_get_item(series, "models", index));
    size_t rank = 0;
    for (size_t i = 0; i < pdist_get_length(series, "models"); i++) {
        double other = precedence(series, pdist_get_item(series, "models", i));
        rank += other < own || (other == own && i < index);
    }
    return rank;
}

static const struct datum *model_at_rank(const struct datum *series, size_t rank)
{
    size_t index = 0;
    while (rank_of(series, index) != rank)
        index++;
    return pdist_get_item(series, "models", index);
}

/* The four models that pdist is known for are listed whatever their verdict. */
static bool is_listed(const struct datum *series, const struct datum *model)
{
    return model == pdist_featured_model(series) ||
           is_one_of(span_of(pdist_text_or_empty(model, "name")),
                     "exponential|exgauss|beta|maxwell|");
}

/* What published tables give, and the moments. */
static void add_likelihoods(struct document *document, const struct datum *series)
{
    static const char *const columns[][2] = {
        {"log-likelihood", "log_likelihood"}, {"AIC", "aic"}, {"BIC", "bic"}, {"A²", "ad/a2"}};
    struct notation notation = pdist_series_notation(series);
    pdist_add_block(document, BLOCK_TABLE);
    pdist_let_table_fold(document);
    pdist_add_column(document, COLUMN_NAME, "model");
    for (size_t k = 0; k < COUNT_OF(columns); k++)
        pdist_add_column(document, COLUMN_NUMBER, columns[k][0]);
    pdist_add_column(document, COLUMN_NUMBER, "mean");
    pdist_add_column(document, COLUMN_NUMBER, "sd");
    for (size_t rank = 0; rank < pdist_get_length(series, "models"); rank++) {
        const struct datum *model = model_at_rank(series, rank);
        if (!pdist_get(model, "params"))
            continue;
        pdist_add_span(document, PLAIN, "%s", pdist_text_or_empty(model, "name"));
        for (size_t k = 0; k < COUNT_OF(columns); k++)
            pdist_add_figure(document, (struct notation){1, "", 2},
                             pdist_get_number(model, columns[k][1]));
        for (const char *const *key = (const char *const[]){"mean", "sd", NULL}; *key; key++)
            pdist_add_span(document, PLAIN, "%s",
                           pdist_get(model, *key)
                               ? pdist_say_measured(notation, pdist_get_number(model, *key)).text
                               : "∞");
    }
}

static void add_written_form(struct document *document, const struct datum *model, const char *unit)
{
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, DIM, "Written form%s%s: ", unit ? ", in " : "", unit ? unit : "");
    pdist_add_span(document, PLAIN, "%s", pdist_text_or_empty(model, "spec"));
}

void pdist_lay_out_model(struct document *document, const struct datum *root)
{
    add_written_form(document, root, NULL);
    if (pdist_get(root, "tail"))
        pdist_add_span(document, DIM, ", joined to a tail model above %g",
                       pdist_get_number(root, "tail/threshold"));
}

/* The best model and the classic four take this many rows, so as many as that are all listed. */
enum { MOST_LISTED = 5 };

void pdist_add_models(struct document *document, const struct datum *root,
                      const struct datum *series)
{
    size_t count = pdist_get_length(series, "models");
    bool lists_all = document->details || count <= MOST_LISTED, any_is_close = false;
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NAME, "model");
    pdist_add_column(document, COLUMN_NUMBER, "distance");
    bool by_ad = pdist_text_is(root, "test", "ad");
    if (by_ad)
        pdist_add_column(document, COLUMN_NUMBER, "A²");
    pdist_add_column(document, COLUMN_NUMBER, "p");
    pdist_add_column(document, COLUMN_NAME, "verdict");
    if (document->details)
        pdist_add_column(document, COLUMN_NAME, "holds to");
    add_parameters_column(document, pdist_series_notation(series));

    for (size_t rank = 0; rank < count; rank++) {
        const struct datum *model = model_at_rank(series, rank);
        if (!lists_all && !is_listed(series, model))
            continue;
        add_model_row(document, series, model, by_ad);
        any_is_close |= pdist_text_is(model, "verdict", "close") && pdist_get(model, "ks/p");
    }
    if (any_is_close) {
        pdist_add_block(document, BLOCK_CAPTION);
        pdist_make_block_optional(document);
        pdist_add_span(document, DIM,
                       "A close model fails the test, but only by a small distance.");
    }
    if (document->details || pdist_text_is(root, "estimator", "mle"))
        add_likelihoods(document, series);
    if (document->details || count == 1)
        add_written_form(document, pdist_featured_model(series), pdist_get_text(series, "unit"));
}

void pdist_add_components(struct document *document, const struct datum *series,
                          const struct datum *model)
{
    size_t count = pdist_get_length(model, "params/components");
    if (count == 0)
        return;
    struct notation notation = pdist_series_notation(series);
    pdist_add_block(document, BLOCK_TABLE);
    pdist_add_column(document, COLUMN_NAME, "component");
    pdist_add_column(document, COLUMN_NUMBER, "weight");
    pdist_add_column(document, COLUMN_NUMBER, "median");
    add_parameters_column(document, notation);
    for (size_t i = 0; i < count; i++) {
        const struct datum *component = pdist_get_item(model, "params/components", i);
        pdist_add_span(document, PLAIN, "%s", pdist_text_or_empty(component, "name"));
        pdist_add_span(document, PLAIN, "%s",
                       pdist_say_share(pdist_get_number(component, "weight")).text);
        pdist_add_figure(document, notation, pdist_get_number(component, "median"));
        add_parameters(document, notation, component);
    }
}
