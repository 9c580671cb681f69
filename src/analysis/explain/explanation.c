#include "analysis/explain/explanation.h"

#include <ctype.h>
#include <stdlib.h>

static bool higher_is_better(const struct explanation *e)
{
    return e->description.series->higher_is_better;
}

/* Multiplied by this, greater values are worse. */
static double sign_of(const struct explanation *e)
{
    return higher_is_better(e) ? -1 : 1;
}

/* Every cause also gets the values "unit" and "higher_is_better". */
static struct cause *add(struct explanation *e, enum cause_kind kind, double excess,
                         struct finding finding)
{
    const struct description *d = &e->description;
    struct cause *cause = &e->causes.at[e->causes.count++];
    *cause = (struct cause){kind, .excess = greater(excess, 0)};
    cause->share_of_total = d->min >= 0 ? cause->excess / d->moments.mean : NAN;
    cause->finding = pdist_keep_finding(
        &e->causes.arena, FINDING_UPON(&finding, finding.kind, NAME("unit", d->series->unit),
                                       FLAG("higher_is_better", higher_is_better(e))));
    return cause;
}

/* ---- Causes in time ---- */

static void add_cycle(struct explanation *e)
{
    const struct cycle *cycle = &e->cycle;
    add(e, CAUSE_CYCLE, (cycle->high - cycle->low) / 2,
        FINDING("level_cycles", NUMBER("every", cycle->every), FLAG("has_times", e->has_times),
                NUMBER("low", cycle->low), NUMBER("high", cycle->high)));
}

static void add_stalls(struct explanation *e)
{
    const struct stalls *stalls = &e->stalls;
    const struct stall_mark *worst = stalls->worst;
    const char *kind = !isnan(stalls->rhythm.every) ? "periodic_stalls"
                       : stalls->count > 2          ? "irregular_stalls"
                                                    : "one_or_two_stalls";
    add(e, CAUSE_STALLS, stalls->excess,
        FINDING(kind, COUNT("count", stalls->count), NUMBER("every", stalls->rhythm.every),
                FLAG("has_times", e->has_times), NUMBER("typical", stalls->typical),
                NUMBER("worst", worst->value), COUNT("worst_index", worst->index),
                NUMBER("worst_seconds", e->has_times ? greater(worst->at - e->map.origin, 0) : NAN),
                NUMBER("origin", e->phases.origin),
                NUMBER("overlap_seconds", worst->overlap_seconds),
                NUMBER("share_of_time", stalls->share_of_time), COUNT("samples", stalls->samples),
                COUNT("failed", stalls->failed),
                FLAG("any_caught_several", stalls->samples > stalls->count)));
}

static void add_cold_runs(struct explanation *e)
{
    add(e, CAUSE_WARMUP, 0,
        FINDING("runs_start_cold", COUNT("cold_runs", e->cold_runs),
                COUNT("runs", e->description.run_count), COUNT("count", e->run_warmup)));
}

static void add_warmup(struct explanation *e)
{
    const struct phase *warmup = e->phases.phases.at;
    uint64_t count = warmup->end - warmup->start;
    double during = warmup->level, after = warmup[1].first;
    double excess = sign_of(e) * (during - after) * (double)count / (double)e->description.n;
    add(e, CAUSE_WARMUP, excess,
        FINDING(excess > 0 ? "start_is_slow" : "start_has_peaks", COUNT("count", count),
                NUMBER("during", during), NUMBER("after", after),
                FLAG("can_skip", !e->description.series->buckets)));
}

/* The excess of a step or a drift is how far the mean level lies above the best one. */
static void add_move(struct explanation *e)
{
    const struct phases *phases = &e->phases.phases;
    double sign = sign_of(e), best = INFINITY, sum = 0, count = 0;
    for (const struct phase *p = first_after_warmup(phases); p < phases->at + phases->count; p++) {
        best = lesser(lesser(sign * p->first, sign * p->last), best);
        sum += sign * p->level * (double)(p->end - p->start);
        count += (double)(p->end - p->start);
    }
    struct value room[MOST_VALUES + 1];
    struct finding move = pdist_greatest_move(&e->phases, e->description.series, room);
    move.kind = e->description.run_count > 1       ? "level_moves_over_runs"
                : e->load.field && e->load.follows ? "level_moves_with_load"
                                                   : "level_moves_within_run";
    add(e, pdist_value_in(&move, "then_drifts")->flag ? CAUSE_DRIFT : CAUSE_STEP,
        sum / count - best, move);
}

/* ---- Causes in the fields ---- */

/* Appends `flag`, and then the three parts as one word of a POSIX shell's command. */
static void append_option(struct buffer *text, const char *flag, const char *first,
                          const char *joint, const char *second)
{
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,@%";
    const char *const parts[] = {first, joint, second};
    bool quoted = false;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        quoted |= parts[i][strspn(parts[i], plain)] != '\0';
    pdist_append(text, "%s%s %s", text->length > 0 ? " " : "", flag, quoted ? "'" : "");
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        for (const char *at = parts[i]; *at; at++)
            pdist_append_bytes(text, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
    pdist_append(text, "%s", quoted ? "'" : "");
}

/* Frees the buffer. */
static void keep_options(struct causes *causes, struct cause *cause, struct buffer options)
{
    causes->arena.failed |= options.failed;
    if (!options.failed && options.text) {
        pdist_make_printable(options.text);
        cause->options = pdist_arena_copy(&causes->arena, options.text);
    }
    free(options.text);
}

static void add_load(struct explanation *e)
{
    const struct load_effect *load = &e->load;
    struct cause *cause =
        add(e, CAUSE_LOAD, load->excess,
            FINDING("follows_load", NAME("field", load->field), NUMBER("low_load", load->low_load),
                    NUMBER("high_load", load->high_load), NUMBER("at_low_load", load->low_level),
                    NUMBER("at_high_load", load->high_level)));
    struct buffer options = {0};
    append_option(&options, "--param", load->field, "", "");
    keep_options(&e->causes, cause, options);
}

static bool is_printable(const char *text)
{
    while (*text && !iscntrl((unsigned char)*text))
        text++;
    return !*text;
}

/* A value with a control character cannot be typed, so its field is split by instead. */
static void append_condition(struct buffer *options, const struct named_condition *c)
{
    if (!c->value)
        append_option(options, "--where", c->field, c->is_above ? ">" : "<",
                      pdist_say_exactly(c->bound).text);
    else if (is_printable(c->value))
        append_option(options, "--where", c->field, "=", c->value);
    else
        append_option(options, "--by", c->field, "", "");
}

/* Condition N has the value "field_N", and one of "value_N", "above_N" and "below_N". */
static void add_factor(struct explanation *e, const struct named_factor *factor)
{
    static const struct {
        const char *field, *value, *above, *below;
    } keys[] = {{"field_1", "value_1", "above_1", "below_1"},
                {"field_2", "value_2", "above_2", "below_2"},
                {"field_3", "value_3", "above_3", "below_3"}};
    _Static_assert(COUNT_OF(keys) == MAX_CONDITIONS, "each condition needs its keys");
    struct value values[2 * MAX_CONDITIONS + 1] = {{0}};
    struct buffer options = {0};
    for (size_t i = 0; i < factor->condition_count; i++) {
        const struct named_condition *c = &factor->conditions[i];
        values[2 * i] = (struct value)NAME(keys[i].field, c->field);
        values[2 * i + 1] =
            c->value ? (struct value)NAME(keys[i].value, c->value)
                     : (struct value)NUMBER(c->is_above ? keys[i].above : keys[i].below, c->bound);
        append_condition(&options, c);
    }
    struct finding conditions = {"fields_mark_slow_samples", values, NULL};
    struct cause *cause = add(
        e, CAUSE_FACTOR, factor->excess,
        FINDING_UPON(
            &conditions, conditions.kind, COUNT("conditions", factor->condition_count),
            FLAG("is_first", factor == e->factors.at),
            NUMBER("share_of_samples", factor->share_of_samples),
            NUMBER("share_of_slow", factor->share_of_slow), NUMBER("threshold", factor->slow_from),
            NUMBER("median", factor->median), NUMBER("median_of_others", factor->others_median),
            FLAG("moves_median", sign_of(e) * (factor->median - factor->others_median) > 0)));
    keep_options(&e->causes, cause, options);
}

/* ---- The list ---- */

/* An insertion sort by excess. Each factor is measured among the samples that those before it
 * leave, so no cause overtakes another of its own kind. */
static void sort_causes(struct causes *causes)
{
    for (size_t i = 1; i < causes->count; i++) {
        struct cause moving = causes->at[i], *at = &causes->at[i];
        for (; at > causes->at && at[-1].excess < moving.excess && at[-1].kind != moving.kind; at--)
            *at = at[-1];
        *at = moving;
    }
}

bool pdist_list_causes(struct explanation *explanation)
{
    struct explanation *e = explanation;
    if (e->load.field && e->load.follows)
        add_load(e);
    if (e->stalls.count > 0)
        add_stalls(e);
    if (e->cold_runs > 1)
        add_cold_runs(e);
    else if (e->phases.phases.count > 0 && e->phases.phases.at->kind == PHASE_WARMUP)
        add_warmup(e);
    if (!isnan(e->cycle.every))
        add_cycle(e);
    if (level_moves(&e->phases.phases))
        add_move(e);
    for (size_t i = 0; i < e->factors.count; i++)
        add_factor(e, &e->factors.at[i]);
    sort_causes(&e->causes);
    return !e->causes.arena.failed;
}

static const char *const kind_words[] = {
    [CAUSE_STALLS] = "stalls", [CAUSE_WARMUP] = "warmup", [CAUSE_STEP] = "step",
    [CAUSE_DRIFT] = "drift",   [CAUSE_CYCLE] = "cycle",   [CAUSE_LOAD] = "load",
    [CAUSE_FACTOR] = "factor"};

static const struct property cause_properties[] = {
    {"kind", NULL, WORD(struct cause, kind, kind_words)},
    {"message", "What was seen.", SENTENCE(struct cause, finding, PART_SEEN | PART_MORE),
     .column = "first_finding"},
    {"advice", "A possible cause, or the next step.", SENTENCE(struct cause, finding, PART_ADVICE)},
    {"options", "The options that the advice names, quoted for a POSIX shell.",
     VALUE(struct cause, options), .may_be_null = true},
    {"share_of_total",
     "The share of the sum of all samples that it adds. For stalls that caught failed attempts, at "
     "least their share of the time.",
     VALUE(struct cause, share_of_total)},
    {"values", NULL, VALUES(struct cause, finding)},
};
const struct schema pdist_cause_schema = SCHEMA("cause", struct cause, cause_properties);
