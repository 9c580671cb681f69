#include "analysis/compare/compare.h"

#include <stdlib.h>

#include "analysis/compare/comparison.h"
#include "analysis/shared/description.h"
#include "base/dictionary.h"
#include "base/threads.h"
#include "stats/multiplicity.h"

struct comparisons {
    struct comparison *items;
    size_t count;
    const struct analysis_options *options;
    const struct gate_options *gating;
};

static void compare_one(void *shared, size_t index, size_t worker)
{
    struct comparisons *all = shared;
    struct analysis_options options = *all->options;
    options.workers.threads = all->count == 1 ? options.workers.threads : 1;
    if (worker == 0)
        pdist_report_progress(&options.workers, "comparing", (double)index / (double)all->count);
    pdist_make_comparison(&all->items[index], &options);
}

static pdist_status adjust_p_values(struct comparisons *all, struct failure *failure)
{
    double *p = calloc(all->count + 1, sizeof *p);
    for (size_t i = 0; p && i < all->count; i++)
        p[i] = all->items[i].contrast.p;
    bool done = p && pdist_adjust_p_values(p, all->count);
    for (size_t i = 0; done && i < all->count; i++)
        all->items[i].p_adjusted = p[i];
    free(p);
    return done ? PDIST_OK : pdist_fail_memory(failure);
}

static pdist_status compare_all(const struct matches *matches, struct comparisons *all,
                                struct failure *failure)
{
    all->items = calloc(matches->count + 1, sizeof *all->items);
    if (!all->items)
        return pdist_fail_memory(failure);
    for (size_t i = 0; i < matches->count; i++)
        if (matches->items[i].old && matches->items[i].new)
            all->items[all->count++].match = matches->items[i];
    pdist_parallel(all->options->workers.threads, all->count, compare_one, all);
    for (const struct comparison *c = all->items; c < all->items + all->count; c++) {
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
    return adjust_p_values(all, failure);
}

/* Ratios of unlike metrics have no common mean, so each metric gets its own. */
static void put_geometric_means(struct node root, const struct comparisons *all)
{
    struct dictionary metrics = {0};
    struct tally {
        double logarithms;
        uint64_t count;
    } *tallies = calloc(all->count + 1, sizeof *tallies);
    bool done = tallies != NULL;
    for (size_t i = 0, metric; done && i < all->count; i++) {
        const struct comparison *c = &all->items[i];
        if (!(c->contrast.ratio > 0))
            continue;
        done = pdist_dictionary_add(&metrics, span_of(c->match.new->metric), &metric);
        if (done)
            tallies[metric] = (struct tally){tallies[metric].logarithms + log(c->contrast.ratio),
                                             tallies[metric].count + 1};
    }
    struct node list = pdist_put_list(root, "geometric_means");
    for (size_t i = 0; done && i < metrics.count; i++) {
        struct node item = pdist_put_object(list, NULL);
        pdist_put_text(item, "metric", pdist_dictionary_key(&metrics, i).text);
        pdist_put_number(item, "ratio", exp(tallies[i].logarithms / (double)tallies[i].count));
        pdist_put_count(item, "count", tallies[i].count);
    }
    if (!done)
        pdist_mark_failed(root);
    pdist_dictionary_free(&metrics);
    free(tallies);
}

static void put_unmatched(struct node root, const struct matches *matches, struct notes *notes)
{
    struct node list = pdist_put_list(root, "unmatched");
    uint64_t count = 0;
    for (const struct match *m = matches->items; m < matches->items + matches->count; m++) {
        if (m->old && m->new)
            continue;
        struct node item = pdist_put_object(list, NULL);
        pdist_put_identity(item, m->old ? m->old : m->new);
        pdist_put_text(item, "side", m->old ? "old" : "new");
        pdist_put_count(item, "n", (m->old ? m->old : m->new)->total);
        count++;
    }
    pdist_put_labels(list);
    if (count > 0)
        pdist_note(notes, NOTE_UNMATCHED,
                   "%s series %s on one side only, and not compared. Series match by name, metric "
                   "and parameters.",
                   pdist_say_count(count).text, count == 1 ? "is" : "are");
}

/* A benchmark that has stopped giving samples is broken, however well the others do. One that is
 * gone from the new side may have crashed, or been removed on purpose: that is a doubt. */
static const char *gate_of(const struct comparisons *all, const struct matches *matches)
{
    const struct analysis_options *options = all->options;
    bool compared = false, doubtful = false, broken = false;
    for (const struct match *m = matches->items; m < matches->items + matches->count; m++) {
        doubtful |= !m->new;
        broken |= !m->old && m->new && m->new->total == 0;
    }
    for (const struct comparison *c = all->items; c < all->items + all->count; c++) {
        if (c->contrast.outcome == WORSE && c->p_adjusted < options->alpha)
            return "miss";
        compared |= c->n[0] > 0 && c->n[1] > 0;
        broken |= c->n[0] > 0 && c->n[1] == 0;
        doubtful |= c->contrast.outcome == INCONCLUSIVE || c->contrast.outcome == WORSE;
    }
    return !compared || broken || (doubtful && all->gating->strict) ? "invalid" : "pass";
}

static void put_all(struct node root, const struct comparisons *all, const struct matches *matches,
                    struct notes *notes)
{
    const struct analysis_options *options = all->options;
    pdist_put_text(root, "stat", pdist_statistic_key(options->stat).text);
    pdist_put_number(root, "threshold", threshold_of(options));
    pdist_put_flag(root, "paired", options->paired);
    if (is_gated(all->gating))
        pdist_put_text(root, "gate", gate_of(all, matches));
    struct node list = pdist_put_list(root, "comparisons");
    for (size_t i = 0; i < all->count; i++)
        pdist_put_comparison(pdist_put_object(list, NULL), &all->items[i]);
    pdist_put_labels(list);
    put_geometric_means(root, all);
    put_unmatched(root, matches, notes);
}

pdist_status pdist_put_comparisons(struct node root, const struct matches *matches,
                                   const struct analysis_options *options,
                                   const struct gate_options *gating, struct notes *notes,
                                   struct failure *failure)
{
    struct comparisons all = {.options = options, .gating = gating};
    pdist_status status = compare_all(matches, &all, failure);
    if (status == PDIST_OK)
        put_all(root, &all, matches, notes);
    for (size_t i = 0; i < all.count; i++)
        pdist_notes_free(&all.items[i].notes);
    free(all.items);
    return status;
}

pdist_status pdist_analyse_compare(const pdist_data *const sides[3],
                                   const struct analysis_options *options,
                                   const struct gate_options *gating, pdist_result **result,
                                   struct failure *failure)
{
    struct node root = pdist_result_start("compare");
    struct notes notes = {0};
    for (size_t i = 0; i < 3; i++)
        if (sides[i])
            pdist_notes_add_all(&notes, &sides[i]->notes);
    pdist_put_number(root, "alpha", options->alpha);
    struct matches matches = {0};
    pdist_status status = pdist_match_series(sides[0], sides[1], sides[2], &matches, failure);
    if (status == PDIST_OK)
        status = pdist_put_comparisons(root, &matches, options, gating, &notes, failure);
    free(matches.items);
    pdist_put_notes(root, &notes);
    pdist_notes_free(&notes);
    return pdist_result_finish(root, status, result);
}
