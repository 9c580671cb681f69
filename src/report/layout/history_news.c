#include "report/layout/history_news.h"

#include "report/layout/all_clear.h"
#include "report/layout/layout.h"
#include "report/layout/moves.h"

/* ---- One history ---- */

/* Worst first. */
enum news {
    FAILS_MORE,
    REGRESSED,
    BROKEN,
    TOO_GOOD,
    PERHAPS_REGRESSED,
    NO_NEWS,
    TOO_SHORT,
    KINDS_OF_NEWS
};

static const struct {
    const char *of_many, *advice;
} news_table[KINDS_OF_NEWS] = {
    [FAILS_MORE] = {"Attempts have begun to fail more often in {count} of {all} histories",
                    "Find out why attempts fail."},
    [REGRESSED] = {"{count} of {all} histories got worse lately",
                   "See what changed then, in the code or on the machine."},
    [BROKEN] = {"The latest build has no valid sample in {count} of {all} histories",
                "See why that build failed."},
    [TOO_GOOD] = {"{count} of {all} histories became perhaps too good to be true",
                  "Check that the work is still done."},
    [PERHAPS_REGRESSED] =
        {"{is_first?Of {all} histories, none is shown to be newly worse, but {count} may "
         "be|{count} more may be worse, if further builds confirm it}",
         "Wait for further builds{older?, and see why {older} got worse earlier if that is news|, "
         "which will confirm it or clear it}."},
    [TOO_SHORT] = {NULL, "Record more builds of what is too short to tell."},
};

static enum news news_of(const struct datum *root, const struct datum *series)
{
    const struct datum *change = pdist_leading_change(root, series);
    bool regressed = pdist_get_flag(series, "regressed");
    return pdist_get_flag(series, "plots/fails_more")            ? FAILS_MORE
           : regressed && !pdist_get_flag(series, "unconfirmed") ? REGRESSED
           : pdist_get_note(series, NOTE_NO_SAMPLES)             ? BROKEN
           : pdist_get_flag(series, "plots/is_too_good")         ? TOO_GOOD
           : regressed || (pdist_is_provisional(change) && pdist_is_loss(change))
               ? PERHAPS_REGRESSED
           : pdist_get_note(series, NOTE_TOO_FEW_SAMPLES) ? TOO_SHORT
                                                          : NO_NEWS;
}

static void add_level(struct document *document, const struct datum *root,
                      const struct datum *series)
{
    const struct datum *change = pdist_leading_change(root, series),
                       *drift = last_item(series, "drifts");
    const struct datum *some = pdist_get(series, "plots/some_builds");
    enum news news = news_of(root, series);
    if (some) {
        pdist_add_span(document, BAD, "It got worse (%s) in a third or more of its latest builds",
                       pdist_say_size_of_move(series, some).text);
        pdist_extend_by_standing(document, series, 0);
    } else if (change || drift) {
        pdist_add_moves(document, series, change, drift);
    } else if (pdist_get_note(series, NOTE_TOO_FEW_SAMPLES)) {
        pdist_add_span(document, CAUTION, "Too short to tell");
    } else {
        pdist_add_span(
            document, PLAIN, "No change: it stays near %s",
            pdist_say_value(pdist_get_number(series, "level"), pdist_get_text(series, "unit"))
                .text);
    }
    if (news == TOO_GOOD)
        pdist_extend_span(document, "; its latest build may be too good to be true");
}

void pdist_add_history_answer(struct document *document, const struct datum *root,
                              const struct datum *series)
{
    const char *breakage =
        pdist_get_flag(series, "plots/fails_more") ? "attempts have begun to fail more often"
        : pdist_get_note(series, NOTE_NO_SAMPLES)  ? "latest build has no valid sample"
                                                   : NULL;
    if (breakage && !pdist_get_flag(series, "regressed")) {
        pdist_add_span(document, BAD, "Its %s", breakage);
        return;
    }
    add_level(document, root, series);
    if (breakage)
        pdist_extend_span(document, ", and its %s", breakage);
}

/* Of a history that has no news, the greatest move for the worse that is not accepted, and of which
 * at least half remains; or NULL. */
static const struct datum *older_loss(const struct datum *root, const struct datum *series)
{
    const struct datum *found = NULL;
    size_t steps = pdist_get_length(series, "changes"),
           moves =
               news_of(root, series) == NO_NEWS ? steps + pdist_get_length(series, "drifts") : 0;
    for (size_t i = 0; i < moves; i++) {
        const struct datum *move = i < steps ? pdist_get_item(series, "changes", i)
                                             : pdist_get_item(series, "drifts", i - steps);
        double before = pdist_get_number(move, "before"),
               remains = (pdist_get_number(series, "level") - before) /
                         (pdist_get_number(move, "after") - before);
        if (remains >= 0.5 &&
            pdist_start_of_move(move) >= pdist_get_count(series, "plots/accepted") &&
            pdist_size_of_loss(move) > pdist_size_of_loss(found))
            found = move;
    }
    return found;
}

static size_t count_older_losses(const struct datum *root)
{
    size_t count = 0;
    for (size_t i = 0; i < pdist_get_length(root, "series"); i++)
        count += older_loss(root, pdist_get_item(root, "series", i)) != NULL;
    return count;
}

static void add_advice(struct document *document, const struct datum *root, enum news news)
{
    if (news == NO_NEWS)
        pdist_give_all_clear(
            document, root,
            count_older_losses(root) > 0
                ? "Look into what got worse earlier, unless you know of it already."
                : NO_ACTION);
    else
        pdist_advise_with(document, news_table[news].advice,
                          FINDING("advice", COUNT("older", count_older_losses(root))));
}

void pdist_add_history_opening(struct document *document, const struct datum *root,
                               const struct datum *series)
{
    enum news news = news_of(root, series);
    bool is_past =
        news == NO_NEWS && (pdist_get(series, "changes/0") || pdist_get(series, "drifts/0"));
    if (is_past) {
        pdist_add_block(document, BLOCK_SENTENCE);
        pdist_add_span(document, STRONG,
                       "Nothing is shown to have got worse in the last %s builds.",
                       pdist_say_count(pdist_get_count(root, "recent")).text);
    }
    pdist_add_block(document, BLOCK_SENTENCE);
    if (is_past)
        pdist_yield_to_advice(document);
    pdist_add_history_answer(document, root, series);
    pdist_extend_span(document, ".");
    const struct datum *older = older_loss(root, series);
    if (older && older != pdist_leading_change(root, series) && pdist_get(series, "changes/0")) {
        pdist_add_block(document, BLOCK_SENTENCE);
        pdist_yield_to_advice(document);
        pdist_add_span(document, CAUTION, "Most of an earlier loss remains: %s ",
                       pdist_say_size_of_move(series, older).text);
        pdist_extend_by_start(document, older);
        pdist_extend_span(document, ".");
    }
    if (pdist_get_length(root, "series") == 1)
        add_advice(document, root, news);
}

/* ---- Many histories ---- */

/* The step or the drift that made a history worse by the most; or NULL. */
static const struct datum *worst_move(const struct datum *root, const struct datum *series)
{
    const struct datum *change = pdist_leading_change(root, series),
                       *drift = last_item(series, "drifts"),
                       *some = pdist_get(series, "plots/some_builds"),
                       *move =
                           pdist_size_of_loss(drift) > pdist_size_of_loss(change) ? drift : change;
    return some ? some : pdist_is_loss(move) ? move : NULL;
}

/* By the kind of news, and then by the size of the loss. The rest keep their order. */
double pdist_weight_of_history(const struct datum *root, const struct datum *series)
{
    enum news news = news_of(root, series);
    return news >= NO_NEWS ? pdist_size_of_loss(older_loss(root, series))
                           : 2.0 * (NO_NEWS - news) + pdist_size_of_loss(worst_move(root, series));
}

/* "sort (+44% at build 211)" */
static void extend_by_history(struct document *document, const struct datum *root,
                              const struct datum *series, bool metrics)
{
    enum news news = news_of(root, series);
    const struct datum *move = worst_move(root, series);
    pdist_extend_by_name(document, series, metrics);
    if (!move || (news != REGRESSED && news != PERHAPS_REGRESSED))
        return;
    pdist_extend_span(document, " (%s ", pdist_say_size_of_move(series, move).text);
    if (move == pdist_get(series, "plots/some_builds"))
        pdist_extend_span(document, "in some builds");
    else
        pdist_extend_by_start(document, move);
    pdist_extend_span(document, ")");
}

/* Ends a sentence with as many of these rows as there is room for. */
static void name_histories(struct document *document, const struct datum *root,
                           const struct ranked *rows, size_t count)
{
    bool metrics = pdist_items_differ(pdist_get(root, "series"), "metric");
    size_t said = 0;
    for (; said < min_size(count, MOST_NAMED); said++) {
        if (said > 0 &&
            !pdist_has_room_for(document, pdist_size_of_mention(rows[said].item, metrics)))
            break;
        pdist_extend_span(document, "%s", said == 0 ? ": " : said + 1 == count ? " and " : ", ");
        extend_by_history(document, root, rows[said].item, metrics);
    }
    if (said < count)
        pdist_extend_span(document, " and %s more", pdist_say_count(count - said).text);
    pdist_extend_span(document, ".");
}

static bool are_at_one_build(const struct datum *step, const struct datum *other)
{
    if (!pdist_find(step, "index") || !pdist_find(other, "index"))
        return step == other;
    return pdist_get(step, "at") ? pdist_text_is(other, "at", pdist_text_or_empty(step, "at"))
                                 : pdist_start_of_move(other) == pdist_start_of_move(step);
}

/* Names the build at which most of them got worse, if there is one. Boyer and Moore's majority vote
 * finds the only candidate in one pass. */
static void add_older_losses(struct document *document, const struct datum *root)
{
    const struct datum *list = pdist_get(root, "series"), *usual = NULL;
    size_t count = count_older_losses(root), lead = 0, shared = 0;
    for (size_t i = 0; i < pdist_get_length(list, ""); i++) {
        const struct datum *step = older_loss(root, pdist_get_item(list, "", i));
        usual = step && lead == 0 ? step : usual;
        if (step)
            lead = are_at_one_build(usual, step) ? lead + 1 : lead - 1;
    }
    for (size_t i = 0; usual && i < pdist_get_length(list, ""); i++) {
        const struct datum *step = older_loss(root, pdist_get_item(list, "", i));
        shared += step && are_at_one_build(usual, step);
    }
    if (count == 0)
        return;
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_yield_to_advice(document);
    pdist_add_span(document, CAUTION, "Earlier, %s got worse and stayed so",
                   pdist_say_count(count).text);
    if (2 * shared > count) {
        if (shared < count)
            pdist_extend_span(document, ", %s of them", pdist_say_count(shared).text);
        pdist_extend_span(document, shared < count ? " " : ", ");
        pdist_extend_by_start(document, usual);
    }
    pdist_extend_span(document, ".");
}

static void add_no_news(struct document *document, const struct datum *root, const size_t *tally)
{
    pdist_add_block(document, BLOCK_SENTENCE);
    pdist_add_span(document, STRONG, "%s", "");
    pdist_extend_by_template(
        document,
        "{judged?Of {judged} {judged#history|histories}, none got worse in the last {recent} "
        "builds{short?; {short} more {short#is|are} too short to tell}|"
        "All {short} histories are too short to tell}.",
        FINDING("no_news", COUNT("judged", tally[NO_NEWS]), COUNT("short", tally[TOO_SHORT]),
                COUNT("recent", pdist_get_count(root, "recent"))));
    add_older_losses(document, root);
    add_advice(document, root,
               tally[TOO_SHORT] > 0 && count_older_losses(root) == 0 ? TOO_SHORT : NO_NEWS);
}

/* Whether these rows all stepped at the same build. */
static bool step_together(const struct datum *root, const struct ranked *rows, size_t count)
{
    const struct datum *first = worst_move(root, rows->item);
    for (size_t i = 0; i < count; i++) {
        const struct datum *move = worst_move(root, rows[i].item);
        if (!pdist_find(move, "index") || !are_at_one_build(first, move))
            return false;
    }
    return true;
}

void pdist_add_opening_of_histories(struct document *document, const struct datum *root,
                                    const struct ranked *rows)
{
    size_t all = pdist_get_length(root, "series"), tally[KINDS_OF_NEWS] = {0}, said = 0;
    for (size_t i = 0; i < all; i++)
        tally[news_of(root, rows[i].item)]++;
    for (enum news news = FAILS_MORE; news < NO_NEWS; said += tally[news++]) {
        if (tally[news] == 0)
            continue;
        pdist_add_block(document, BLOCK_SENTENCE);
        pdist_add_span(document, news < TOO_GOOD ? BAD : CAUTION, "%s", "");
        pdist_extend_by_template(document, news_table[news].of_many,
                                 FINDING("news", COUNT("count", tally[news]), COUNT("all", all),
                                         FLAG("is_first", said == 0)));
        name_histories(document, root, rows + said, tally[news]);
        if (news == REGRESSED && tally[news] > 1 && !step_together(root, rows + said, tally[news]))
            pdist_advise(
                document,
                "They began at different builds: see what changed at each one in the table.");
        if (said == 0 || news == TOO_GOOD)
            add_advice(document, root, news);
    }
    if (said == 0)
        add_no_news(document, root, tally);
    else
        add_older_losses(document, root);
}
