#include "analysis/compare/suite.h"

#include <stdlib.h>

#include "analysis/compare/verdict.h"
#include "analysis/shared/blind_spots.h"
#include "base/threads.h"
#include "stats/multiplicity.h"

static void compare_one(void *shared, size_t index, size_t worker)
{
    struct suite *suite = shared;
    struct analysis_options options = *suite->options;
    options.workers.threads = suite->count == 1 ? options.workers.threads : 1;
    if (worker == 0)
        pdist_report_progress(&options.workers, "comparing", (double)index / (double)suite->count);
    if (!is_cancelled(&options.workers))
        pdist_make_comparison(&suite->items[index], &options);
}

/* Failures are a family of tests of their own, which most suites never need. */
/* An exact change is no discovery by chance, and needs no correction. It stays in the family, as a
 * test that found nothing, so that it makes no other easier to pass. */
static pdist_status adjust_p_values(struct suite *suite, struct failure *failure)
{
    size_t count = suite->count;
    double *p = calloc(2 * count + 1, sizeof *p);
    for (size_t i = 0; p && i < count; i++) {
        p[i] = suite->items[i].contrast.is_exact ? 1 : suite->items[i].contrast.p;
        p[count + i] = suite->items[i].attempts.p;
    }
    bool done = p && pdist_adjust_p_values(p, count) && pdist_adjust_p_values(p + count, count);
    for (size_t i = 0; done && i < count; i++) {
        struct comparison *c = &suite->items[i];
        c->p_adjusted = suite->items[i].contrast.is_exact ? suite->items[i].contrast.p : p[i];
        c->attempts.p_adjusted = p[count + i];
        c->attempts.rose = !suite->options->ignore_failures && c->n[1] > 0 &&
                           c->attempts.p_adjusted < suite->options->alpha &&
                           pdist_share_grew(c->attempts.failed, suite->options);
    }
    free(p);
    return done ? PDIST_OK : pdist_fail_memory(failure);
}

/* On any machine, it could miss a change that anyone would mind. A choice: a quarter, or twice its
 * threshold. */
static bool is_too_noisy(const struct comparison *c, double alpha)
{
    struct contrast unmasked = c->contrast;
    unmasked.masked = 0;
    return c->n[0] > 0 && c->n[1] > 0 &&
           !(pdist_detectable(&unmasked, alpha) <= greater(0.25, 2 * unmasked.design.threshold));
}

pdist_status pdist_compare_suite(const struct matches *matches, const struct past *past,
                                 const struct analysis_options *options, struct suite *suite,
                                 struct notes *notes, struct failure *failure)
{
    *suite =
        (struct suite){matches, options, .items = calloc(matches->count + 1, sizeof *suite->items),
                       .machine.ratio = NAN};
    if (!suite->items)
        return pdist_fail_memory(failure);
    for (const struct match *m = matches->items; m < matches->items + matches->count; m++) {
        pdist_labels_add(m->old && m->new ? &suite->labels : &suite->unmatched_labels,
                         pdist_facts_of(m->new ? m->new : m->old));
        if (m->old && m->new)
            suite->items[suite->count++].match = *m;
    }
    pdist_parallel(suite->options->workers.threads, suite->count, compare_one, suite);
    if (is_cancelled(&options->workers))
        return PDIST_CANCELLED;
    for (const struct comparison *c = suite->items; c < suite->items + suite->count; c++) {
        if (c->status == PDIST_NO_MEMORY)
            return pdist_fail_memory(failure);
        if (c->status != PDIST_OK)
            return pdist_fail(failure, c->status,
                              "--paired needs both sides whole, in order and with runs of equal "
                              "length, but '%.100s' has %s and %s "
                              "samples; remove both of a broken pair, or leave out --paired",
                              c->match.new->name, pdist_say_count(c->n[0]).text,
                              pdist_say_count(c->n[1]).text);
    }
    if (past && !pdist_judge_by_past(past, options, suite->items, suite->count, &suite->machine,
                                     &suite->past_is_foreign, notes))
        return pdist_fail_memory(failure);
    for (struct comparison *c = suite->items; c < suite->items + suite->count; c++) {
        c->detectable = pdist_detectable(&c->contrast, options->alpha);
        c->gate_detectable = pdist_detectable(&c->contrast, options->alpha / (double)suite->count);
        c->is_too_noisy = is_too_noisy(c, options->alpha);
    }
    return adjust_p_values(suite, failure);
}

void pdist_suite_free(struct suite *suite)
{
    for (size_t i = 0; i < suite->count; i++)
        pdist_notes_free(&suite->items[i].notes);
    free(suite->items);
    pdist_labels_free(&suite->labels);
    pdist_labels_free(&suite->unmatched_labels);
}
