#include "analysis/compare/hindsight.h"

#include <stdlib.h>

#include "analysis/compare/verdict.h"
#include "base/phrase.h"
#include "numeric/special.h"
#include "sample/sort.h"

struct judging {
    const struct past *past;
    const struct analysis_options *options;
    struct comparison *items;
    size_t count;
    const struct past_benchmark **pasts; /* of each item, or NULL */
    double *scratch;
    bool beside_machine;
    double shared;
};

static double sign_of(const struct comparison *c)
{
    return pdist_machine_sign(c->match.old, c->match.meaning);
}

static bool has_noisy_ratio(const struct comparison *c)
{
    return !c->contrast.is_exact && c->contrast.change.is_logarithm;
}

static struct uncertainty own_variance(const struct judging *j, size_t item)
{
    const struct past_benchmark *past = j->pasts[item];
    return !past               ? (struct uncertainty){NAN, 0}
           : j->beside_machine ? past->beside_machine
                               : past->own;
}

static bool find_pasts(const struct judging *j)
{
    bool done = true;
    for (size_t i = 0; done && i < j->count; i++)
        done = pdist_find_in_past(j->past, j->items[i].match.old, &j->pasts[i]);
    if (j->count == 1 && j->past->histories.count == 1)
        j->pasts[0] = j->past->benchmarks; /* as one series on each side always match */
    return done;
}

static bool find_machine_move(struct judging *j, struct machine_move *machine)
{
    size_t count = 0;
    for (const struct comparison *c = j->items; c < j->items + j->count; c++)
        if (has_noisy_ratio(c) && sign_of(c) != 0)
            j->scratch[count++] = sign_of(c) * c->contrast.change.estimate.value;
    struct uncertainty usual = j->past->machine;
    if (count < FEWEST_FOR_MACHINE || isnan(usual.variance))
        return true;
    double shared = pdist_median_of(j->scratch, count);
    /* The benchmarks have used alpha already, so this further test gets half. */
    double reach =
        greater(pdist_student_quantile(1 - j->options->alpha / 4, usual.df) * sqrt(usual.variance),
                log1p(threshold_of(j->options)));
    *machine = (struct machine_move){exp(shared), {exp(-reach), exp(reach)}, j->past->builds};
    j->beside_machine = !is_unusual(machine);
    j->shared = j->beside_machine ? shared : 0;
    return !isnan(shared);
}

/* Among the benchmarks that the machine moves, or among the others. */
static bool find_usual(const struct judging *j, bool is_moved, struct suite_noise *noise)
{
    size_t count = 0;
    double df = 0;
    for (size_t b = 0; b < j->past->histories.count; b++) {
        const struct history *history = &j->past->histories.at[b];
        const struct past_benchmark *past = &j->past->benchmarks[b];
        struct uncertainty own = j->beside_machine ? past->beside_machine : past->own;
        if (past->builds >= FEWEST_BUILDS && !isnan(own.variance) &&
            (pdist_machine_sign(history->first, history->meaning) != 0) == is_moved) {
            j->scratch[count++] = own.variance;
            df += own.df;
        }
    }
    *noise = (struct suite_noise){{NAN, 1}, {NAN, 1}};
    if (count == 0)
        return true;
    struct sorted sorted = plain_sorted(pdist_sorted_copy(j->scratch, count, 1), count);
    if (!sorted.values)
        return false;
    *noise = pdist_noise_of_suite(&sorted, df / (double)count);
    pdist_sorted_free(&sorted);
    return true;
}

/* These two runs may be noisier than any before, so their own error is the least that it gets. */
static void judge_again(const struct judging *j, size_t item, const struct suite_noise *suite)
{
    struct comparison *c = &j->items[item];
    struct uncertainty own = own_variance(j, item);
    c->builds = j->pasts[item] ? j->pasts[item]->builds : 0;
    bool borrows = c->builds < FEWEST_BUILDS || isnan(own.variance);
    struct uncertainty prior = borrows ? suite->borrowed : suite->usual;
    struct uncertainty noise = isnan(own.variance) ? prior : pdist_shrink_variance(own, prior);
    if (!(noise.variance > 0))
        return;
    if (borrows)
        pdist_note(&c->notes, NOTE_BORROWED_NOISE,
                   "The history has %s build%s of it, so it is taken to be as noisy as the noisier "
                   "benchmarks of the suite.",
                   pdist_say_count(c->builds).text, pdist_plural(c->builds));
    struct estimate *estimate = &c->contrast.change.estimate;
    c->contrast.shared = sign_of(c) * j->shared;
    *estimate = (struct estimate){estimate->value - c->contrast.shared,
                                  greater(estimate->error, sqrt(noise.variance)),
                                  noise.df,
                                  FROM_HISTORY,
                                  {1, noise.df}};
    c->contrast.change.most_p = 1;
    pdist_decide(j->options, &c->contrast);
    pdist_remove_notes(&c->notes, NOTE_SINGLE_RUN);
    pdist_remove_notes(&c->notes, NOTE_TOO_FEW_SAMPLES);
}

static bool is_of_use(const struct judging *j, struct notes *notes)
{
    bool sides_have_samples = false;
    for (const struct comparison *c = j->items; c < j->items + j->count; c++)
        sides_have_samples |= c->n[0] > 1;
    if (j->options->paired)
        pdist_note(notes, NOTE_SHORT_HISTORY,
                   "The history was not used, as paired samples show their own noise.");
    else if (j->past->builds < FEWEST_BUILDS)
        pdist_note(notes, NOTE_SHORT_HISTORY,
                   "The history was not used: it has %s build%s, and needs %d. The verdicts rest "
                   "on these runs alone.",
                   pdist_say_count(j->past->builds).text, pdist_plural(j->past->builds),
                   FEWEST_BUILDS);
    else if (j->past->rows_may_be_samples && sides_have_samples)
        pdist_note(notes, NOTE_SHORT_HISTORY,
                   "The history was not used, as its rows may be the samples of one build. Give a "
                   "file for each build, or name their column with --run.");
    else
        return true;
    return false;
}

bool pdist_judge_by_past(const struct past *past, const struct analysis_options *options,
                         struct comparison *items, size_t count, struct machine_move *machine,
                         struct notes *notes)
{
    struct judging j = {past, options, items, .count = count};
    if (!is_of_use(&j, notes))
        return true;
    j.pasts = calloc(count + 1, sizeof(const struct past_benchmark *));
    j.scratch = calloc(max_size(count, past->histories.count) + 1, sizeof *j.scratch);
    struct suite_noise usual[2];
    bool done = j.pasts && j.scratch && find_pasts(&j) && find_machine_move(&j, machine) &&
                find_usual(&j, false, &usual[0]) && find_usual(&j, true, &usual[1]);
    for (size_t i = 0; done && i < count; i++)
        if (has_noisy_ratio(&items[i]))
            judge_again(&j, i, &usual[sign_of(&items[i]) != 0]);
    free(j.pasts);
    free(j.scratch);
    return done;
}
