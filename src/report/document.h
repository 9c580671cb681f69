/* A report in no format: a layout builds it from a result, and a writer draws it. */
#ifndef PDIST_REPORT_DOCUMENT_H
#define PDIST_REPORT_DOCUMENT_H

#include "base/dictionary.h"
#include "options/caller.h"
#include "report/plot.h"
#include "result/tree.h"

/* Printable UTF-8 without markup. A writer escapes whatever its format would obey. */
struct text_span {
    char *text;
    enum emphasis emphasis;
    const void *subject; /* what it names, or NULL; a cell links to the heading of its subject */
    const char *unit;    /* of a figure that is shown without it, or NULL */
};

enum block_kind {
    BLOCK_HEADING,
    BLOCK_SENTENCE,
    BLOCK_ADVICE,  /* what to do about the sentences above it */
    BLOCK_LINE,    /* for programs to find too, so never wrapped */
    BLOCK_CAPTION, /* a remark on the block above it */
    BLOCK_TABLE,   /* the spans are its cells, row by row, after a row of titles */
    BLOCK_NOTES,   /* the spans are pairs of a name and a message, the most important first */
    BLOCK_PLOT,
};

enum column_kind {
    COLUMN_NAME,
    COLUMN_NUMBER,
    COLUMN_LIST, /* items with commas between; only the last column, and it may wrap */
};

struct table {
    enum column_kind *kinds;
    size_t columns;
    size_t marked_row; /* the one to point at, or 0; the titles are row 0 */
    bool folds;        /* if too wide it may go on below, repeating its first column */
};

struct block {
    enum block_kind kind;
    struct text_span *spans;
    size_t span_count;
    size_t first_tucked; /* of a sentence's spans, or 0; see pdist_tuck_names_away */
    bool ends_section;   /* what follows it is about the whole report again */
    struct table table;
    struct plot *plot;
    bool runs_on;        /* a terminal starts the next sentence on the same line */
    bool stands_apart;   /* a terminal leaves an empty line above this sentence */
    bool yields;         /* see pdist_yield_to_advice */
    bool is_tucked_away; /* a sentence that a page hides, or a table behind its caption */
    bool is_optional;    /* the first thing to leave out of a compact report that is too long */
    size_t notes_shown;  /* at most; the others are only named */
};

enum { MAX_LEADS = 12 };

/* Starts zeroed. After a failed allocation `failed` stays set and adding does nothing, so a layout
 * never checks. */
struct document {
    struct block *blocks;
    size_t block_count;
    /* So that nothing is said twice: the notes of the series at hand that its report has
     * already given, and the remarks that an earlier series had too. */
    const void *led[MAX_LEADS];
    size_t leads;
    struct dictionary remarks;

    const struct datum *named; /* the series or comparisons, whose names must stay distinct */
    struct caller caller;
    struct phrase details_option; /* as the caller writes it */
    bool details;                 /* the reader asked for everything, however long */
    bool brief;                   /* the reader asked for only the answer */
    bool is_compact;              /* it must be short enough to paste, so its notes give way */
    bool pictures; /* the format has room for more plots than a terminal, and finer ones */
    bool tucks;    /* the format can hide a table until it is asked for */
    bool failed;
};

/* Starts a block of any kind but a plot. The functions below add to the latest block. */
void pdist_add_block(struct document *document, enum block_kind kind);

/* ---- The opening. Its first three lines in a terminal say what was found, and what to do. ---- */

/* Adds what to do about the latest sentences, from a template as in wording/wording.h that fills at
 * most a line. It adds nothing if they have their advice already, so a layout offers the most
 * specific first; nor if the caller cannot give the options in it. Returns whether it added any. */
bool pdist_advise(struct document *document, const char *template);
bool pdist_advise_with(struct document *document, const char *template, struct finding values);

/* The same with the advice of `item`, a note or a cause, if it has any. */
void pdist_advise_by_finding(struct document *document, const struct datum *item);

/* Lets a terminal draw the latest sentence after the report's first advice, where that would else
 * end below the third line. Each must then make sense without the other. */
void pdist_yield_to_advice(struct document *document);

/* The same for the blocks from number `first` on. */
void pdist_yield_from(struct document *document, size_t first);

/* These set `runs_on` and `stands_apart` of the latest block. */
void pdist_run_on(struct document *document);
void pdist_set_apart(struct document *document);

/* Whether the latest sentence can take `size` more bytes, and still fit two lines of a terminal. */
bool pdist_has_room_for(const struct document *document, size_t size);

/* Whether the latest block is a sentence or a note, in a report that leaves details out. */
bool pdist_is_in_short_prose(const struct document *document);

/* ---- The rest ---- */

/* Starts a block of notes, of which `shown` are given in full. */
void pdist_add_notes_block(struct document *document, size_t shown);

void pdist_make_block_optional(struct document *document);

/* Adds a span. Users' text may be passed as it is. */
void pdist_add_span(struct document *document, enum emphasis emphasis, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Lengthens the latest span. */
void pdist_extend_span(struct document *document, const char *format, ...) PRINTF_LIKE(2, 3);

/* Lengthens it by the chosen parts of the wording of `item`, which has the key "values". */
void pdist_extend_by_finding(struct document *document, const struct datum *item, unsigned parts);

/* Adds a sentence with the part that follows what was seen. False if the wording has none. */
bool pdist_add_rest_of_finding(struct document *document, const struct datum *item);

/* Lengthens the latest span by a template as in wording/wording.h. This is for text that names
 * options, which callers write in different ways. `values` is a FINDING of any kind. Returns false,
 * and adds nothing, if the caller cannot give those options. */
bool pdist_extend_by_template(struct document *document, const char *template,
                              struct finding values);

/* An option or a call as the caller writes it, for a format's %s: "--details". */
struct phrase pdist_say_option(struct document *document, const char *words);

/* Says what the latest span names. `subject` is only ever compared. */
void pdist_set_subject(struct document *document, const void *subject);

/* Gives the unit of the figure in the latest span. It must outlast the document. */
void pdist_set_unit(struct document *document, const char *unit);

/* The rest of this sentence is names, a span for each, which a page hides until they are asked for.
 */
void pdist_tuck_names_away(struct document *document);

/* The same for the blocks from number `first` on, which are sentences. */
void pdist_tuck_sentences_away(struct document *document, size_t first);

/* Ends the section of the latest heading, which may be one series' among many. */
void pdist_end_section(struct document *document);

/* A table's columns come before its cells. */
void pdist_add_column(struct document *document, enum column_kind kind, const char *title);
void pdist_mark_next_row(struct document *document);
void pdist_let_table_fold(struct document *document);
void pdist_tuck_table_away(struct document *document);

/* Starts a block with a copy of `plot`, which has no layers yet. */
void pdist_add_plot(struct document *document, const struct plot *plot);

/* Adds one of at most MAX_LAYERS. Returns `count` marks to fill, or NULL after a failure. */
struct mark *pdist_add_layer(struct document *document, enum layer_kind kind,
                             enum emphasis emphasis, const char *label, size_t count);

/* The same, with a copy of marks that are at hand. */
void pdist_add_marks(struct document *document, enum layer_kind kind, enum emphasis emphasis,
                     const char *label, const struct mark *given, size_t count);

/* Leaves only the answer, which is each heading with the prose and lines right after it. */
void pdist_keep_only_answer(struct document *document);

/* Removes each column of a table that has a title and nothing under it. */
void pdist_drop_empty_columns(struct document *document);

/* The notes of a block from `first` on are not shown. This says whether to name number `index`
 * among them, which is so for the first warning of each name. */
bool pdist_is_named_instead(const struct block *notes, size_t first, size_t index);

void pdist_document_free(struct document *document);

#endif
