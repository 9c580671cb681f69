/* Notes in full, and as letters in a table. */
#ifndef PDIST_REPORT_LAYOUT_NOTES_H
#define PDIST_REPORT_LAYOUT_NOTES_H

#include "report/document.h"
#include "result/tree.h"

/* Adds the notes of `owner`, if it has any. */
void pdist_add_notes(struct document *document, json_object *owner);

/* Adds a cell with a letter for each kind of note that `owner` has. */
void pdist_add_note_flags(struct document *document, json_object *owner);

/* Adds a sentence that explains the letters of a list's items. */
void pdist_add_flag_key(struct document *document, json_object *list);

#endif
