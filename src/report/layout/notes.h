/* Notes in full, as words in a table, and gathered from many series. */
#ifndef PDIST_REPORT_LAYOUT_NOTES_H
#define PDIST_REPORT_LAYOUT_NOTES_H

#include "report/document.h"
#include "result/tree.h"

/* Adds the first such note as a sentence and its advice, unless it has been said. Returns whether
 * `owner` has one. */
bool pdist_lead_with_note(struct document *document, const struct datum *owner, enum note_code code,
                          enum emphasis emphasis);

/* The same for one kind of finding, where several share a code. */
void pdist_lead_with_kind(struct document *document, const struct datum *owner, const char *kind);

/* Counts that note as said, where the report has it in other words. */
void pdist_mark_note_said(struct document *document, const struct datum *owner,
                          enum note_code code);

/* Adds the notes of `owner` that have not been said. */
void pdist_add_notes(struct document *document, const struct datum *owner);

/* Adds a cell that names the first warning of `owner`, or on a page all of them. */
void pdist_add_note_cell(struct document *document, const struct datum *owner);

/* Adds one note for each kind that the items of `list` have, with their names. */
void pdist_gather_notes(struct document *document, const struct datum *list);

/* The same for only these codes, of which there are `count`. */
void pdist_gather_notes_among(struct document *document, const struct datum *list,
                              const enum note_code *codes, size_t count);

#endif
