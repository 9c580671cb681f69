/* What the report of one comparison and that of a suite both say. */
#ifndef PDIST_REPORT_LAYOUT_COMPARISON_WORDS_H
#define PDIST_REPORT_LAYOUT_COMPARISON_WORDS_H

#include "report/document.h"
#include "result/tree.h"

/* In the order in which a reader should meet them. Only the first fails a gate. */
enum shown_verdict {
    WORSE,
    UNCONFIRMED,
    WORSE_UNGATED,
    WORSE_BY_CHANCE, /* by itself, but no more than some among so many are */
    TOO_GOOD,
    CHANGED, /* for the better, if the direction was guessed rightly */
    BETTER,
    SAME,
    INCONCLUSIVE,
    SHOWN_VERDICTS
};

/* Why a change is unconfirmed. */
#define UNCHANGED_CODE_DIFFERS "unchanged code can differ as much"

enum shown_verdict pdist_verdict_of(const struct datum *comparison);
void pdist_add_verdict(struct document *document, enum shown_verdict verdict, const char *opening);
enum emphasis pdist_emphasis_of_verdict(const struct datum *comparison);
struct notation pdist_comparison_notation(const struct datum *comparison);

/* The name of the old series if that is another one, as among the commands of a run; or NULL. */
const char *pdist_rival_of(const struct datum *comparison);

/* Lengthens the latest span by the name, after "the p95 of" unless medians are compared. */
void pdist_extend_by_subject(struct document *document, const struct datum *root,
                             const struct datum *comparison, bool metrics);
const char *pdist_stat_of(const struct datum *root, const struct datum *comparison);

struct phrase pdist_say_change(const struct datum *comparison);
struct phrase pdist_say_ratio(double ratio);
/* The side, "new" or "old", that has no valid sample; or NULL. */
const char *pdist_empty_side_of(const struct datum *comparison);

/* 1 if its tail or its slow mode grew, -1 if they shrank, and else 0. */
int pdist_move_of_slow_samples(const struct datum *comparison);

bool pdist_fails_more(const struct datum *comparison);
struct phrase pdist_say_failures(const struct datum *comparison);
double pdist_more_runs_of(const struct datum *comparison); /* 0 if unknown, or too many to take */
bool pdist_counts_pairs(const struct datum *root, const struct datum *comparison);

/* The old, the expected and the new figure, their unit, and the ratio with its interval. Only a
 * history gives an expected one. */
bool pdist_uses_history(const struct datum *root);
void pdist_add_ratio_columns(struct document *document, const struct datum *root, bool expected);
void pdist_add_ratio_cells(struct document *document, const struct datum *comparison,
                           struct notation notation, bool expected);
void pdist_explain_expected(struct document *document);

/* The label of "old" or "new", or else that word. */
const char *pdist_side_title(const struct datum *root, const char *side);

/* A caption on what was compared, and which way is better. */
void pdist_add_sides(struct document *document, const struct datum *root);

/* A sentence on how the whole suite moved, if it did. */
void pdist_add_machine(struct document *document, const struct datum *root);

/* The change for the worse that may have gone unseen, which is the worse end of the interval. It
 * may be infinite. */
double pdist_unseen_of(const struct datum *comparison);
static const double BEYOND_TELLING = 100;    /* so large a change reads as "any amount" */
struct phrase pdist_say_unseen(double size); /* "up to 12%", "any amount" */

#endif
