#include "input/selection.h"

#include <math.h>
#include <stdlib.h>

#include "base/threads.h"
#include "input/pattern_limits.h"

/* POSIX has no \d, and would quietly take it for a 'd'. */
static void spell_out_digits(const char *pattern, struct buffer *posix)
{
    bool in_brackets = false;
    pdist_append_bytes(posix, "", 0);
    for (const char *at = pattern; *at; at++) {
        if (at[0] == '\\' && at[1] == 'd') {
            pdist_append(posix, "%s", in_brackets ? "0-9" : "[0-9]");
            at++;
            continue;
        }
        size_t length = at[0] == '\\' && at[1] && !in_brackets ? 2 : 1;
        if (*at == '[' || *at == ']')
            in_brackets = *at == '[';
        pdist_append_bytes(posix, at, length);
        at += length - 1;
    }
}

struct compilation {
    regex_t *regex;
    const char *pattern;
    int flags, error;
};

static void compile(void *shared, size_t index, size_t worker)
{
    (void)index;
    (void)worker;
    struct compilation *c = shared;
    c->error = regcomp(c->regex, c->pattern, c->flags);
}

pdist_status pdist_compile_pattern(regex_t *regex, const char *option, const char *pattern,
                                   int flags, struct failure *failure)
{
    struct buffer posix = {0};
    spell_out_digits(pattern, &posix);
    pdist_status status = posix.failed ? pdist_fail_memory(failure)
                                       : pdist_check_pattern_limits(option, posix.text, failure);
    struct compilation compilation = {regex, posix.text, REG_EXTENDED | flags, 0};
    if (status == PDIST_OK)
        pdist_on_deep_stack(compile, &compilation);
    int error = compilation.error;
    free(posix.text);
    if (error == 0)
        return status;
    if (error == REG_ESPACE)
        return pdist_fail_memory(failure);
    char why[100];
    regerror(error, regex, why, sizeof why);
    return pdist_fail(failure, PDIST_BAD_ARGUMENT,
                      "--%s takes a regular expression as for grep -E, not '%s': %s", option,
                      pattern, why);
}

/* NaN unless all of the text is one. */
static double number_in(const char *text)
{
    char *end;
    double number = strtod(text, &end);
    return end > text && !*end ? number : NAN;
}

static bool parse_condition(const char *text, struct condition *condition)
{
    const char *sign = strchr(text, '=') ? strchr(text, '=') : strpbrk(text, "<>");
    if (!sign)
        return false;
    double bound = number_in(sign + 1);
    *condition = (struct condition){
        trimmed(span_between(text, sign)), *sign == '=' ? sign + 1 : NULL,
        *sign == '>' ? bound : -INFINITY, *sign == '<' ? bound : INFINITY, false};
    return *sign == '=' ? sign == text || !strchr("<>", sign[-1]) : isfinite(bound);
}

pdist_status pdist_selection_start(struct selection *selection,
                                   const struct reading_options *options, struct failure *failure)
{
    *selection =
        (struct selection){.condition_count = options->where.count, .metric = options->column};
    for (size_t i = 0; i < options->where.count; i++)
        if (!parse_condition(options->where.at[i], &selection->conditions[i]))
            return pdist_fail(
                failure, PDIST_BAD_ARGUMENT,
                "--where takes COLUMN=VALUE, COLUMN>NUMBER or COLUMN<NUMBER, not '%s'",
                options->where.at[i]);
    if (!options->match)
        return PDIST_OK;
    pdist_status status =
        pdist_compile_pattern(&selection->match, "match", options->match, REG_NOSUB, failure);
    selection->has_match = status == PDIST_OK;
    return status;
}

void pdist_selection_free(struct selection *selection)
{
    if (selection->has_match)
        regfree(&selection->match);
    free(selection->example.text);
}

static const char *fact_named(void *owner, struct span key)
{
    const struct series_facts *facts = owner;
    for (size_t i = 0; i < facts->parameter_count; i++)
        if (is_same_word(key, span_of(facts->parameters[i].name)))
            return facts->parameters[i].value;
    return is_one_of(key, "name|")     ? facts->name
           : is_one_of(key, "metric|") ? facts->metric
           : is_one_of(key, "unit|")   ? facts->unit
                                       : NULL;
}

bool pdist_meets_conditions(const struct selection *selection, bool applied, field_finder *find,
                            void *fields)
{
    const struct condition *first = selection->conditions,
                           *end = first + selection->condition_count;
    for (const struct condition *condition = first; condition < end; condition++) {
        const char *fact = find(fields, condition->key);
        bool met = condition->applied != applied;
        if (fact && !condition->value)
            met |= is_within_bound(condition, number_in(fact));
        for (const struct condition *other = first; other < end && fact && condition->value;
             other++)
            met |= other->value && is_same_word(other->key, condition->key) &&
                   strcmp(other->value, fact) == 0;
        if (!met)
            return false;
    }
    return true;
}

bool pdist_is_selected(struct selection *selection, const struct series_facts *facts)
{
    if ((!selection->metric || strcasecmp(selection->metric, facts->metric) == 0) &&
        pdist_meets_conditions(selection, false, fact_named, (void *)facts) &&
        (!selection->has_match || regexec(&selection->match, facts->name, 0, NULL, 0) == 0))
        return true;
    selection->refused_any = true;
    if (!selection->example.text) {
        pdist_append(&selection->example, "; the first series has name=%.100s, metric=%.60s",
                     facts->name, facts->metric);
        for (size_t i = 0; i < facts->parameter_count; i++)
            pdist_append(&selection->example, ", %.40s=%.40s", facts->parameters[i].name,
                         facts->parameters[i].value);
    }
    return false;
}

pdist_status pdist_fail_selection(const struct selection *selection, const char *label,
                                  struct failure *failure)
{
    return pdist_fail(failure, PDIST_BAD_INPUT, "%s: nothing passes%s%s%s%s", label,
                      selection->has_match ? " --match" : "",
                      selection->condition_count > 0 ? " --where" : "",
                      selection->metric ? " --column" : "",
                      selection->example.text ? selection->example.text : "; check the spelling");
}
