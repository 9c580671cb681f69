/* How one field gets its codes. For those who fill fields; an analysis needs only fields.h. */
#ifndef PDIST_SAMPLE_CODED_FIELD_H
#define PDIST_SAMPLE_CODED_FIELD_H

#include "sample/fields.h"

/* These return false if memory ran out, and add to *bytes the memory that they took. */

/* Gives the field at least `length` codes, of which the new ones are NO_TEXT. */
bool pdist_field_extend(struct coded_field *field, size_t length, uint64_t *bytes);

/* Sets *code to that of a text, whose decimal mark is a comma or else a point. An empty text is
 * none. A new one may take the field past a limit. It is then dropped; or rounded, and earlier
 * codes hold only where the field itself has them. */
bool pdist_field_code_text(struct coded_field *field, const char *text, bool has_commas,
                           field_code *code, uint64_t *bytes);

/* The same for the text that is this number's digits. */
bool pdist_field_code_whole(struct coded_field *field, uint32_t whole, field_code *code,
                            uint64_t *bytes);

/* The code of a number that the field has met and indexed, and else NO_TEXT. */
static inline field_code known_code_of_whole(const struct coded_field *field, uint32_t whole)
{
    return whole < field->whole_count ? field->whole_codes[whole] : NO_TEXT;
}

/* The two steps of pdist_fields_prepare_pooling and pdist_fields_pool, for one field. */
bool pdist_field_prepare_pooling(struct coded_field *into, struct coded_field *more, size_t length);
void pdist_field_pool(struct coded_field *into, const struct coded_field *more, size_t length);

/* Frees all that it holds. */
void pdist_field_drop(struct coded_field *field);

/* Numbers a text, which is made printable if it is not UTF-8. A new one gets PAST_LIMIT where the
 * dictionary has `most` already, or has no room for its bytes. */
#define PAST_LIMIT SIZE_MAX
bool pdist_number_text(struct dictionary *dictionary, const char *text, size_t most,
                       size_t *number);

#endif
