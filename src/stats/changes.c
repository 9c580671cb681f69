/* Candidates are proposed generously, by binary segmentation on ranks and by a scan for plain
 * jumps. The weakest is then dropped, again and again, until all that remain are convincing. Each
 * is judged between its neighbours, against day-to-day dependence that is measured anew about the
 * levels that remain. Ranks and medians make spikes harmless. */
#include "stats/changes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sample/sort.h"
#include "sample/sorted.h"

/* The thresholds here are choices, not quantiles of a known distribution. bench/laws.py measures
 * the false alarms and the power that they give together. */

/* A level between two others lasts this long; anything shorter is a spike. */
enum { SHORTEST_LEVEL = 4 };

/* Normal scores of the rank-sum test at its best place, for a candidate and for a change. The best
 * of many places needs far more than the 1.96 of a single test. */
static const double CANDIDATE_SCORE = 2.5, CHANGE_SCORE = 3.3;
/* A longer history has more places at which to be unlucky, so past USUAL_HISTORY points a change
 * needs this much more for each factor of e. */
static const double USUAL_HISTORY = 200, SCORE_A_LOG_LENGTH = 0.12;
/* Ranks cannot convince with a few points, however far they jump. So a jump of this many times the
 * noise convinces by itself. */
static const double PLAIN_JUMP = 6;
/* The noise is taken from this percentile of the steps between neighbours: a high one, so that a
 * history of mostly equal readings still has some. For normal noise it is Phi^-1(0.9) sqrt(2)
 * sd. */
static const double NOISE_PERCENT = 80, NOISE_SCORE = 1.2816;
/* A stretch of more points has a noise of its own; in fewer, the jump itself would weigh in it. */
enum { SHORT_STRETCH = 20 };
/* Residuals are winsorised at this many times the noise, so that spikes hide no correlation. */
static const double WINSOR_LIMIT = 2.5;
/* This inflates a variance 19 times. Without a cap, levels not yet found would hide each other. */
static const double MOST_CORRELATION = 0.9;

struct cut {
    size_t index;
    double score; /* of the rank-sum test between its neighbours, for independent points */
    bool is_plain;
    double level; /* the median from here to the next cut */
};

struct search {
    const double *values;
    size_t count;
    double *scratch;
    struct sorter *sorter;
    double noise;                     /* a robust sd, from the differences between neighbours */
    struct cut cuts[MAX_CHANGES + 2]; /* the first is at 0 and the last at `count` */
    size_t cut_count;
};

static struct sorted sort_scratch(struct search *s, size_t count)
{
    pdist_sort_in_place(s->sorter, s->scratch, count);
    return plain_sorted(s->scratch, count);
}

static struct sorted sort_stretch(struct search *s, size_t start, size_t end)
{
    memcpy(s->scratch, s->values + start, (end - start) * sizeof(double));
    return sort_scratch(s, end - start);
}

static double noise_of(struct search *s, size_t start, size_t end)
{
    for (size_t i = start + 1; i < end; i++)
        s->scratch[i - start - 1] = fabs(s->values[i] - s->values[i - 1]);
    struct sorted steps = sort_scratch(s, end - start - 1);
    return pdist_percentile_of_type(&steps, NOISE_PERCENT, 1) / (NOISE_SCORE * M_SQRT2);
}

/* The place where the ranks on either side differ most, and by what normal score; or 0. */
static size_t best_place(struct search *s, size_t start, size_t end, double *score)
{
    struct sorted sorted = sort_stretch(s, start, end);
    double n = (double)(end - start), sum = 0, squares = 0, best = 0;
    size_t place = 0, shortest_after = end == s->count ? 2 : SHORTEST_LEVEL;
    for (size_t i = start; i < end; i++) {
        double rank = (double)(pdist_count_below(&sorted, s->values[i]) +
                               pdist_count_up_to(&sorted, s->values[i])) -
                      n;
        double k = (double)(i + 1 - start);
        sum += rank;
        squares += rank * rank;
        if (k >= SHORTEST_LEVEL && end - i > shortest_after && sum * sum / (k * (n - k)) > best) {
            best = sum * sum / (k * (n - k));
            place = i + 1;
        }
    }
    *score = place > 0 ? sqrt(best * n * (n - 1) / squares) : 0;
    return place;
}

/* Whether the few points from `place` all lie far to one side of the median of those before. */
static bool is_plain_jump(struct search *s, size_t start, size_t place, size_t end)
{
    enum { LOOK_BACK = 2 * SHORTEST_LEVEL - 1 };
    size_t from = place - min_size(place - start, LOOK_BACK),
           to = min_size(place + SHORTEST_LEVEL, end);
    struct sorted sorted = sort_stretch(s, from, place);
    double before = pdist_percentile(&sorted, 50), least_jump = PLAIN_JUMP * s->noise;
    size_t above = 0, below = 0;
    for (size_t i = place; i < to; i++) {
        above += s->values[i] > before + least_jump;
        below += s->values[i] < before - least_jump;
    }
    return max_size(above, below) == to - place;
}

static void insert_cut(struct search *s, size_t at, size_t index)
{
    memmove(s->cuts + at + 1, s->cuts + at, (s->cut_count++ - at) * sizeof *s->cuts);
    s->cuts[at] = (struct cut){.index = index};
}

static void propose(struct search *s)
{
    for (size_t place = SHORTEST_LEVEL; place < s->count && s->cut_count < COUNT_OF(s->cuts);
         place++) {
        if (is_plain_jump(s, s->cuts[s->cut_count - 2].index, place, s->count)) {
            insert_cut(s, s->cut_count - 1, place);
            place += SHORTEST_LEVEL - 1;
        }
    }
    /* Level by level, so that a full list holds the coarsest cuts. */
    for (size_t before = 0; before != s->cut_count;) {
        before = s->cut_count;
        for (size_t i = s->cut_count - 1; i > 0 && s->cut_count < COUNT_OF(s->cuts); i--) {
            double score;
            size_t place = best_place(s, s->cuts[i - 1].index, s->cuts[i].index, &score);
            if (score > CANDIDATE_SCORE)
                insert_cut(s, i, place);
        }
    }
}

/* Moves a cut to its best place between its neighbours, unless it marks a plain jump, and judges
 * it. */
static void place_and_score(struct search *s, size_t i)
{
    if (i == 0 || i + 1 >= s->cut_count)
        return;
    struct cut *cut = &s->cuts[i];
    size_t start = cut[-1].index, end = cut[1].index,
           place = best_place(s, start, end, &cut->score);
    cut->is_plain = is_plain_jump(s, start, cut->index, end);
    if (!cut->is_plain && place > 0)
        cut->index = place;
    struct sorted sorted = sort_stretch(s, start, cut->index);
    cut[-1].level = pdist_percentile(&sorted, 50);
    sorted = sort_stretch(s, cut->index, end);
    cut->level = pdist_percentile(&sorted, 50);
    /* The stretch may be noisier than the history as a whole. */
    double noise = greater(s->noise, noise_of(s, start, end));
    cut->is_plain &= fabs(cut->level - cut[-1].level) >
                     PLAIN_JUMP * (end - start > SHORT_STRETCH ? noise : s->noise);
}

/* How many times dependence inflates a variance: (1 + r) / (1 - r), for the correlation r of
 * neighbouring residuals. Fitting levels hides some of it, by about Kendall's (1954) bias for
 * each. */
static double inflation_of(const struct search *s)
{
    double squares = 0, products = 0, last = 0, sum = 0, n = (double)s->count;
    double limit = s->noise > 0 ? WINSOR_LIMIT * s->noise : INFINITY;
    for (size_t i = 0, cut = 0; i < s->count; i++) {
        cut += i == s->cuts[cut + 1].index;
        double residual = clamp(s->values[i] - s->cuts[cut].level, -limit, limit);
        squares += residual * residual;
        products += residual * last;
        sum += residual;
        last = residual;
    }
    double r = squares > sum * sum / n
                   ? greater((products - sum * sum / n) / (squares - sum * sum / n), 0)
                   : 0;
    r = lesser(r + (1 + 3 * r) * (2 * (double)s->cut_count - 3) / n / 2, MOST_CORRELATION);
    return (1 + r) / (1 - r);
}

static void prune(struct search *s)
{
    for (size_t i = 1; i + 1 < s->cut_count; i++)
        place_and_score(s, i);
    for (size_t weakest = 1; weakest > 0;) {
        double least = (CHANGE_SCORE +
                        SCORE_A_LOG_LENGTH * log(greater((double)s->count / USUAL_HISTORY, 1))) *
                       sqrt(inflation_of(s));
        weakest = 0;
        for (size_t i = 1; i + 1 < s->cut_count; i++) {
            double score = s->cuts[i].level == s->cuts[i - 1].level ? 0 : s->cuts[i].score;
            if (!s->cuts[i].is_plain && score < least) {
                least = score;
                weakest = i;
            }
        }
        if (weakest > 0) {
            memmove(s->cuts + weakest, s->cuts + weakest + 1,
                    (--s->cut_count - weakest) * sizeof *s->cuts);
            place_and_score(s, weakest - 1);
            place_and_score(s, weakest);
        }
    }
}

bool pdist_find_changes(const double *values, size_t count, struct changes *changes)
{
    *changes = (struct changes){0};
    if (count < FEWEST_FOR_CHANGES)
        return true;
    struct search s = {values,
                       count,
                       calloc(count, sizeof(double)),
                       pdist_sorter_new(count),
                       .cuts = {{0}, {.index = count}},
                       .cut_count = 2};
    if (s.scratch && s.sorter) {
        s.noise = noise_of(&s, 0, count);
        propose(&s);
        prune(&s);
        changes->at = calloc(s.cut_count, sizeof *changes->at);
    }
    for (size_t i = 1; changes->at && i + 1 < s.cut_count; i++)
        changes->at[changes->count++] =
            (struct change_point){s.cuts[i].index, s.cuts[i - 1].level, s.cuts[i].level};
    free(s.scratch);
    free(s.sorter);
    return changes->at != NULL;
}
